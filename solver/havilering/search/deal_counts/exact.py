"""Exact counts, by a dynamic programme over the positions between tricks. It uses no bound.

Each position has a histogram: how many lines reach it, by their points so far. A trick adds its parent's histogram,
shifted by its own points, to its child's. There is a pass for each set of cards that seat 0 may play in the first half,
so that only a twentieth of the widest layer is held at once.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from havilering.compiled.cards import ALL_CARDS, card_set, seat_at
from havilering.compiled.play import followers
from havilering.compiled.scoring import Scoring
from havilering.errors import StoppedError
from havilering.jit import Array, Int64s, each_bit, inline, kernel
from havilering.rules.deal import Deal
from havilering.runtime.limits import cancellation
from havilering.search.analysis.root import Node, Root, Search, hand_at
from havilering.search.analysis.transposition import cards_of_key, leader_of_key, position_key
from havilering.search.deal_counts.tricks import step_of

MOST_EXACT_TRICKS = 6


class _Layer(NamedTuple):
    """The positions after so many tricks. Their histograms lie end to end."""

    keys: Int64s
    lowest: Int64s  # the points of a histogram's first count
    starts: Int64s  # and the end of the last
    counts: Int64s
    pointless: Int64s


class _Edges(NamedTuple):
    """Each legal trick from a layer."""

    parents: Int64s
    keys: Int64s
    points: Int64s
    is_pointless: Int64s


@inline
def _allowed(node: Node, place: int, for_seat_0: int) -> int:
    return for_seat_0 if seat_at(node.leader, place) == 0 else ALL_CARDS


@kernel("the count of a deal's games")
def _list_tricks(scoring: Scoring, root: Root, keys: Int64s, for_seat_0: int, edges: _Edges) -> int:
    size = 0
    for parent in range(len(keys)):
        node = Node(0, cards_of_key(keys[parent]), leader_of_key(keys[parent]))
        for a in each_bit(hand_at(root, node, 0) & _allowed(node, 0, for_seat_0)):
            for b in each_bit(followers(hand_at(root, node, 1), a) & _allowed(node, 1, for_seat_0)):
                for c in each_bit(followers(hand_at(root, node, 2), a) & _allowed(node, 2, for_seat_0)):
                    for d in each_bit(followers(hand_at(root, node, 3), a) & _allowed(node, 3, for_seat_0)):
                        step = step_of(scoring, root, node, (a, b, c, d))
                        edges.parents[size], edges.keys[size] = parent, step.key
                        edges.points[size], edges.is_pointless[size] = step.points, step.is_pointless
                        size += 1
    return size


@kernel("the count of a deal's games")
def _add_histograms(before: _Layer, edges: _Edges, children: Int64s, after: _Layer) -> None:
    for edge in range(len(children)):
        parent, child = edges.parents[edge], children[edge]
        start = after.starts[child] + before.lowest[parent] + edges.points[edge] - after.lowest[child]
        for place in range(before.starts[parent + 1] - before.starts[parent]):
            after.counts[start + place] += before.counts[before.starts[parent] + place]
        after.pointless[child] += before.pointless[parent] * edges.is_pointless[edge]


def _zeros(size: int) -> Array:
    return np.zeros(size, np.int64)


def _after_a_trick(search: Search, layer: _Layer, tricks_left: int, for_seat_0: int) -> _Layer:
    choices = min(tricks_left, for_seat_0.bit_count())
    room = _Edges(*(_zeros(len(layer.keys) * choices * tricks_left**3) for _ in _Edges._fields))
    size = _list_tricks(search.scoring, search.root, layer.keys, for_seat_0, room)
    edges = _Edges(*(column[:size] for column in room))
    keys, children = np.unique(edges.keys, return_inverse=True)

    firsts = layer.lowest[edges.parents] + edges.points
    lowest, ends = np.full(len(keys), np.iinfo(np.int64).max), _zeros(len(keys))
    np.minimum.at(lowest, children, firsts)
    np.maximum.at(ends, children, firsts + np.diff(layer.starts)[edges.parents])
    starts = np.concatenate([_zeros(1), np.cumsum(ends - lowest)])
    after = _Layer(keys, lowest, starts, _zeros(starts[-1]), _zeros(len(keys)))
    _add_histograms(layer, edges, children.astype(np.int64), after)
    return after


def exact_counts(deal: Deal, search: Search) -> tuple[Counter[int], int]:
    """The games of each total, and the pointless ones."""
    root, totals, pointless = search.root, Counter[int](), 0
    tricks = deal.tricks_left
    for early in combinations(deal.hands_before_trick[0], tricks // 2):
        if cancellation().requested:
            raise StoppedError("the count was cancelled")
        keys = np.array([position_key(root.cards, root.leader)], np.int64)
        layer = _Layer(keys, _zeros(1), np.arange(2, dtype=np.int64), _zeros(1) + 1, _zeros(1) + 1)
        for played in range(tricks):
            layer = _after_a_trick(
                search, layer, tricks - played, card_set(early) if played < len(early) else ALL_CARDS
            )
        for lowest, start, end in zip(layer.lowest.tolist(), layer.starts, layer.starts[1:], strict=False):
            totals.update(dict(enumerate(layer.counts[start:end].tolist(), lowest)))
        pointless += int(layer.pointless.sum())
    return +totals, pointless
