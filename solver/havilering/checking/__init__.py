"""Results in bulk, and their compiled checker. Built on `rules` alone, never on a search."""
