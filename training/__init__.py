"""Offline drivers that make models."""
