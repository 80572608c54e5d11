"""What every folder may use: messages, the clock, seeds and the package's own identity. None of it knows the game."""
