"""Endings reached by playing deals out. They have more voids than endings dealt afresh, and are far harder."""

import havilering
from havilering.rules.position import Position


def played_endings(number, count, tricks, bots="standard", **options):
    """From hands 1 to `count` of a deal number."""
    for game in havilering.simulate(count, seed=number, bots=bots, workers=1, **options):
        yield Position(game.deal, game.line[: 4 * (13 - tricks)]).as_deal()
