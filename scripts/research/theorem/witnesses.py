"""Games that show a multiset of kinds to be playable wherever Jack Havel lies.

Each kind is stood for by an example trick, and the ordinary rebuilding search plays those. It first looks for one game
in which the dealer wins nothing. If that is slow, it looks for a game for each kind that no game so far has covered.
"""

from typing import NamedTuple

from havilering.compiled.cards import ALL_CARDS, card_of, seat_at
from havilering.compiled.play import winning_place
from havilering.jit import Int8s, Int64s, bit, inline, kernel, lowest_bit
from havilering.runtime.metering import Meter
from havilering.search.rebuild.backtracking import RebuildSearch, Rebuilt, rebuild_one
from havilering.search.rebuild.orders import OrderTables
from havilering.search.shared.methods import YES
from research.theorem.kinds import RAISED_RANKS

_DEALER = 3
_NODES_FOR_ONE_GAME = 150
_NODES_A_KIND = 2_000_000_000
_EVERY_KIND = -1


class Witnesses(NamedTuple):
    """A row for each game found; and for each multiset, its status and the kind at fault."""

    cards: Int8s
    leaders: Int8s
    multiset: Int64s
    statuses: Int8s
    failed_kinds: Int8s


class Engine(NamedTuple):
    tables: OrderTables
    search: RebuildSearch
    meter: Meter
    examples: Int64s  # by kind
    tricks: Int64s  # room for one multiset's example tricks
    kind_of: Int64s  # by the example's cards, as `_label` has them


@inline
def _label(a: int, b: int, c: int, d: int) -> int:
    """The set of an example's cards, whether it is marked or not."""
    lowest = card_of(RAISED_RANKS, 0)
    return bit(a % lowest) | bit(b % lowest) | bit(c % lowest) | bit(d % lowest)


@inline
def _lay_out(engine: Engine, counts: Int8s, marked_kind: int) -> None:
    """Write the example tricks, and guard them all, or the first of one kind."""
    engine.search.guarded = ALL_CARDS
    row = 0
    for kind in range(len(counts)):
        for copy in range(counts[kind]):
            is_marked = kind == marked_kind and copy == 0
            for place in range(4):
                engine.tricks[row, place] = engine.examples[kind, place] + card_of(RAISED_RANKS, 0) * is_marked
            if is_marked:
                engine.search.guarded = bit(engine.tricks[row, 0])
            row += 1


@inline
def _kinds_kept_from_dealer(engine: Engine, play: Rebuilt) -> int:
    kinds = 0
    for trick in range(len(play.leaders)):
        cards = (play.cards[trick, 0], play.cards[trick, 1], play.cards[trick, 2], play.cards[trick, 3])
        if seat_at(play.leaders[trick], winning_place(engine.search.trumps, *cards)) != _DEALER:
            kinds |= bit(engine.kind_of[_label(*cards)])
    return kinds


@kernel("the theorem's search")
def find_witnesses(engine: Engine, multisets: Int8s, found: Witnesses) -> int:
    """Returns the number of games. There must be room for 13 for each multiset."""
    games = 0
    for row in range(len(multisets)):
        uncovered = 0
        for kind in range(multisets.shape[1]):
            uncovered |= bit(kind) * (multisets[row, kind] > 0)
        found.statuses[row] = YES
        marked = _EVERY_KIND
        while uncovered:
            _lay_out(engine, multisets[row], marked)
            engine.meter.allowed = engine.meter.nodes + (
                _NODES_FOR_ONE_GAME if marked == _EVERY_KIND else _NODES_A_KIND
            )
            play = Rebuilt(found.cards[games], found.leaders[games], found.statuses)
            status = rebuild_one(engine.tables, engine.search, engine.tricks, engine.meter, play)
            if status == YES:
                uncovered &= ~_kinds_kept_from_dealer(engine, play)
                found.multiset[games] = row
                games += 1
            elif marked != _EVERY_KIND:
                found.statuses[row] = status
                found.failed_kinds[row] = marked
                break
            marked = lowest_bit(uncovered)
    return games
