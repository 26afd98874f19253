"""What a lecturer does: from a roster and a course site's download to marks and feedback."""
