"""Evidence that a stranger can check. It takes the rules from `rules/`, and shares nothing with any search."""
