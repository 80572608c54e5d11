"""Stage two: turn a partition into a legal game."""
