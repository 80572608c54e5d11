"""An unbiased estimate of the count, by Knuth's method. It shares no table and no idea with the exact count.

Build a partition by choosing a card and, at random, one of the pointless tricks that can hold it. The product of
the numbers of choices, or 0 at a dead end, has the count as its mean.
"""

import math
from itertools import combinations

import numpy as np

from havilering.base.notices import progress
from havilering.base.splitmix import derive
from havilering.catalogue.conditions import tricks_meeting
from havilering.checking.tables import combination_points, labels_of
from havilering.compiled.cards import card_set, in_rank, rank_of
from havilering.errors import require_range
from havilering.jit import Float64s, Int64s, bit, inline, is_subset, kernel, lowest_bit, popcount, small_below
from havilering.results.counts import Estimate
from havilering.rules.cards import CARD_INDEX, deck_of
from havilering.rules.house import STANDARD, pack_for
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.threads import ordered_map

_BLOCK = 2048


@inline
def _next_card(left: int, scarcest: int) -> int:
    """One of the scarcest rank while any is left, and then one of the rank with the most cards."""
    rank = scarcest
    if not in_rank(left, scarcest):
        for other in range(13):
            if popcount(in_rank(left, other)) > popcount(in_rank(left, rank)):
                rank = other
    return lowest_bit(in_rank(left, rank))


@kernel("the count of partitions")
def _random_descents(
    holding: Int64s, sizes: Int64s, scarcest: int, deck: int, generator: Int64s, products: Float64s
) -> None:
    """`holding` has, by card, the pointless tricks that hold it; the first `sizes` of each row are real."""
    for sample in range(len(products)):
        left = deck
        product = 1.0
        while left:
            card = _next_card(left, scarcest)
            tricks = holding[card, : sizes[card]]
            choices = 0
            for index in range(len(tricks)):
                choices += is_subset(tricks[index], left)
            product *= choices
            if not choices:
                break
            trick = tricks[small_below(generator, len(tricks))]
            while not is_subset(trick, left):
                trick = tricks[small_below(generator, len(tricks))]
            left ^= trick
        products[sample] = product


def estimate_count(
    ranks: str | None = None,
    *,
    samples: int = 1_000_000,
    seed: int = 0,
    where: str | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
) -> Estimate:
    """Estimate the number of pointless partitions, or of those whose tricks meet the SQL condition `where`."""
    rules = as_rules(rules)
    ranks = pack_for(rules, ranks)
    require_range("samples", samples, 2)
    deck = [CARD_INDEX[card] for card in deck_of(ranks)]
    if where is None:
        tricks = np.array(list(combinations(deck, 4)))
        tricks = tricks[combination_points(labels_of(tricks, rules), rules) == 0]
    else:
        tricks = tricks_meeting(where, rules).astype(np.int64)
        tricks = tricks[np.isin(tricks, deck).all(axis=1)]
    allowed = (2**tricks).sum(axis=1)
    by_card = [allowed[allowed & bit(card) != 0] for card in range(52)]
    sizes = np.array([len(held) for held in by_card])
    holding = np.array([np.pad(held, (0, sizes.max() - len(held))) for held in by_card])
    scarcest = rank_of(min(deck, key=lambda card: sizes[card]))
    cards = card_set(deck_of(ranks))

    def block(start: int) -> tuple[float, float]:
        products = np.zeros(min(_BLOCK, samples - start))
        _random_descents(holding, sizes, scarcest, cards, np.array([derive("estimate", seed, start)]), products)
        progress.info("%s of %s samples", f"{start:,}", f"{samples:,}")
        return math.fsum(products), math.fsum(products**2)

    total, squares = map(math.fsum, zip(*ordered_map(block, range(0, samples, _BLOCK), workers), strict=True))
    variance = max(0.0, squares - total**2 / samples) / (samples - 1)
    return Estimate(ranks, total / samples, math.sqrt(variance / samples), samples, seed, rules, where)
