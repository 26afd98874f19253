"""Finds changes that would make a bot better, and measures each by playing it."""
