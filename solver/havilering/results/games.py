"""Many games, one at a time or as arrays."""

from collections.abc import Iterator

from havilering.base.iterators import Results, as_made
from havilering.checking.batches import GameBatch
from havilering.rules.game import Game


class Games(Results[Game]):
    """An iterator of games. `batches()` gives the same games as NumPy arrays instead, which is far quicker."""

    def batches(self) -> Iterator[GameBatch]:
        from havilering.checking.checks import as_batch

        return (as_batch(result) if isinstance(result, Game) else result for result in as_made(self))
