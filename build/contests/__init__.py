"""Each game's side of making and checking a bundle."""
