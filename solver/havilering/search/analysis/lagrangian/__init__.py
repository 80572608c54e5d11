"""What the goals share: bounds by Lagrangian relaxation, and the branch and bound that finds a total with them."""
