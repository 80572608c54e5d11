"""Shuffles, numbered deals, the table's frozen policy, and measures of them."""
