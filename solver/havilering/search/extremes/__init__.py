"""The ends of the range of totals, over all games and all deals."""
