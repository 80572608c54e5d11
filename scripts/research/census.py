"""Unbiased estimates of how many legal games a deal has, and how many of them are pointless."""

import numpy as np

from havilering.base.splitmix import derive
from havilering.compiled.cards import random_card, seat_at, tricks_in
from havilering.compiled.play import followers, winning_seat
from havilering.compiled.tricks import card_at, cards_in, with_card
from havilering.jit import Float64s, Int64s, as_int64, below, kernel, popcount
from havilering.results.measures import mean_and_error
from havilering.rules.deal import Deal
from havilering.runtime.limits import new_meter
from havilering.search.analysis.least.cheap_moves import CheapMoves, generate_moves, least_for_jack
from havilering.search.analysis.root import Node, Root, Search, new_search
from havilering.search.analysis.transposition import cards_of_key, leader_of_key, new_table, position_key
from havilering.search.shared.rank_bound import PatternCosts, pattern_costs


@kernel("the census")
def _multiply_choices(root: Root, generator: Int64s, products: Float64s) -> None:
    for sample in range(len(products)):
        cards = root.cards
        leader = root.leader
        products[sample] = 1.0
        while cards:
            trick = 0
            for place in range(4):
                legal = root.hands[seat_at(leader, place)] & cards
                if place:
                    legal = followers(legal, card_at(trick, 0))
                products[sample] *= popcount(legal)
                trick = with_card(trick, place, random_card(legal, generator))
            cards ^= cards_in(trick)
            leader = winning_seat(root.trumps, leader, trick)


def _search_of(deal: Deal) -> Search:
    return new_search(deal, (), new_table(1), new_meter())


def legal_games(deal: Deal, samples: int, seed: int) -> tuple[float, float]:
    """The estimate and its standard error, by Knuth's method: the mean product of the choices in a random game."""
    products = np.zeros(samples)
    _multiply_choices(_search_of(deal).root, np.array([derive("games", seed)]), products)
    return mean_and_error(products.tolist())


@kernel("the census")
def _pointless_lines(
    search: Search, costs: PatternCosts, lists: CheapMoves, populations: Int64s, generator: Int64s
) -> float:
    """Stochastic enumeration: follow a population of positions, thinned after each trick by reservoir sampling."""
    width = populations.shape[1]
    populations[0, 0] = position_key(search.root.cards, search.root.leader)
    size = 1
    weight = 1.0
    for depth in range(tricks_in(search.root.cards)):
        children = 0
        for parent in populations[depth % 2, :size]:
            node = Node(depth, cards_of_key(parent), leader_of_key(parent))
            for index in range(generate_moves(search, costs, lists, node, as_int64(0))):
                children += 1
                slot = children - 1 if children <= width else below(generator, children)
                if slot < width:
                    move = lists.moves[depth, index]
                    child = position_key(
                        node.cards ^ cards_in(move), winning_seat(search.root.trumps, node.leader, move)
                    )
                    populations[(depth + 1) % 2, slot] = child
        size = min(children, width)
        weight *= children / max(size, 1)
    return weight * size


def pointless_games(deal: Deal, width: int, repeats: int, seed: int) -> tuple[float, float]:
    """The same for pointless games, from independent populations of `width`."""
    lists = CheapMoves()
    lists.jack_least = least_for_jack(deal.rules)
    populations = np.zeros((2, width), np.int64)
    generator = np.array([derive("pointless", seed)])
    arguments = (_search_of(deal), pattern_costs(deal.rules), lists, populations, generator)
    return mean_and_error([_pointless_lines(*arguments) for _ in range(repeats)])
