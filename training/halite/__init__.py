"""Makes Halite III models."""
