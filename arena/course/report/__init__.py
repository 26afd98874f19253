"""Feedback pages, and the season's table."""
