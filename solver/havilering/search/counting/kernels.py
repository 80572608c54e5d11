"""Dynamic programming over how many cards of each rank are left, modulo a prime.

A state is a number in base 5, a digit for each rank but the scarcest. Since 5 is 1 modulo 4, a state is congruent
to its number of cards, and a table of the states with one remainder is indexed by state // 4.
"""

import numpy as np

from havilering.runtime.jit import Array, inline, kernel

# A step is a row: three ranks, and how far a trick with them moves the state.


@inline
def _support(digits: Array, state: int, ranks: int) -> int:
    """Spell out the state. Returns its ranks that have cards, as bits."""
    support = 0
    for rank in range(ranks):
        digits[rank] = state % 5
        support |= (state % 5 > 0) << rank
        state //= 5
    return support


@kernel
def pull(
    table: Array, start: int, stop: int, stride: int, starts: Array, steps: Array, digits: Array, prime: int
) -> None:
    """Set each state to the ways to complete one card's trick and split the rest. `starts` lists steps by support."""
    for state in range(start, stop, stride):
        support, ways = _support(digits, state, len(digits)), 0
        for step in range(starts[support], starts[support + 1]):
            choices = digits[steps[step, 0]] * digits[steps[step, 1]] * digits[steps[step, 2]]
            ways += choices * table[state - steps[step, 3] >> 2]
        table[state >> 2] = ways % prime


@kernel
def take_suit(
    source: Array, base: int, target: Array, start: int, stop: int, ranks: int, remainder: int,
    moves: Array, weights: Array, scratch: Array, prime: int,
) -> None:  # fmt: skip
    """Add a suit whose cards may go to marked flushes. Each rank gains a card, so the base falls by one.

    Only targets whose digits add up to `remainder` modulo 4 are made. Tables in base 4 or 5 are indexed by // 4.
    """
    source_shift, target_shift = 2 * (base >= 4), 2 * (base >= 5)
    states, indices, totals = scratch[0], scratch[1], scratch[2]
    for block in range(start, stop, len(states)):
        size = 0
        for state in range(block, min(stop, block + len(states))):
            rest, cards, index, place = state, 0, 0, 1
            for _ in range(ranks):
                digit, rest = (rest & 3, rest >> 2) if base == 5 else (rest % (base - 1), rest // (base - 1))
                cards, index, place = cards + digit, index + (digit + 1) * place, place * base
            states[size], indices[size], totals[size] = state, index, 0
            size += cards & 3 == remainder
        # A move at a time over a block of states, so that the reads fall close together.
        for move in range(len(moves)):
            weight, distance = weights[move], moves[move]
            for each in range(size):
                totals[each] += weight * source[np.uint64(indices[each] - distance >> source_shift)]
        for each in range(size):
            target[states[each] >> target_shift] = totals[each] % prime


@kernel
def add_pattern(table: Array, supports: Array, rows: int, ranks: int, move: int, prime: int) -> None:
    """Let any number of tricks have one more pattern, in the first `rows` rows of `len(supports)` states."""
    width = len(supports)
    shift = 0
    while 5**shift < width:
        shift += 1
    low = ranks & (1 << shift) - 1
    for row in range(rows):
        if supports[row] << shift & ranks == ranks ^ low:
            for column in range(-row * width % 4, width, 4):
                if supports[column] & low == low:
                    state = row * width + column
                    total = table[state >> 2] + table[state - move >> 2]
                    table[state >> 2] = total - prime * (total >= prime)


@kernel
def after_four_tricks(table: Array, full: int, moves: Array, prime: int) -> int:
    """The sum of the table over every multiset of four moves from the full deck."""
    total = 0
    for a in range(len(moves)):
        for b in range(a + 1):
            for c in range(b + 1):
                for d in range(c + 1):
                    total += table[full - moves[a] - moves[b] - moves[c] - moves[d] >> 2]
                total %= prime
    return total
