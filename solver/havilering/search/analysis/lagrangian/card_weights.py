"""Weights for the cards, such that no trick scores more than those of its four cards, whenever it is played.

Their sum over the cards that are left bounds the points to come. It is looser than the diagram's bound but far quicker,
so it is tried first. A candidate's *slack* is what its cards weigh beyond its points, and a line loses the slack of
each of its tricks.

Technique: Sinkhorn's algorithm. Each candidate has a share of exp(-slack / temperature). The seats take turns to move
their weights so that each of their cards has shares that add up to 1.
"""

import math
from typing import Annotated

from havilering.compiled.tricks import card_at
from havilering.jit import Float64s, Layout, each_bit, helper, inline, kernel
from havilering.search.analysis.lagrangian.candidates import (
    MOST_CANDIDATES,
    UNIT,
    Candidates,
    inherit_candidates,
    list_candidates,
    points_less,
    sum_of_weights,
)
from havilering.search.analysis.lagrangian.effort import WORK_A_NODE, Effort
from havilering.search.analysis.root import Root, Search
from havilering.search.analysis.stakes import Stakes

_FIRST_TEMPERATURES = (2.0, 1.0, 0.5, 0.25)  # in turn, under the standard rules
_FIRST_SWEEPS = 4
_LEAST_USE = 1e-30
_NO_WEIGHT = -(2**30)


class Shares(Layout):
    """Room to balance the weights."""

    of_candidate: Annotated[Float64s, MOST_CANDIDATES]
    of_card: Annotated[Float64s, 52]
    factor: Annotated[Float64s, 52]


@inline
def _slack(candidates: Candidates, candidate: int) -> int:
    return -points_less(candidate, candidates.weights)


@inline
def _make_sound(root: Root, candidates: Candidates) -> None:
    """Set each weight of seat 0 so that its best candidate has no slack."""
    for card in each_bit(root.hands[0] & candidates.cards):
        candidates.weights[card] = _NO_WEIGHT
    for index in range(candidates.count):
        candidate = candidates.items[index]
        candidates.weights[card_at(candidate, 0)] -= min(0, _slack(candidates, candidate))


@inline
def _balance_seat(root: Root, candidates: Candidates, shares: Shares, seat: int, temperature: float) -> None:
    """The shares catch up with the previous seat's move on the way, which saves a pass."""
    hand = root.hands[seat] & candidates.cards
    for card in each_bit(hand):
        shares.of_card[card] = _LEAST_USE
    for index in range(candidates.count):
        candidate = candidates.items[index]
        shares.of_candidate[index] *= shares.factor[card_at(candidate, (seat + 3) % 4)]
        shares.of_card[card_at(candidate, seat)] += shares.of_candidate[index]
    for card in each_bit(hand):
        shares.factor[card] = 1.0 / shares.of_card[card]
        candidates.weights[card] += round(UNIT * temperature * math.log(shares.of_card[card]))


@helper
def _balance_weights(root: Root, candidates: Candidates, shares: Shares, temperature: float, sweeps: int) -> None:
    """They must be sound for these candidates, and are left so."""
    for index in range(candidates.count):
        shares.of_candidate[index] = math.exp(-_slack(candidates, candidates.items[index]) / (UNIT * temperature))
    for card in range(52):
        shares.factor[card] = 1.0
    for turn in range(4 * sweeps):
        _balance_seat(root, candidates, shares, turn % 4, temperature)
    _make_sound(root, candidates)


@helper
def weights_allow(
    search: Search, shares: Shares, parent: Candidates, candidates: Candidates, cards: int, wanted: int, effort: Effort
) -> bool:
    """Whether these of the parent's cards may be worth `wanted`, in 1/UNIT points. Lists what could help."""
    inherit_candidates(parent, candidates, cards)
    search.meter.nodes += 1 + (parent.count + 4 * effort.sweeps * candidates.count) // WORK_A_NODE
    _balance_weights(search.root, candidates, shares, effort.weights_temperature, effort.sweeps)
    spare = sum_of_weights(candidates) - wanted
    count = 0
    for index in range(candidates.count):
        candidate = candidates.items[index]
        candidates.items[count] = candidate
        count += _slack(candidates, candidate) <= spare  # kept or overwritten, without a branch
    candidates.count = count
    return count > 0


@kernel("the cards' weights")
def weigh_cards(search: Search, candidates: Candidates, shares: Shares, stakes: Stakes, forced: int, sign: int) -> None:
    """List the root's candidates and find their weights, which are also their first multipliers."""
    list_candidates(search.scoring, search.root, candidates, forced, sign)
    for card in range(52):
        candidates.weights[card] = 0
    _make_sound(search.root, candidates)
    for temperature in _FIRST_TEMPERATURES:
        _balance_weights(search.root, candidates, shares, temperature * stakes.peak_ratio, _FIRST_SWEEPS)
    for card in range(52):
        candidates.multipliers[card] = candidates.weights[card]
