"""Gomoku's files: psq and SGF games, and lists of openings."""
