"""Gomoku: four rules, pattern tables, threat search, alpha-beta and tree search."""

from entrant.engines.core.cpu import prefer_v3

prefer_v3(__path__)
