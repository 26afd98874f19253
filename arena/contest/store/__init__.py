"""The contest's own queries."""
