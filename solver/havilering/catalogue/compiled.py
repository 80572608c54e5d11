"""The one compiled form of the rules that every search and bot shares. A set of cards is a 52-bit mask."""

import functools
from collections.abc import Iterable

import numpy as np

from havilering.catalogue.tables import SHAPES, points_by_shape, suit_shapes
from havilering.rules.cards import CARD_INDEX
from havilering.rules.house import DEALERS_JACK, JACK, LAST, Rules
from havilering.runtime.jit import Array, Record, inline, kernel, layout, new_record

DIAMONDS = 0x1111111111111  # shift by a suit to get that suit's cards
_SCORING = layout(
    jack=np.int64, dealers_jack=np.int64, last=np.int64, shape_of=(np.int8, 256), points=(np.int16, SHAPES, 1 << 16)
)


@functools.lru_cache(maxsize=8)
def scoring_table(rules: Rules) -> Record:
    scoring = new_record(_SCORING)
    scoring.jack, scoring.dealers_jack, scoring.last = rules[JACK], rules[DEALERS_JACK], rules[LAST]
    scoring.shape_of[:] = suit_shapes()
    scoring.points[:] = points_by_shape(rules)
    return scoring


def mask_of(cards: Iterable[str]) -> int:
    return sum(1 << CARD_INDEX[card] for card in cards)


@inline
def suiting_of(a: int, b: int, c: int, d: int) -> int:
    return (a & 3) << 6 | (b & 3) << 4 | (c & 3) << 2 | d & 3


@inline
def trick_points(scoring: Record, a: int, b: int, c: int, d: int) -> int:
    """Combination points of four cards in any order."""
    ranks = (a >> 2) << 12 | (b >> 2) << 8 | (c >> 2) << 4 | d >> 2
    return int(scoring.points[scoring.shape_of[suiting_of(a, b, c, d)], ranks])


@inline
def jack_points(scoring: Record, dealer_won: bool) -> int:
    return int(scoring.dealers_jack if dealer_won else scoring.jack)


@inline
def winning_suits(present: int, led: int) -> int:
    """The suits, as bits, whose cards can win a trick with these suits present."""
    untrumped = present & ~(present >> 1 | present << 3)
    return 15 if present == 15 else untrumped & 1 << led or untrumped


@inline
def trick_winner(a: int, b: int, c: int, d: int) -> int:
    """The winning position of four cards in playing order."""
    suits = winning_suits(1 << (a & 3) | 1 << (b & 3) | 1 << (c & 3) | 1 << (d & 3), a & 3)
    first = (suits >> (a & 3) & 1) << 6 | a & 60
    second = (suits >> (b & 3) & 1) << 6 | b & 60 | 1
    third = (suits >> (c & 3) & 1) << 6 | c & 60 | 2
    fourth = (suits >> (d & 3) & 1) << 6 | d & 60 | 3
    return max(max(first, second), max(third, fourth)) & 3


@inline
def followers(hand: int, led_card: int) -> int:
    """The cards of `hand` that may be played after `led_card`."""
    following = hand & DIAMONDS << (led_card & 3)
    return following | hand & -1 * (following == 0)


@kernel
def _fill_winners(tricks: Array, winners: Array) -> None:
    for row in range(len(tricks)):
        winners[row] = trick_winner(tricks[row, 0], tricks[row, 1], tricks[row, 2], tricks[row, 3])


def winners_of(tricks: Array) -> Array:
    """The winning position of each row of four cards."""
    winners = np.empty(len(tricks), np.int8)
    _fill_winners(np.ascontiguousarray(tricks, np.int8), winners)
    return winners
