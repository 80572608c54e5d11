"""Games that meet constraints."""
