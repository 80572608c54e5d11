"""Best play with open hands."""
