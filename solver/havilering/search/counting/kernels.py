"""Dynamic programming over how many cards of each rank are left, modulo a prime.

A *state* is a number in base 5, with a digit for each rank but the scarcest. Since 5 is 1 modulo 4, a state is
congruent to its number of cards. So the states with one remainder fill a table four times smaller, indexed by `_cell`.
A state's *support* is the set of ranks that have cards.
"""

from typing import NamedTuple

import numpy as np

from havilering.jit import Int32s, Int64s, bit, bits_below, inline, is_subset, kernel


class Steps(NamedTuple):
    """The tricks that can be taken from a state, listed by its support."""

    starts: Int64s  # by support: where its rows begin
    rows: Int32s  # the trick's other three ranks, and how far it moves the state


class Flushes(NamedTuple):
    """The signed ways for one suit's cards to go to marked flushes."""

    distances: Int64s  # how far each moves the state
    weights: Int64s


class Transfer(NamedTuple):
    """From a table in `base` to one in `base` - 1. Only targets with `remainder` cards modulo 4 are made."""

    source: Int64s
    target: Int64s
    base: int
    ranks: int
    remainder: int


@inline
def _cell(state: int) -> int:
    return state >> 2


@inline
def _spell_out(digits: Int64s, state: int) -> int:
    """Write the state's digits, and return its support."""
    support = 0
    for rank in range(len(digits)):
        digits[rank] = state % 5
        support |= bit(rank) * (state % 5 > 0)
        state //= 5
    return support


@kernel("the count of partitions")
def add_trick(table: Int64s, states: tuple[int, int, int], steps: Steps, digits: Int64s, prime: int) -> None:
    """For each state of `range(*states)`: the ways to complete one card's trick, and then to split the rest."""
    rows = steps.rows
    for state in range(states[0], states[1], states[2]):
        support = _spell_out(digits, state)
        ways = 0
        for step in range(steps.starts[support], steps.starts[support + 1]):
            choices = digits[rows[step, 0]] * digits[rows[step, 1]] * digits[rows[step, 2]]
            ways += choices * table[_cell(state - rows[step, 3])]
        table[_cell(state)] = ways % prime


@inline
def _with_a_card_more(state: int, base: int, ranks: int) -> tuple[int, int]:
    """For a state in `base` - 1: its number of cards, and the state in `base` that has one more of every rank."""
    cards = 0
    grown = 0
    place_value = 1
    for _ in range(ranks):
        if base == 5:  # the largest table by far, so it is spared a true division
            digit = state % 4
            state //= 4
        else:
            digit = state % (base - 1)
            state //= base - 1
        cards += digit
        grown += (digit + 1) * place_value
        place_value *= base
    return cards, grown


@kernel("the count of partitions")
def add_suit(transfer: Transfer, states: tuple[int, int], flushes: Flushes, scratch: Int64s, prime: int) -> None:
    """Add a suit whose cards may go to marked flushes, for the target states of `range(*states)`."""
    source, target, base, ranks, remainder = transfer
    source_shift = 2 if base >= 4 else 0  # tables in base 4 and 5 are indexed by `_cell`
    target_shift = 2 if base >= 5 else 0
    chosen = scratch[0]
    grown = scratch[1]
    totals = scratch[2]
    for block in range(states[0], states[1], len(chosen)):
        size = 0
        for state in range(block, min(states[1], block + len(chosen))):
            cards, grown[size] = _with_a_card_more(state, base, ranks)
            chosen[size] = state
            totals[size] = 0
            size += cards % 4 == remainder  # kept or overwritten, without a branch
        # A move at a time over a block of states, so that the reads fall close together.
        for move in range(len(flushes.distances)):
            weight = flushes.weights[move]
            distance = flushes.distances[move]
            for each in range(size):
                totals[each] += weight * source[np.uint64((grown[each] - distance) >> source_shift)]
        for each in range(size):
            target[chosen[each] >> target_shift] = totals[each] % prime


@kernel("the count of partitions")
def add_pattern(table: Int64s, supports: Int64s, rows: int, ranks: int, move: int, prime: int) -> None:
    """Let any number of tricks have one more pattern, the set `ranks`, which moves a state by `move`.

    A state is split into a row, its high digits, and a column. `supports` serves for both halves.
    """
    width = len(supports)
    column_digits = 0
    while 5**column_digits < width:
        column_digits += 1
    column_ranks = ranks & bits_below(column_digits)
    row_ranks = ranks // bit(column_digits)
    for row in range(rows):
        if not is_subset(row_ranks, supports[row]):
            continue
        for column in range(-row * width % 4, width, 4):
            if is_subset(column_ranks, supports[column]):
                state = row * width + column
                total = table[_cell(state)] + table[_cell(state - move)]
                table[_cell(state)] = total - prime if total >= prime else total


@kernel("the count of partitions")
def after_four_tricks(table: Int64s, full: int, moves: Int64s, prime: int) -> int:
    """The sum of the table over every multiset of four moves from the full deck."""
    total = 0
    for a in range(len(moves)):
        for b in range(a + 1):
            for c in range(b + 1):
                for d in range(c + 1):
                    total += table[_cell(full - moves[a] - moves[b] - moves[c] - moves[d])]
                total %= prime
    return total
