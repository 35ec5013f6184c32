"""NERO: the training window's socket, units over pipes, and battle records."""
