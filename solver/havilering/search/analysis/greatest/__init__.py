"""The greatest total."""
