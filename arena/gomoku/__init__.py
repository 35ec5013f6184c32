"""Gomoku's referee, openings, replay check and benchmark."""
