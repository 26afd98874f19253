"""The contest's site. It runs no bot and plays no match: it reads the database, and adds to its queue."""
