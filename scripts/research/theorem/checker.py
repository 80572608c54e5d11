"""The checker for the theorem. It works out each trick's kind from its cards, and shares nothing with the search.

A kind's *code* is its suit counts as base-5 digits, D lowest, plus 625 times the set of suits that have the highest
rank if all four are present.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from havilering.checking.kernels import holds, only, wide, winning_place
from havilering.checking.tables import Lookup
from havilering.jit import Array, Bools, Int8s, Int64s, inline, kernel

_MIXES = 5**4
_ALL_FOUR = 1 + 5 + 25 + 125
_DEALER = 3


class KindTable(NamedTuple):
    column: Int64s  # by code: the kind's column in a row of counts, or -1
    suit_counts: Int64s  # by column
    turned: Int64s  # by column: the column of the kind with each suit replaced by the next


class Claims(NamedTuple):
    """Rows of counts, and games that are said to cover them, in the same order."""

    counts: Array
    cards: Int8s
    leaders: Int8s
    row_of_game: Int64s


def kind_table(examples: Sequence[Sequence[int]]) -> KindTable:
    codes = [_code(*cards) for cards in examples]
    column = np.full(16 * _MIXES, -1)
    column[codes] = range(len(codes))
    turned = [column[_code(*(card - card % 4 + (card + 1) % 4 for card in cards))] for cards in examples]
    counts = [[code // 5**suit % 5 for suit in range(4)] for code in codes]
    return KindTable(column, np.array(counts), np.array(turned))


@inline
def _code(a: int, b: int, c: int, d: int) -> int:
    mix = 0
    top = 0
    highest = max(a, b, c, d) // 4
    for card in (a, b, c, d):
        mix += (1, 5, 25, 125)[card % 4]
        top |= only(card % 4) * (card // 4 == highest)
    return mix + _MIXES * top if mix == _ALL_FOUR else mix


@inline
def _kinds_kept_from_dealer(lookup: Lookup, table: KindTable, claims: Claims, game: int, left: Int64s) -> int:
    """The set of columns whose kind a seat but the dealer wins; or 0 if the game is illegal or has other kinds."""
    for column in range(len(left)):
        left[column] = claims.counts[claims.row_of_game[game], column]
    leader = 0
    not_followed = 0
    kept = 0
    for trick in range(claims.cards.shape[1]):
        row = claims.cards[game, trick]
        a, b, c, d = wide(row[0]), wide(row[1]), wide(row[2]), wide(row[3])
        if claims.leaders[game, trick] != leader or min(a, b, c, d) < 0:
            return 0
        if a == b or a == c or a == d or b == c or b == d or c == d:
            return 0
        for place in range(4):
            seat = (leader + place) % 4
            suit = wide(row[place]) % 4
            if holds(not_followed, 4 * seat + suit):
                return 0
            not_followed |= only(4 * seat + a % 4) * (suit != a % 4)
        column = table.column[_code(a, b, c, d)]
        if column < 0 or not left[column]:
            return 0
        left[column] -= 1
        leader = (leader + winning_place(lookup, a, b, c, d)) % 4
        kept |= only(column) * (leader != _DEALER)
    return kept


@inline
def _is_balanced(table: KindTable, counts: Array, tricks: int) -> bool:
    for suit in range(4):
        cards = 0
        for column in range(len(counts)):
            cards += counts[column] * table.suit_counts[column, suit]
        if cards != tricks:
            return False
    return True


@kernel("the checker")
def find_covered(lookup: Lookup, table: KindTable, claims: Claims, left: Int64s, covered: Bools) -> None:
    """Mark each row that has a whole deck's suits, and whose games keep each of its kinds from the dealer."""
    game = 0
    for row in range(len(claims.counts)):
        kept = 0
        while game < len(claims.row_of_game) and claims.row_of_game[game] == row:
            kept |= _kinds_kept_from_dealer(lookup, table, claims, game, left)
            game += 1
        covered[row] = _is_balanced(table, claims.counts[row], claims.cards.shape[1])
        for column in range(claims.counts.shape[1]):
            if claims.counts[row, column] and not holds(kept, column):
                covered[row] = False


def _as_strings(counts: Array) -> Array:
    """Rows that compare lexicographically."""
    return np.ascontiguousarray(counts + 1, np.uint8).view(f"S{counts.shape[1]}").ravel()


def multisets_stood_for(table: KindTable, counts: Array, after: Array | None) -> int:
    """How many multisets these rows and their turnings are; or -1 if two rows could stand for the same one.

    They cannot, if each is the greatest of its own turnings, and they rise strictly from `after` on.
    """
    own = _as_strings(counts)
    in_order = own if after is None else np.append(_as_strings(after[None]), own)
    if (in_order[1:] <= in_order[:-1]).any():
        return -1
    turnings_equal = np.ones(len(counts), np.int64)
    for _ in range(3):
        counts = counts[:, table.turned]
        turned = _as_strings(counts)
        if (turned > own).any():
            return -1
        turnings_equal += turned == own
    return int((4 // turnings_equal).sum())


def count_multisets(table: KindTable, tricks: int) -> int:
    """By Newton's identity for complete symmetric polynomials, n h(n) = sum of p(k) h(n - k), in four variables."""
    size = tricks + 1
    complete = [np.zeros((size,) * 4, np.int64) for _ in range(size)]
    complete[0][0, 0, 0, 0] = 1
    for n in range(1, size):
        for power in range(1, n + 1):
            for shifts in (power * table.suit_counts).tolist():
                if max(shifts) < size:
                    lower = complete[n - power][tuple(slice(size - shift) for shift in shifts)]
                    complete[n][tuple(slice(shift, None) for shift in shifts)] += lower
        complete[n] //= n
    return int(complete[tricks][(tricks,) * 4])
