"""What users come to do, each from start to finish."""
