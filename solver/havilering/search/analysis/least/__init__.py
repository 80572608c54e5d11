"""The least total: iterative deepening on cost, and its lower bounds."""
