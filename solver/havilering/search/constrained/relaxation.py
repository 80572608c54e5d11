"""A quick way to show that there is no game: forget the order of play, and ask if even a partition is possible."""

import numpy as np

from havilering.catalogue.tables import every_trick
from havilering.compiled.tricks import pack_trick
from havilering.jit import Array, as_int64, kernel
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.ranks import Context, Level, find_cover


def _could_be_played(wish: Wish, tricks: Array) -> Array:
    domains = wish.domains
    possible = np.ones(len(tricks), bool)
    for held in domains.held.tolist():  # a trick takes one card from each hand
        taken = np.bitwise_count(tricks & held)
        possible &= (taken == 1) if held.bit_count() == wish.tricks else (taken <= 1)
    turns_touched = np.zeros(len(tricks), np.int8)
    for together in filter(None, [*domains.required.tolist(), *wish.pins]):
        possible &= (tricks & together == 0) | (tricks & together == together)
    for required in filter(None, domains.required.tolist()):
        turns_touched += tricks & required != 0
    return np.asarray(possible & (turns_touched <= 1))


@kernel("the search under constraints")
def _solve(context: Context, size: int, allowed: int) -> int:
    context.cover.is_relaxed = True
    return find_cover(context, Level(as_int64(0), size, context.plan.deck, as_int64(0), allowed))


def has_a_partition(wish: Wish, context: Context) -> int:
    """YES, NO or STOPPED."""
    allowed = wish.target - min(wish.jack_costs)
    every = every_trick(wish.rules)
    chosen = wish.allowed[every.points[wish.allowed] <= allowed]
    chosen = chosen[_could_be_played(wish, every.sets[chosen])]
    options = context.cover.options[: len(chosen)]
    options["cards"][:] = every.sets[chosen]
    options["trick"][:] = pack_trick(*every.cards[chosen].astype(np.int64).T)
    options["cost"][:] = every.points[chosen]
    options["turn"][:] = 0
    return _solve(context, len(chosen), allowed)
