"""Kaggle's submissions as players, whatever their game."""
