"""Hive: rules, move notation, evaluation and search."""

from entrant.engines.core.cpu import prefer_v3

prefer_v3(__path__)
