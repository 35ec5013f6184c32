"""Gomoku's files: a module for each format, and the reader and writer that choose among them."""
