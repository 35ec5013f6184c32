"""Self-play, training and gating of efficiently updated nets, for any two-sided game."""
