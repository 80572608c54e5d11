"""The game in plain Python. This is the specification."""
