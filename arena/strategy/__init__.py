"""Between the engine and a bot: what a seat is told, and how its answers are read."""
