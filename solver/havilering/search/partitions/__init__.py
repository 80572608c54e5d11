"""Stage one: split the deck into pointless tricks."""
