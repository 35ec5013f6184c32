"""Trains NERO teams."""
