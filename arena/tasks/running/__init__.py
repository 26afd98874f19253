"""What an organiser does: take bots in, play a league and audit it."""
