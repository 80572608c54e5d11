"""Positions and their values, to train the duel's evaluation on.

Each follows the bots' line for a while and then takes random tricks, so the positions are like a search's leaves.
"""

import random

import numpy as np

import havilering
from havilering.compiled.cards import seat_at, suit_of
from havilering.jit import as_int64, bit, inline, kernel, nth_bit, popcount, small_below
from havilering.rules.cards import CARD_INDEX
from havilering.rules.house import STANDARD
from havilering.runtime.limits import new_meter
from havilering.search.analysis.duel.alpha_beta import null_window
from havilering.search.analysis.duel.deal_tables import (
    ALL_HANDS,
    hand_of,
    hands_of_size,
    in_hands,
    legal_indices,
    place_of,
)
from havilering.search.analysis.duel.evaluation import placed_hands
from havilering.search.analysis.duel.nodes import Node
from havilering.search.analysis.duel.solver import Duel
from havilering.search.analysis.root import new_search
from havilering.search.analysis.transposition import INFINITY, cleared, new_table

# Hands and the dealer are by place, counted from the leader.
POSITION = np.dtype([("hands", np.int64, 4), ("jack", np.int8), ("dealer", np.int8), ("value", np.int16)], align=True)
_MOST_RANDOM_TRICKS = 5


@inline
def _after(tables, node, a, b, c, d):
    hands, leader, tricks = node
    for place, index in enumerate((a, b, c, d)):
        hands ^= in_hands(bit(index), seat_at(leader, place))
    return Node(hands, seat_at(leader, place_of(tables.outcome[leader, a, b, c, d])), tricks - 1)


@inline
def _random_index(indices, generator):
    return nth_bit(indices, small_below(generator, popcount(indices)))


@inline
def _after_a_random_trick(tables, node, generator):
    hands, leader, _ = node
    a = _random_index(hand_of(hands, leader), generator)
    suit = suit_of(tables.card[leader, a])
    b = _random_index(legal_indices(tables, hands, seat_at(leader, 1), suit), generator)
    c = _random_index(legal_indices(tables, hands, seat_at(leader, 2), suit), generator)
    d = _random_index(legal_indices(tables, hands, seat_at(leader, 3), suit), generator)
    return _after(tables, node, a, b, c, d)


@inline
def _value(context, node):
    lower = -INFINITY
    upper = INFINITY
    guess = 0
    while lower < upper:
        need = max(guess, lower + 1)
        guess = null_window(context, node, need, as_int64(ALL_HANDS))
        if guess >= need:
            lower = guess
        else:
            upper = guess
    return lower


@kernel("a study")
def _fill_positions(context, root, line, tricks, generator, positions):
    """`line` is the bots' tricks, as indices."""
    tables = context.tables
    for row in range(len(positions)):
        node = Node(hands_of_size(13), root.leader, as_int64(13))
        for turn in range(13 - tricks - 1 - small_below(generator, _MOST_RANDOM_TRICKS)):
            node = _after(tables, node, line[turn, 0], line[turn, 1], line[turn, 2], line[turn, 3])
        while node.tricks > tricks:
            node = _after_a_random_trick(tables, node, generator)
        position = positions[row]
        for place, hand in enumerate(placed_hands(tables, node.hands, node.leader)):
            position.hands[place] = hand
        position.jack = root.jack
        position.dealer = seat_at(root.dealer, -node.leader)
        position.value = _value(context, node)


def _line_as_indices(game):
    index_of = {
        card: index for hand in game.deal.hands for index, card in enumerate(sorted(hand, key=CARD_INDEX.__getitem__))
    }
    return np.array([index_of[card] for card in game.line]).reshape(13, 4)


def valued_positions(number, deals, counts, weights, depth=13):
    """From hands 1 to `deals` of a deal number. `counts` says how many positions each gives, by tricks left."""
    duel = Duel(weights)
    table = new_table(2)
    generator = np.array([random.Random(number).getrandbits(62)])
    found = []
    for game in havilering.simulate(deals, seed=number, bots="standard", workers=1):
        search = new_search(game.deal, (), cleared(table), new_meter())
        context = duel.prepare(search, STANDARD)
        line = _line_as_indices(game)
        for tricks, count in counts.items():
            context.worker.horizon = max(0, tricks - depth)
            found.append(np.zeros(count, POSITION))
            _fill_positions(context._replace(table=cleared(table)), search.root, line, tricks, generator, found[-1])
    return np.concatenate(found)
