"""Bots that are compiled to WebAssembly."""
