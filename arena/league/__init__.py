"""From a league file to played batches: the field, its trials, and who meets whom in each stage."""
