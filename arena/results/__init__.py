"""What is kept in SQLite, and the statistics drawn from it."""
