"""Legal games from partitions."""

import numpy as np

from havilering.base.clock import clock
from havilering.compiled.play import trumps_for
from havilering.errors import StoppedError
from havilering.jit import Array, bit
from havilering.rules.cards import CARD_INDEX
from havilering.rules.house import STANDARD, Rules
from havilering.runtime.limits import UNLIMITED, Budget
from havilering.runtime.workspace import Workspaces
from havilering.search.rebuild.backtracking import Rebuilt, new_search, rebuild_rows
from havilering.search.rebuild.orders import order_tables
from havilering.search.rebuild.plays import plays_of
from havilering.search.shared.domains import domains_of
from havilering.search.shared.methods import NO, STOPPED, YES

_searches = Workspaces(new_search)


def rebuild_array(
    rows: Array,
    suit: str,
    winners: int,
    budget: Budget,
    method: str = "backtrack",
    voids: int = 0,
    rules: Rules = STANDARD,
) -> Rebuilt:
    """`winners` has a bit for each seat that may win Jack Havel; `voids` are those of a game already begun."""
    rows = np.ascontiguousarray(rows, np.int64)
    result = Rebuilt(
        np.zeros(rows.shape, np.int8), np.zeros(rows.shape[:2], np.int8), np.full(len(rows), STOPPED, np.int8)
    )
    jack = CARD_INDEX["J" + suit]
    trumps = trumps_for(rules.trumps, suit)
    if method == "backtrack":
        budget.allow(UNLIMITED)
        with _searches.borrow() as search, budget.watching():
            search.trumps = trumps
            search.first_voids = voids
            search.guarded = bit(jack)
            search.guard_winners = winners
            rebuild_rows(order_tables(), search, rows, budget.meter, result)
        return result
    with clock.paused():
        from havilering.search.rebuild.model import RebuildModel

    for row, tricks in enumerate(rows):
        try:
            play = next(
                RebuildModel(plays_of(trumps, tricks, domains_of(()), jack, winners), 0, voids).games(budget), None
            )
        except StoppedError:
            break
        result.statuses[row] = YES if play else NO
        if play:
            result.cards[row], result.leaders[row] = play
    return result
