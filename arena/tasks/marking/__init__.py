"""What a lecturer does: from a roster and a download to marks and feedback."""
