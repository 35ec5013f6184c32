"""Every environment of kaggle-environments as a game, refereed by its own interpreter."""
