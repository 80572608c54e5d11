"""Whether some partition of the cards into candidates is worth enough, whether or not it could be played.

Technique: branch and bound on the card weights, always on the card with the fewest candidates. It meets each set of
tricks once, where the search of lines meets it in every order. So it is far quicker where suits hardly matter.
"""

from typing import Annotated

from havilering.compiled.tricks import cards_in, unpack_trick
from havilering.jit import Int64s, Layout, Records, each_bit, has_bit, helper, inline, lowest_bit
from havilering.runtime.metering import must_stop
from havilering.search.analysis.lagrangian.candidates import UNIT, Candidates, points_of
from havilering.search.analysis.lagrangian.card_weights import Shares, weights_allow
from havilering.search.analysis.lagrangian.effort import Effort
from havilering.search.analysis.root import Search


class Covers(Layout):
    shares: Shares
    stack: Annotated[Records[Candidates], 13]
    counts: Annotated[Int64s, 52]


@inline
def _scarcest_card(covers: Covers, candidates: Candidates) -> int:
    for card in each_bit(candidates.cards):
        covers.counts[card] = 0
    for index in range(candidates.count):
        for card in unpack_trick(candidates.items[index]):
            covers.counts[card] += 1
    scarcest = lowest_bit(candidates.cards)
    for card in each_bit(candidates.cards):
        if covers.counts[card] < covers.counts[scarcest]:
            scarcest = card
    return scarcest


@helper
def cover_allows(
    search: Search, covers: Covers, candidates: Candidates, wanted: int, effort: Effort, depth: int
) -> bool:
    """`wanted` is in 1/UNIT points. It is also True if the meter stops it."""
    child = covers.stack[depth]
    card = _scarcest_card(covers, candidates)
    for index in range(candidates.count):
        candidate = candidates.items[index]
        if not has_bit(cards_in(candidate), card):
            continue
        rest = candidates.cards ^ cards_in(candidate)
        left = wanted - UNIT * points_of(candidate)
        if must_stop(search.meter) or (not rest and left <= 0):
            return True
        is_open = rest != 0 and weights_allow(search, covers.shares, candidates, child, rest, left, effort)
        if is_open and cover_allows(search, covers, child, left, effort, depth + 1):
            return True
    return False
