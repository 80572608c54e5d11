"""Card weights that bound the total of every game.

If no trick's combination points exceed the weights of its four cards, then no game's exceed the weight of the pack,
since a game uses each card once. The same holds from below. The best weights are the dual of a linear programme.
"""

import functools
import math
from fractions import Fraction
from itertools import combinations, count

import numpy as np

from havilering.base.clock import clock
from havilering.checking.tables import combination_points, labels_of
from havilering.errors import CheckError, IllegalPlayError
from havilering.jit import Array
from havilering.results.extremes import Certificate
from havilering.rules.cards import CARD_INDEX, DECK, RANKS, deck_of
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules
from havilering.rules.requests import Request

_MAX_WEIGHT = 10**15  # so that sums fit 64 bits
_ROUNDING = 1e-7


@functools.lru_cache(maxsize=2)
def _tricks_of(ranks: str, rules: Rules) -> tuple[Array, Array]:
    """Return every trick of the pack, and its combination points."""
    tricks = np.fromiter(combinations([CARD_INDEX[card] for card in deck_of(ranks)], 4), np.dtype((np.int8, 4)))
    return tricks, combination_points(labels_of(tricks, rules), rules).astype(np.int64)


def bound_proven_by(certificate: Certificate, request: Request, sign: int) -> int:
    """Check the weights on every trick, in whole numbers, and return the total that no game can pass.

    `sign` is 1 for the most total, and -1 for the least. Raises IllegalPlayError if some trick passes its weight.
    """
    denominator, weights, rules = certificate.denominator, certificate.weights, request.rules
    if set(weights) != set(deck_of(request.ranks)):
        raise IllegalPlayError("the certificate must weigh each card of the pack, and no other")
    if not 0 < denominator < _MAX_WEIGHT // 1000 or max(map(abs, weights.values())) > _MAX_WEIGHT:
        raise IllegalPlayError("the certificate's denominator must be above 0, and its numbers of 12 digits or fewer")
    tricks, points = _tricks_of(request.ranks, rules)
    slack = sign * (np.array([weights.get(card, 0) for card in DECK])[tricks].sum(axis=1) - denominator * points)
    if slack.min() < 0:
        cards = [DECK[card] for card in tricks[slack.argmin()]]
        weight = Fraction(sum(weights[card] for card in cards), denominator)
        raise IllegalPlayError(
            f"the certificate fails at {' '.join(cards)}, which scores {points[slack.argmin()]} and weighs {weight}"
        )
    jacks = {"other": [rules[JACK]], "dealer": [rules[DEALERS_JACK]], "any": [rules[JACK], rules[DEALERS_JACK]]}[
        request.jack
    ]
    jack = max(jacks, key=lambda each: sign * each) * ("J" in request.ranks)
    combinations_bound = sign * (sign * sum(weights.values()) // denominator)
    return combinations_bound + jack + rules[LAST] + rules[TRICK] * len(request.ranks)


def _best_weights(request: Request, sign: int) -> Array:
    """Return a weight for each rank, multiplied by the sign. Suits are alike, so nothing is lost by ignoring them."""
    with clock.paused():
        from ortools.linear_solver import pywraplp

    tricks, points = _tricks_of(request.ranks, request.rules)
    codes, pattern_of = np.unique((tricks.astype(np.int64) // 4) @ 13 ** np.arange(4), return_inverse=True)
    np.maximum.at(most := np.full(len(codes), -_MAX_WEIGHT), pattern_of, sign * points)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    weights = {RANKS.index(rank): solver.NumVar(-solver.infinity(), solver.infinity(), rank) for rank in request.ranks}
    for code, needed in zip(codes.tolist(), most.tolist(), strict=True):
        solver.Add(sum(weights[code // 13**place % 13] for place in range(4)) >= needed)
    solver.Minimize(sum(weights.values()))
    if solver.Solve() != pywraplp.Solver.OPTIMAL:
        raise CheckError("the linear programme for the card weights has no optimum")
    return np.array([weight.solution_value() for weight in weights.values()])


def best_certificate(request: Request, sign: int) -> Certificate:
    """Rounding weights up keeps them sound. This takes the least denominator at which that costs no whole point."""
    weights = _best_weights(request, sign)
    best = math.floor(4 * weights.sum() + _ROUNDING)
    for denominator in count(1):
        whole = np.ceil(weights * denominator - _ROUNDING).astype(np.int64).tolist()
        if 4 * sum(whole) // denominator <= best:
            by_rank = dict(zip(request.ranks, whole, strict=True))
            return Certificate(denominator, {card: sign * by_rank[card[0]] for card in deck_of(request.ranks)})
    raise AssertionError("the count never ends")
