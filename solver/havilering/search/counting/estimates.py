"""An unbiased estimate of the count, by Knuth's method. It shares no table and no idea with the exact count.

Build a partition by choosing a card and, at random, one of the pointless tricks that can hold it. The product of
the numbers of choices, or 0 at a dead end, has the count as its mean.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from havilering.checking.tables import checker_tables
from havilering.errors import require_range
from havilering.rules.cards import CARD_INDEX, RANKS, deck_of, parse_ranks
from havilering.rules.house import STANDARD, Rules, rules_field
from havilering.runtime.bits import lowest_bit, popcount, small_below
from havilering.runtime.jit import Array, kernel
from havilering.runtime.notices import progress
from havilering.runtime.splitmix import derive
from havilering.runtime.threads import ordered_map

_BLOCK = 2048


@dataclass(frozen=True)
class Estimate:
    ranks: str
    estimate: float
    standard_error: float
    samples: int
    seed: int
    rules: Rules = STANDARD

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "rules"}
        return {"format": "havilering.estimate/1", **fields, **rules_field(self.rules)}


@kernel
def _probe(holding: Array, sizes: Array, scarcest: int, deck: int, generator: Array, products: Array) -> None:
    for sample in range(len(products)):
        left, product = deck, 1.0
        while left and product:
            rank = scarcest
            for other in range(0 if left >> 4 * scarcest & 15 else 13):
                rank = other if popcount(left >> 4 * other & 15) > popcount(left >> 4 * rank & 15) else rank
            card, choices = 4 * rank + lowest_bit(left >> 4 * rank), 0
            tricks = holding[card, : sizes[card]]
            for index in range(len(tricks)):
                choices += tricks[index] & ~left == 0
            product *= choices
            while choices:
                trick = tricks[small_below(generator, len(tricks))]
                if trick & ~left == 0:
                    left, choices = left ^ trick, 0
        products[sample] = product


def estimate_count(
    ranks: str = RANKS, *, samples: int = 1_000_000, seed: int = 0, rules: Rules = STANDARD, workers: int | None = None
) -> Estimate:
    """Estimate the number of pointless partitions, under any rules."""
    ranks, lookup = parse_ranks(ranks), checker_tables(rules).lookup
    require_range("samples", samples, 2)
    deck = [CARD_INDEX[card] for card in deck_of(ranks)]
    tricks = np.array(list(combinations(deck, 4)))
    masks = (1 << tricks[lookup.combination[lookup.colex[np.arange(4), tricks].sum(axis=1)] == 0]).sum(axis=1)
    by_card = [masks[masks >> card & 1 == 1] for card in range(52)]
    sizes = np.array([len(held) for held in by_card])
    holding = np.array([np.pad(held, (0, sizes.max() - len(held))) for held in by_card])
    scarcest, cards = min(deck, key=lambda card: sizes[card]) // 4, sum(1 << card for card in deck)

    def block(start: int) -> tuple[float, float]:
        products = np.zeros(min(_BLOCK, samples - start))
        _probe(holding, sizes, scarcest, cards, np.array([derive("estimate", seed, start)]), products)
        progress.info("%s of %s samples", f"{start:,}", f"{samples:,}")
        return math.fsum(products), math.fsum(products**2)

    total, squares = map(math.fsum, zip(*ordered_map(block, range(0, samples, _BLOCK), workers), strict=True))
    variance = max(0.0, squares - total**2 / samples) / (samples - 1)
    return Estimate(ranks, total / samples, math.sqrt(variance / samples), samples, seed, rules)
