"""Halite III bots."""
