"""Information-set Monte Carlo tree search, after Cowling, Powley and Whitehouse: one tree, a new world for each
iteration, and UCB in which a move's trials are set against how often it was available.
"""

import math

import numpy as np

from havilering.play.world import imagine, legal_in, payoff, play, play_at_random, random_card, turn_of
from havilering.runtime.jit import Array, Record, helper, layout
from havilering.runtime.limits import HALT

NODE = layout(
    tried=np.int64,  # the cards that have a child
    total=np.float64,
    average=np.float32,
    doubt=np.float32,  # 1 / sqrt(visits)
    visits=np.int32,
    available=np.int32,
    first_child=np.int32,
    sibling=np.int32,
    parent=np.int32,
    card=np.int8,
    seat=np.int8,
)


def root_logs(iterations: int) -> Array:
    return np.sqrt(np.log(np.arange(iterations + 2).clip(1))).astype(np.float32)


@helper
def by_tree_search(
    scoring: Record, sight: Record, sampler: Record, world: Record, tree: Array, logs: Array, generator: Array,
    iterations: int, reward: int, exploration: float, meter: Array,
) -> int:  # fmt: skip
    """The most visited card. `exploration` is in points."""
    tree[0].tried, tree[0].first_child, size = 0, 0, 1
    for _ in range(iterations):
        imagine(sight, sampler, generator, world)
        at, grown = 0, False
        while world.left and not grown:
            seat, parent = turn_of(world), tree[at]
            legal = legal_in(world, world.hands[seat])
            child, best, chosen = parent.first_child, -math.inf, 0
            while child:
                node = tree[child]
                if legal >> np.int64(node.card) & 1:
                    node.available += 1
                    promise = node.average + exploration * logs[node.available] * node.doubt
                    if promise > best:
                        best, chosen = promise, child
                child = node.sibling
            if legal & ~parent.tried:
                node, chosen, size, grown = tree[size], size, size + 1, True
                node.card, node.seat, node.parent = random_card(legal & ~parent.tried, generator), seat, at
                node.tried, node.total, node.visits, node.available, node.first_child = 0, 0.0, 0, 1, 0
                node.sibling, parent.first_child = parent.first_child, chosen
                parent.tried |= 1 << np.int64(node.card)
            at = chosen
            play(scoring, world, np.int64(tree[at].card))  # type: ignore[arg-type]
        play_at_random(scoring, world, generator)
        while at:
            node = tree[at]
            node.visits += 1
            node.total += payoff(world, node.seat, reward)
            node.average, node.doubt, at = node.total / node.visits, 1 / math.sqrt(node.visits), node.parent
        if meter[HALT]:
            break
    child = chosen = tree[0].first_child
    while child:
        if (tree[child].visits, tree[child].average) > (tree[chosen].visits, tree[chosen].average):
            chosen = child
        child = tree[child].sibling
    return int(np.int64(tree[chosen].card))
