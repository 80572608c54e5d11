"""Bots that teach themselves a set of rules. docs/bots.md gives the method."""
