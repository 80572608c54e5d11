"""Many games, one at a time or as arrays."""

from collections.abc import Iterator
from itertools import chain

from havilering.checking.batches import GameBatch
from havilering.rules.game import Game


class Games(Iterator[Game]):
    """An iterator of games. `batches()` gives the same games as NumPy arrays instead, which is far quicker."""

    def __init__(self, results: Iterator[object]) -> None:
        self._results = (result for result in results if isinstance(result, GameBatch | Game))
        self._games = chain.from_iterable([each] if isinstance(each, Game) else each for each in self._results)

    def __next__(self) -> Game:
        return next(self._games)

    def batches(self) -> Iterator[GameBatch]:
        from havilering.checking.checks import as_batch

        return (as_batch(result) if isinstance(result, Game) else result for result in self._results)


def as_made(games: Games) -> Iterator[GameBatch | Game]:
    """In whichever form each came, which is the quickest to pass on."""
    return games._results
