"""Pok Deng itself: pure, with no input, output, clock or global randomness."""
