"""Bots in JavaScript. The .js files here run beside the bot, in its engine."""
