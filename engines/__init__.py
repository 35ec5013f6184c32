"""Compiled rules, search and evaluation. Knows nothing of framing, files or processes."""
