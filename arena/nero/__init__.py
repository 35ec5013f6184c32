"""NERO in the arena."""
