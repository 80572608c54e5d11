"""Queries on the catalogue and on stored results."""
