"""Finding the rules that a designer wants."""
