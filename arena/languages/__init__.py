"""Bots in JavaScript and WebAssembly. Each engine is imported only for a bot that needs it, inside its
sandbox."""
