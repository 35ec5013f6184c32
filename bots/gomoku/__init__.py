"""Gomoku's bots and their models."""
