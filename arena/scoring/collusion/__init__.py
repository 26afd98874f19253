"""Finds a bot that plays to help another: by its draws, or else by results and then its decisions."""
