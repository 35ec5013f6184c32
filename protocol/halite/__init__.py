"""Halite III over pipes, and its replays."""
