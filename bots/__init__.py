"""Players: an engine, a model and a time budget. Knows nothing of wire formats."""
