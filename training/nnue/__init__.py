"""Self-play, training and gating of NNUEs, for any two-sided game."""
