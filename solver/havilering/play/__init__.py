"""Dealing, bots and matches."""
