"""The games that give only their rules, in the arena."""
