"""A bot in a confined, timed process of its own."""
