"""The deals that a user gives the bots to play in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from havilering.checking.batches import DealBatch, GameBatch, Origins
from havilering.checking.checks import card_numbers
from havilering.errors import UsageError
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.referee import checked

Start = DealBatch | Deal | Game


def _start_of(record: object, goes_on: bool) -> Start:
    """Where the bots begin: at the deal, or if it `goes_on` where an unfinished game stands."""
    if isinstance(record, Position):
        record = record.as_record()
    if isinstance(record, GameBatch | DealBatch):
        return record.deals if isinstance(record, GameBatch) else record
    if isinstance(record, Game):
        game = checked(record)
        return game if goes_on and game.tricks and not game.complete else game.deal
    if isinstance(record, Deal) and goes_on and record.trick:
        whole = replace(record, hands=record.hands_before_trick, trick=())
        if whole.is_whole:
            return Position(whole, record.trick).as_game()
    if not isinstance(record, Deal) or not record.is_whole:
        raise UsageError("bots play games that began as whole deals, not partitions, endings or positions in mid-trick")
    return record


def _what_is_shared(start: Start) -> object:
    """Return what the deals of one batch have in common, or None for a start that cannot join one."""
    if not isinstance(start, Deal) or start.match_scores is not None:
        return None
    origin = [(key, value if isinstance(value, str) else None) for key, value in start.origin.items()]
    return start.seasonal_suit, start.rules, frozenset().union(*start.hands), origin


def _batch_of(deals: list[Deal]) -> DealBatch:
    first = deals[0]
    origin: Origins = {
        key: value if isinstance(value, str) else np.array([deal.origin[key] for deal in deals])
        for key, value in first.origin.items()
    }
    hands, dealers = card_numbers([deal.hands for deal in deals]), np.array([deal.dealer for deal in deals])
    return DealBatch(hands, dealers, first.seasonal_suit, first.rules, origin)


class GivenDeals:
    def __init__(self, records: Iterable[object] = (), goes_on: bool = True) -> None:
        self._starts: list[Start] = []
        for shared, group in groupby((_start_of(record, goes_on) for record in records), _what_is_shared):
            alike = list(group)
            self._starts += [_batch_of([deal for deal in alike if isinstance(deal, Deal)])] if shared else alike
        self._edges = np.cumsum([0, *(len(each) if isinstance(each, DealBatch) else 1 for each in self._starts)])

    def __len__(self) -> int:
        return int(self._edges[-1])

    def __iter__(self) -> Iterator[Deal | Game]:
        for start in self._starts:
            yield from start if isinstance(start, DealBatch) else [start]

    @property
    def rules(self) -> list[Rules]:
        """Each set of rules that some deal has."""
        return list(dict.fromkeys(start.rules for start in self._starts))

    def for_hands(self, hands: range) -> Iterator[tuple[range, Start]]:
        """Yield stretches of the hand numbers, each with a batch that has a row for each, or with their one start."""
        rows = (np.arange(hands.start, hands.stop) - 1) % len(self)
        indices = np.searchsorted(self._edges, rows, side="right") - 1
        for first, last in pairwise(np.flatnonzero(np.diff(indices, prepend=-1, append=-1)).tolist()):
            start, offset = self._starts[indices[first]], self._edges[indices[first]]
            yield hands[first:last], start[rows[first:last] - offset] if isinstance(start, DealBatch) else start
