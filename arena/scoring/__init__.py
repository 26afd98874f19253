"""Arrays in, figures out. Nothing here stores anything or starts a process."""
