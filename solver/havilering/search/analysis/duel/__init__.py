"""Best play by both sides: an exact search, and an estimate where that cannot finish."""
