"""What several searches have in common."""
