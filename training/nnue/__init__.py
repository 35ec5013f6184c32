"""Trains NNUEs (efficiently updatable neural networks) by self-play, for any two-sided game."""
