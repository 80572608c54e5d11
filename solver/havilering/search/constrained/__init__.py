"""The search for a game that meets a request, and for the most or least of a figure among such games.

`portfolio.py` gives turns to several methods, and `optimising.py` uses that to climb. `plan.py` and `tallies.py` state
the request as the methods see it.
"""
