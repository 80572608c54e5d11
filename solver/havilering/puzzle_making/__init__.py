"""Numbered puzzles. A number must always name the same puzzle, so nothing here may change what it draws or deduces."""
