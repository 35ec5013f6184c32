"""Makes Gomoku models."""
