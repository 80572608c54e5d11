"""Which charts there are, as plain data. `drawing/plots.py` draws them."""
