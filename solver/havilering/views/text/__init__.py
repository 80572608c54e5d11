"""Results in words, and as tables for a terminal."""
