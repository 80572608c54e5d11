"""The greatest total: branch and bound on a Lagrangian relaxation over a decision diagram."""
