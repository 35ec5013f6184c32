"""Hive: rules, move notation, evaluation and search."""
