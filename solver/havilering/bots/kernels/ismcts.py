"""Single-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

There is one tree, and a new world for each iteration. UCB sets a move's visits against how often it was available.
"""

import math

from havilering.bots.kernels.determinise import determinise
from havilering.bots.kernels.workspace import TreeNode, Workspace
from havilering.bots.kernels.world import InformationSet, World, legal_in, payoff, play, random_playout, turn_of
from havilering.compiled.cards import random_card
from havilering.compiled.scoring import Scoring
from havilering.jit import Records, as_int64, bit, has_bit, helper, inline
from havilering.runtime.metering import Meter

_ROOT = 0


@inline
def _select(work: Workspace, parent: int, legal: int) -> int:
    """The legal child with the highest UCB. Each legal child is counted as available."""
    best_ucb = -math.inf
    chosen = 0
    child = work.tree[parent].first_child
    while child:
        node = work.tree[child]
        if has_bit(legal, node.card):
            node.available += 1
            exploration_term = work.scratch.exploration * work.root_logs[node.available] * node.inverse_root_visits
            if node.average + exploration_term > best_ucb:
                best_ucb = node.average + exploration_term
                chosen = child
        child = node.sibling
    return chosen


@inline
def _add_child(tree: Records[TreeNode], parent: int, child: int, seat: int, card: int) -> None:
    node = tree[child]
    node.card = card
    node.seat = seat
    node.parent = parent
    node.tried = 0
    node.total = 0.0
    node.visits = 0
    node.available = 1
    node.first_child = 0
    node.sibling = tree[parent].first_child
    tree[parent].first_child = child
    tree[parent].tried |= bit(card)


@inline
def _backpropagate(tree: Records[TreeNode], leaf: int, world: World, reward: int) -> None:
    index = leaf
    while index != _ROOT:
        node = tree[index]
        node.visits += 1
        node.total += payoff(world, node.seat, reward)
        node.average = node.total / node.visits
        node.inverse_root_visits = 1 / math.sqrt(node.visits)
        index = node.parent


@inline
def _most_visited_card(tree: Records[TreeNode]) -> int:
    chosen = tree[_ROOT].first_child
    child = chosen
    while child:
        if (tree[child].visits, tree[child].average) > (tree[chosen].visits, tree[chosen].average):
            chosen = child
        child = tree[child].sibling
    return as_int64(tree[chosen].card)


@helper
def ismcts_card(scoring: Scoring, known: InformationSet, work: Workspace, iterations: int, meter: Meter) -> int:
    tree = work.tree
    world = work.scratch.world
    generator = work.scratch.generator
    tree[_ROOT].tried = 0
    tree[_ROOT].first_child = 0
    size = 1
    for _ in range(iterations):
        determinise(known, work.sampler, generator, world)
        index = _ROOT
        untried = 0
        while world.left and not untried:
            seat = turn_of(world)
            legal = legal_in(world, world.hands[seat])
            child = _select(work, index, legal)
            untried = legal & ~tree[index].tried
            if untried:
                child = size
                size += 1
                _add_child(tree, index, child, seat, random_card(untried, generator))
            index = child
            play(scoring, world, as_int64(tree[index].card))
        random_playout(scoring, world, generator)
        _backpropagate(tree, index, world, work.scratch.reward)
        if meter.halt:
            break
    return _most_visited_card(tree)
