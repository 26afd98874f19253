"""A trial, a comparison and a review, in words."""
