"""Reading a bot's files, and running them in a confined process of their own."""
