"""Plumbing that knows nothing of the game: caches, compilation, limits and threads."""
