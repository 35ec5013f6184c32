"""Games that give only their rules, in plain Python: their board and their tree search."""
