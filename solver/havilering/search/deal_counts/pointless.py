"""An unbiased estimate of a deal's pointless games, which are far too rare to meet by chance.

It is stochastic enumeration: a population of positions takes every pointless trick, and is thinned after each.
"""

from dataclasses import replace

import numpy as np

from havilering.compiled.cards import tricks_in
from havilering.compiled.play import winning_seat
from havilering.compiled.tricks import cards_in
from havilering.jit import Int64s, as_int64, below, kernel
from havilering.results.goals import MIN
from havilering.rules.deal import Deal
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK
from havilering.rules.house_files import rules_from
from havilering.runtime.limits import Limits
from havilering.search.analysis.analyser import analyse_within
from havilering.search.analysis.least.cheap_moves import CheapMoves, generate_moves
from havilering.search.analysis.root import Node, Search
from havilering.search.analysis.transposition import cards_of_key, leader_of_key, position_key
from havilering.search.shared.rank_bound import PatternCosts, pattern_costs

_NODES_FOR_A_PROOF = 1_000_000


def where_pointless_is_nought(deal: Deal) -> Deal:
    """Under rules by which the pointless games are just those that total 0."""
    fields = deal.rules.to_json()
    points = fields["points"] | {JACK: 0, DEALERS_JACK: 1, LAST: 0, TRICK: 0}
    return replace(deal, rules=rules_from(fields | {"points": points}, "the rules"))


def is_proven_to_have_none(deal: Deal, seconds: float | None) -> bool:
    """`deal` is from `where_pointless_is_nought`."""
    return analyse_within(deal, MIN, Limits(seconds, _NODES_FOR_A_PROOF)).lower > 0


@kernel("the count of a deal's games")
def _pointless_lines(
    search: Search, costs: PatternCosts, lists: CheapMoves, layers: Int64s, generator: Int64s
) -> float:
    """Children are kept by reservoir sampling. The two layers take turns."""
    width = layers.shape[1]
    layers[0, 0] = position_key(search.root.cards, search.root.leader)
    size = 1
    weight = 1.0
    for depth in range(tricks_in(search.root.cards)):
        children = 0
        for parent in layers[depth % 2, :size]:
            node = Node(depth, cards_of_key(parent), leader_of_key(parent))
            for index in range(generate_moves(search, costs, lists, node, as_int64(0))):
                children += 1
                slot = children - 1 if children <= width else below(generator, children)
                if slot < width:
                    move = lists.moves[depth, index]
                    winner = winning_seat(search.root.trumps, node.leader, move)
                    layers[(depth + 1) % 2, slot] = position_key(node.cards ^ cards_in(move), winner)
        size = min(children, width)
        weight *= children / max(size, 1)
    return weight * size


def sampled_pointless_games(deal: Deal, search: Search, width: int, seed: int) -> float:
    """`deal` and `search` are from `where_pointless_is_nought`."""
    layers, generator = np.zeros((2, width), np.int64), np.array([seed], np.int64)
    return _pointless_lines(search, pattern_costs(deal.rules), CheapMoves(), layers, generator)
