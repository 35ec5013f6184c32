"""Errors, stated limits, the version and safe file access. Knows nothing of games."""
