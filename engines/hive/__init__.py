"""Hive: rules, move notation, evaluation and search."""

from entrant.engines.core.cpu import prefer_v3

V3_MODULES = ("movegen", "network", "search", "tables")  # the compile hook builds these twice

prefer_v3(__path__)
