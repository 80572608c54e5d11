"""What kernels are written with, and how they are compiled and loaded. It knows nothing of the game."""
