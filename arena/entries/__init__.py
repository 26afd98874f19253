"""A bot as it is handed in: its files and name, the limits on it, and its faults."""
