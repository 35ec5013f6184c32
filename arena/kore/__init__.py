"""Kore 2022 in the arena."""
