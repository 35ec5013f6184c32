"""The bots of the games that give only their rules."""
