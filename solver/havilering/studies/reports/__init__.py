"""`report`: the figures of some stored games, or the game's book of numbers."""
