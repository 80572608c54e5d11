"""A whole game as a CP-SAT model, with a Boolean for each turn, seat and card."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from havilering.catalogue.tables import FLUSH_SHAPE, PLAIN_SHAPE, patterns, suit_shapes
from havilering.compiled.cards import rank_of, suit_of
from havilering.compiled.play import Trumps, trumps_for, winning_suits
from havilering.jit import Array, has_bit
from havilering.rules.cards import CARD_INDEX, SEATS
from havilering.runtime.limits import Budget
from havilering.search.constrained.plan import Wish
from havilering.search.shared.cpsat import solved
from havilering.search.shared.rank_bound import pattern_costs

_SUITS = range(4)
_CARDS = range(52)


def _winning_suits_table(trumps: Trumps) -> list[list[int]]:
    """Rows of the suits present, the led suit, and the suits that contend."""
    return [
        [
            *(int(has_bit(present, suit)) for suit in _SUITS),
            led,
            *(int(has_bit(winning_suits(trumps, present, led), suit)) for suit in _SUITS),
        ]
        for present, led in product(range(16), _SUITS)
        if has_bit(present, led)
    ]


def _scores_by_shape(wish: Wish) -> list[tuple[Array, int, set[str | int]]]:
    """Each pattern's rank counts, with each score within the target and the shapes of suits that give it.

    A shape is "plain", "flush", or the rank of the odd card beside three of one suit.
    """
    every = patterns(wish.rules)
    shapes = suit_shapes()
    found = []
    for ranks, need, points in zip(every.ranks.tolist(), every.needs(), every.points, strict=True):
        by_score: dict[int, set[str | int]] = defaultdict(set)
        for shape, score in set(zip(shapes.tolist(), points.tolist(), strict=True)):
            if 0 <= score <= wish.target:
                by_score[score].add({PLAIN_SHAPE: "plain", FLUSH_SHAPE: "flush"}.get(shape) or ranks[shape - 1])
        found += [(need, score, by_score[score]) for score in sorted(by_score)]
    return found


class GameModel:
    """Without `ranks_score` only flushes and Jack Havel count. That model is far smaller, and can only refute."""

    def __init__(self, wish: Wish, ranks_score: bool = True) -> None:
        self.model = model = cp_model.CpModel()
        self._wish = wish
        self._winning_suits = _winning_suits_table(trumps_for(wish.rules.trumps, wish.suit))
        self._plays = self._booleans(wish.tricks, 4, 52)  # by turn, seat and card
        self._leads = self._booleans(
            wish.tricks + 1, 4
        )  # by turn and seat; so the next turn's leader is this one's winner
        self._suits = self._booleans(wish.tricks, 4, 4)  # by turn, seat and suit
        self._in_trick = self._booleans(wish.tricks, 52)
        self._is_out = self._booleans(wish.tricks, 4, 4)  # by turn, seat and suit: it holds none from this turn on
        model.add(self._leads[0, 0] == 1)
        for leads in self._leads:
            model.add_exactly_one(leads.tolist())
        for card in _CARDS:
            model.add(sum(self._in_trick[:, card]) == int(has_bit(wish.deck, card)))
        scores = _scores_by_shape(wish) if ranks_score else []
        costs = []
        for turn in range(wish.tricks):
            self._link(turn)
            self._add_winner(turn, self._add_following(turn))
            costs += [self._points(turn, scores) if ranks_score else self._flush_cost(turn), self._jack_cost(turn)]
        model.add(sum(costs) == wish.target if ranks_score else sum(costs) <= wish.target)
        self._add_constraints()
        self._close_whole_hands()

    def _booleans(self, *shape: int) -> Array:
        variables = np.empty(shape, object)
        for index in np.ndindex(*shape):
            variables[index] = self.model.new_bool_var("")
        return variables

    def _link(self, turn: int) -> None:
        plays = self._plays[turn]
        for seat in SEATS:
            self.model.add_exactly_one(self._suits[turn, seat].tolist())
            for suit in _SUITS:
                self.model.add_exactly_one([~self._suits[turn, seat, suit], *plays[seat, suit::4]])
        for card in _CARDS:
            self.model.add_exactly_one([~self._in_trick[turn, card], *plays[:, card]])

    def _add_following(self, turn: int) -> Array:
        """Returns which suit is led."""
        model = self.model
        led = self._booleans(4)
        model.add_exactly_one(led.tolist())
        for seat, suit in product(SEATS, _SUITS):
            plays_it = self._suits[turn, seat, suit]
            is_out = self._is_out[turn, seat, suit]
            model.add_bool_or([~self._leads[turn, seat], ~plays_it, led[suit]])
            model.add_bool_or([~led[suit], plays_it, is_out])
            model.add_implication(is_out, ~plays_it)
            if turn + 1 < self._wish.tricks:
                model.add_implication(is_out, self._is_out[turn + 1, seat, suit])
        return led

    def _add_winner(self, turn: int, led: Array) -> None:
        """The winner is the strongest: in a winning suit, then by rank, and then by playing later."""
        model = self.model
        present = self._booleans(4)
        can_win = self._booleans(4)
        led_suit = model.new_int_var(0, 3, "")
        model.add(led_suit == sum(suit * led[suit] for suit in _SUITS))
        model.add_allowed_assignments([*present, led_suit, *can_win], self._winning_suits)
        for suit in _SUITS:
            model.add_max_equality(present[suit], self._suits[turn, :, suit].tolist())
        strengths = []
        for seat in SEATS:
            contends = model.new_bool_var("")
            for suit in _SUITS:
                model.add(contends == can_win[suit]).only_enforce_if(self._suits[turn, seat, suit])
            rank = sum(rank_of(card) * self._plays[turn, seat, card] for card in _CARDS)
            place = sum((seat - leader) % 4 * self._leads[turn, leader] for leader in SEATS)
            strengths.append(model.new_int_var(0, 127, ""))
            model.add(strengths[-1] == 64 * contends + 4 * rank + place)
            model.add_implication(self._leads[turn + 1, seat], contends)
        for winner, other in permutations(SEATS, 2):
            model.add(strengths[winner] > strengths[other]).only_enforce_if(self._leads[turn + 1, winner])

    def _shapes(self, turn: int) -> dict[str | int, Any]:
        model = self.model
        shapes: dict[str | int, Any] = {name: model.new_bool_var("") for name in ("plain", "flush")}
        shapes |= {rank: model.new_bool_var("") for rank in range(13)}
        model.add_exactly_one(shapes.values())
        threes = self._booleans(4)
        fours = self._booleans(4)
        for suit in _SUITS:
            count = sum(self._suits[turn, :, suit])
            model.add(count >= 3 * threes[suit] + 4 * fours[suit])
            model.add(count <= 2 + threes[suit] + 2 * fours[suit])
            for card in _CARDS:
                if suit_of(card) != suit:
                    model.add_bool_or([~threes[suit], ~self._in_trick[turn, card], shapes[rank_of(card)]])
        model.add(shapes["flush"] == sum(fours))
        model.add_exactly_one([shapes["plain"], *threes, *fours])
        return shapes

    def _points(self, turn: int, scores: list[tuple[Array, int, set[str | int]]]) -> Any:
        model = self.model
        shapes = self._shapes(turn)
        chosen = self._booleans(len(scores))
        model.add_exactly_one(chosen.tolist())
        for is_chosen, (_, _, allowed) in zip(chosen, scores, strict=True):
            model.add_bool_or([~is_chosen, *(shapes[shape] for shape in sorted(allowed, key=str))])
        needs = np.array([need for need, _, _ in scores]).reshape(-1, 13)
        for rank in range(13):
            (holding,) = needs[:, rank].nonzero()
            needed = cp_model.LinearExpr.weighted_sum(chosen[holding].tolist(), needs[holding, rank].tolist())
            model.add(needed == sum(self._in_trick[turn, 4 * rank : 4 * rank + 4]))
        return cp_model.LinearExpr.weighted_sum(chosen.tolist(), [score for _, score, _ in scores])

    def _flush_cost(self, turn: int) -> Any:
        is_flush = self.model.new_bool_var("")
        for suit in _SUITS:
            self.model.add_bool_or([is_flush, *(~plays_it for plays_it in self._suits[turn, :, suit])])
        return int(pattern_costs(self._wish.rules).flush) * is_flush

    def _jack_cost(self, turn: int) -> Any:
        wins_jack = self._booleans(4)
        self.model.add(sum(wins_jack) == self._in_trick[turn, CARD_INDEX["J" + self._wish.suit]])
        for seat in SEATS:
            self.model.add_implication(wins_jack[seat], self._leads[turn + 1, seat])
        return cp_model.LinearExpr.weighted_sum(wins_jack.tolist(), self._wish.jack_costs)

    def _add_constraints(self) -> None:
        """From the constraints themselves, not from the domains that the other method uses."""
        model = self.model
        for constraint in self._wish.constraints:
            cards = [CARD_INDEX[card] for card in constraint.cards]
            turns = [number - 1 for number in constraint.tricks]
            if constraint.option == "with":
                for turn, card in product(range(self._wish.tricks), cards[1:]):
                    model.add(self._in_trick[turn, card] == self._in_trick[turn, cards[0]])
            elif constraint.option == "holds":
                for card in cards:
                    model.add_exactly_one(self._plays[:, constraint.seat, card].tolist())
            elif constraint.option == "wins":
                model.add_bool_and([self._leads[turn + 1, constraint.seat] for turn in turns])
            elif constraint.option == "at":
                model.add_bool_and([self._in_trick[turns[0], card] for card in cards])
            else:
                for leader, (place, card) in product(SEATS, enumerate(cards)):
                    model.add_implication(
                        self._leads[turns[0], leader], self._plays[turns[0], (leader + place) % 4, card]
                    )

    def _close_whole_hands(self) -> None:
        """A seat whose whole hand is given plays no other. That follows by counting, at which CP-SAT is very slow."""
        for seat, held in enumerate(self._wish.domains.held.tolist()):
            if held.bit_count() >= self._wish.tricks:
                others = [card for card in _CARDS if not has_bit(held, card)]
                self.model.add_bool_and([~plays for plays in self._plays[:, seat, others].ravel()])

    def games(self, budget: Budget, seed: int) -> Iterator[tuple[Array, Array]]:
        """Every game once, as its cards in playing order and its leaders."""
        while solver := solved(
            self.model,
            budget,
            random_seed=1 + seed % 2**30,
            linearization_level=0,
            symmetry_level=0,
            cp_model_probing_level=0,
        ):
            is_played = np.vectorize(solver.value)(self._plays).astype(bool)
            leaders = np.vectorize(solver.value)(self._leads[:-1]).argmax(axis=1)
            by_seat = is_played.argmax(axis=2)
            yield np.array([np.roll(cards, -leader) for cards, leader in zip(by_seat, leaders, strict=True)]), leaders
            self.model.add_bool_or([~variable for variable in self._plays[is_played]])
