"""Turning played games into measures with intervals. `table.py` declares the measures."""
