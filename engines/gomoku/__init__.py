"""Gomoku: four rules, pattern tables, threat search, alpha-beta and tree search."""

from entrant.engines.core.cpu import prefer_v3

V3_MODULES = ("gradients",)  # the compile hook builds these twice

prefer_v3(__path__)
