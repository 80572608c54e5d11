"""Bots: who plays, their games and matches, and their advice."""
