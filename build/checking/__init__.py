"""Checks anyone's bundle as its contest would run it."""
