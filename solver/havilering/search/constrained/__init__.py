"""Games that meet constraints, where the partition is free too.

The search has two layers. `suits` chooses who plays which suit in each trick and who wins, which is all that legal play
depends on. `ranks` then fills in the cards, which is an exact cover.
"""
