"""Gomoku: four rules, pattern tables, threat search, alpha-beta and tree search."""
