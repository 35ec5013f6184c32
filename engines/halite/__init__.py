"""Halite III: the rules, the map generator and the compiled bots."""
