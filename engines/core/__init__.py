"""What every game's engine shares: the clock, random numbers and the transposition table."""
