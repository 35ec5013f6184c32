"""Halite III in the arena."""
