"""The course's own queries."""
