"""What an author does: start a bot, check it, compare it and review it."""
