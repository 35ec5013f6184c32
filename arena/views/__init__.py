"""Boards and tables for the terminal."""
