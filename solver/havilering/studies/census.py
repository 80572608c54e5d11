"""Unbiased estimates of how many legal games a deal has, and how many of them are pointless."""

import math

import numpy as np

from havilering.catalogue.compiled import scoring_table
from havilering.play.bots import table_of
from havilering.play.world import WORLD, copy_public, legal_in, play, random_card, turn_of
from havilering.rules.deal import Deal
from havilering.rules.house import JACK, STANDARD
from havilering.runtime.bits import below, popcount
from havilering.runtime.jit import Array, Record, kernel, new_record
from havilering.runtime.splitmix import derive
from havilering.search.analysis.affordable import SEARCH, list_moves
from havilering.search.analysis.floors import cost_table
from havilering.search.analysis.state import Board, cards_of, winning_seat


@kernel
def _random_games(scoring: Record, start: Record, world: Record, generator: Array, products: Array) -> None:
    for sample in range(len(products)):
        copy_public(start, world)
        for seat in range(4):
            world.hands[seat] = start.hands[seat]
        products[sample] = 1.0
        while world.left:
            legal = legal_in(world, world.hands[turn_of(world)])
            products[sample] *= popcount(legal)
            play(scoring, world, random_card(legal, generator))


def _mean_and_error(samples: Array) -> tuple[float, float]:
    return float(samples.mean()), float(samples.std(ddof=1)) / math.sqrt(len(samples))


def legal_games(deal: Deal, samples: int, seed: int) -> tuple[float, float]:
    """The estimate and its standard error, by Knuth's method: the mean product of the choices in a random game."""
    products = np.zeros(samples)
    _random_games(
        scoring_table(deal.rules), table_of(deal), new_record(WORLD), np.array([derive("games", seed)]), products
    )
    return _mean_and_error(products)


@kernel
def _pointless_lines(
    scoring: Record, costs: Record, position: Record, search: Record, crowds: Array, generator: Array
) -> float:
    """Follow a crowd of positions, thinned to a uniform sample of its children after each trick."""
    width, size, weight, slack = crowds.shape[1], 1, 1.0, 0 * position.leader
    crowds[0, 0] = position.cards << 2 | position.leader
    for level in range(popcount(position.cards) >> 2):
        children = 0
        for parent in crowds[level & 1, :size]:
            for index in range(list_moves(scoring, costs, position, search, level, parent >> 2, parent & 3, slack)):
                children += 1
                place = children - 1 if children <= width else below(generator, children)
                if place < width:
                    a, b, c, d = cards_of(search.moves[level, index])
                    rest = parent >> 2 ^ (1 << a | 1 << b | 1 << c | 1 << d)
                    crowds[~level & 1, place] = rest << 2 | winning_seat(parent & 3, a, b, c, d)
        size = min(children, width)
        weight *= children / max(size, 1)
    return weight * size


def pointless_games(deal: Deal, width: int, repeats: int, seed: int) -> tuple[float, float]:
    """The same for pointless games under the standard rules, from independent crowds of `width`."""
    board, search, generator = Board(1), new_record(SEARCH), np.array([derive("pointless", seed)])
    board.start(deal)
    board.force([])
    search.jack_floor, crowds = STANDARD[JACK], np.zeros((2, width), np.int64)
    shared = (scoring_table(STANDARD), cost_table(STANDARD), board.position, search, crowds, generator)
    return _mean_and_error(np.array([_pointless_lines(*shared) for _ in range(repeats)]))
