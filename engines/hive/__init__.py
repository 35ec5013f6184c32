"""Hive: rules, move notation, evaluation and search."""

from entrant.engines.core.cpu import prefer_v3

# The compile hook builds these twice.
V3_MODULES = ("contacts", "guided", "movegen", "network", "search", "tables")

prefer_v3(__path__)
