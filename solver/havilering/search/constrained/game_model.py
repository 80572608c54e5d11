"""A whole game as a CP-SAT model, with a Boolean for each turn, seat and card. Each game is exactly one solution."""

from collections import defaultdict
from itertools import permutations, product
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from havilering.catalogue.tables import FLUSH_SHAPE, PLAIN_SHAPE, Patterns, every_trick, patterns, suit_shapes
from havilering.compiled.cards import rank_of, suit_of
from havilering.jit import Array, has_bit
from havilering.rules.cards import CARD_INDEX, DECK, SEATS
from havilering.rules.house import LAST, TRICK
from havilering.runtime.limits import Budget
from havilering.search.constrained import tallies as t
from havilering.search.constrained.figure_model import scorings_of
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.play_model import SUIT_NUMBERS, PlayModel
from havilering.search.shared.cpsat import solved

_CARDS = range(52)

ShapeName = str | int  # "plain", "flush", or the rank of the odd card beside three of one suit


def _shape_name(ranks: list[int], shape: int) -> ShapeName:
    return {PLAIN_SHAPE: "plain", FLUSH_SHAPE: "flush"}.get(shape) or ranks[shape - 1]


def _options_by_shape(scored: Patterns) -> list[tuple[Array, int, set[ShapeName]]]:
    """Return each pattern's rank counts, with each of its scorings and the shapes of suits that give it."""
    shapes, found = suit_shapes().tolist(), []
    for ranks, need, scorings in zip(scored.ranks.tolist(), scored.needs(), scored.points.tolist(), strict=True):
        by_scoring: dict[int, set[ShapeName]] = defaultdict(set)
        for shape, scoring in set(zip(shapes, scorings, strict=True)):
            if scoring >= 0:
                by_scoring[scoring].add(_shape_name(ranks, shape))
        found += [(need, scoring, by_scoring[scoring]) for scoring in sorted(by_scoring)]
    return found


class CardModel(PlayModel):
    """It forgets what the ranks score. That makes it far smaller than `GameModel`, but it can only refute."""

    reason = "whatever the tricks score, the cards cannot be played so"

    def __init__(self, wish: Wish) -> None:
        super().__init__(wish)
        self._plays = np.empty((wish.tricks, 4, 52), object)  # by turn, seat and card
        for turn, seat, card in np.ndindex(self._plays.shape):
            self._plays[turn, seat, card] = self.model.new_bool_var(f"play {turn + 1} {seat} {DECK[card]}")
        self._in_trick = self.booleans(wish.tricks, 52)
        self._wins_jack = self.booleans(wish.tricks, 4)
        for card in _CARDS:
            self.model.add(sum(self._in_trick[:, card]) == int(has_bit(wish.deck, card)))
        for turn in range(wish.tricks):
            self._link(turn)
            self._add_winner(turn)
            self._add_jack(turn)
        self.model.add(self.dealer_wins_jack == sum(self._wins_jack[:, wish.request.dealer]))
        self._add_constraints()
        self._close_whole_hands()

    def _link(self, turn: int) -> None:
        plays = self._plays[turn]
        for seat, suit in product(SEATS, SUIT_NUMBERS):
            self.model.add_exactly_one([~self.suits[turn, seat, suit], *plays[seat, suit::4]])
        for card in _CARDS:
            self.model.add_exactly_one([~self._in_trick[turn, card], *plays[:, card]])

    def _add_winner(self, turn: int) -> None:
        """The winner is the strongest: in a winning suit, then by rank, and then by playing later."""
        model, strengths = self.model, []
        for seat in SEATS:
            rank = sum(rank_of(card) * self._plays[turn, seat, card] for card in _CARDS)
            place = sum((seat - leader) % 4 * self.leads[turn, leader] for leader in SEATS)
            strengths.append(model.new_int_var(0, 127, ""))
            model.add(strengths[-1] == 64 * self.contends[turn, seat] + 4 * rank + place)
        for winner, other in permutations(SEATS, 2):
            model.add(strengths[winner] > strengths[other]).only_enforce_if(self.leads[turn + 1, winner])

    def _add_jack(self, turn: int) -> None:
        self.model.add(sum(self._wins_jack[turn]) == self._in_trick[turn, CARD_INDEX["J" + self.wish.suit]])
        for seat in SEATS:
            self.model.add_implication(self._wins_jack[turn, seat], self.leads[turn + 1, seat])

    def _add_constraints(self) -> None:
        """From the constraints themselves, not from the domains that the other methods use."""
        model = self.model
        for constraint in self.wish.constraints:
            cards = [CARD_INDEX[card] for card in constraint.cards]
            turns = [number - 1 for number in constraint.tricks]
            if constraint.option == "with":
                for turn, card in product(range(self.wish.tricks), cards[1:]):
                    model.add(self._in_trick[turn, card] == self._in_trick[turn, cards[0]])
            elif constraint.option == "holds":
                for card in cards:
                    model.add_exactly_one(self._plays[:, constraint.seat, card].tolist())
            elif constraint.option == "at":
                model.add_bool_and([self._in_trick[turns[0], card] for card in cards])
            elif constraint.option == "play":
                for leader, (place, card) in product(SEATS, enumerate(cards)):
                    model.add_implication(
                        self.leads[turns[0], leader], self._plays[turns[0], (leader + place) % 4, card]
                    )

    def _close_whole_hands(self) -> None:
        """A seat whose whole hand is given plays no other. That follows by counting, at which CP-SAT is very slow."""
        for seat, held in enumerate(self.wish.domains.held.tolist()):
            if held.bit_count() >= self.wish.tricks:
                others = [card for card in _CARDS if not has_bit(held, card)]
                self.model.add_bool_and([~plays for plays in self._plays[:, seat, others].ravel()])


class GameModel(CardModel):
    """Tricks are chosen by pattern and shape.

    A condition may tell some of those apart; they are barred as they appear.
    """

    def __init__(self, wish: Wish) -> None:
        super().__init__(wish)
        self._scored, counts = scorings_of(wish)
        options = _options_by_shape(self._scored)
        scorings = [scoring for _, scoring, _ in options]
        chosen = [self._choose_option(turn, options) for turn in range(wish.tricks)]
        by_turn = {
            tally: [cp_model.LinearExpr.weighted_sum(each, by_scoring[scorings].tolist()) for each in chosen]
            for tally, by_scoring in counts.items()
        }
        for tally, values in by_turn.items():
            self.model.add(self.tallies[tally] == sum(values))
        if t.SIDE_POINTS in self.tallies:
            self._add_running_scores(by_turn[t.REDUCED])

    def _shapes(self, turn: int) -> dict[ShapeName, Any]:
        model = self.model
        shapes: dict[ShapeName, Any] = {name: model.new_bool_var("") for name in ("plain", "flush")}
        shapes |= {rank: model.new_bool_var("") for rank in range(13)}
        model.add_exactly_one(shapes.values())
        threes = self.booleans(4)
        fours = self.booleans(4)
        for suit in SUIT_NUMBERS:
            count = sum(self.suits[turn, :, suit])
            model.add(count >= 3 * threes[suit] + 4 * fours[suit])
            model.add(count <= 2 + threes[suit] + 2 * fours[suit])
            for card in _CARDS:
                if suit_of(card) != suit:
                    model.add_bool_or([~threes[suit], ~self._in_trick[turn, card], shapes[rank_of(card)]])
        model.add(shapes["flush"] == sum(fours))
        model.add_exactly_one([shapes["plain"], *threes, *fours])
        return shapes

    def _choose_option(self, turn: int, options: list[tuple[Array, int, set[ShapeName]]]) -> list[Any]:
        model = self.model
        shapes = self._shapes(turn)
        chosen = self.booleans(len(options))
        model.add_exactly_one(chosen.tolist())
        for is_chosen, (_, _, allowed) in zip(chosen, options, strict=True):
            model.add_bool_or([~is_chosen, *(shapes[shape] for shape in sorted(allowed, key=str))])
        needs = np.array([need for need, _, _ in options]).reshape(-1, 13)
        for rank in range(13):
            (holding,) = needs[:, rank].nonzero()
            needed = cp_model.LinearExpr.weighted_sum(chosen[holding].tolist(), needs[holding, rank].tolist())
            model.add(needed == sum(self._in_trick[turn, 4 * rank : 4 * rank + 4]))
        return list(chosen.tolist())

    def _add_running_scores(self, combination_points: list[Any]) -> None:
        model, wish, rules = self.model, self.wish, self.wish.rules
        _, most = t.limits_of(t.TOTAL, wish.tricks, rules)
        scores: list[Any] = [0, 0]
        is_short = self.booleans(wish.tricks)  # of the target, after each turn
        for turn, points in enumerate(combination_points):
            jack = cp_model.LinearExpr.weighted_sum(self._wins_jack[turn].tolist(), wish.jack_points)
            after = [model.new_int_var(0, most, "") for _ in scores]
            model.add(
                sum(after) == sum(scores) + points + jack + rules[TRICK] + rules[LAST] * (turn + 1 == wish.tricks)
            )
            for seat in SEATS:
                model.add(after[1 - seat % 2] == scores[1 - seat % 2]).only_enforce_if(self.leads[turn + 1, seat])
            scores, higher = after, self._greatest(after)
            model.add(higher < rules.target).only_enforce_if(is_short[turn])
            model.add(higher >= rules.target).only_enforce_if(~is_short[turn])
        for side, score in enumerate(scores):
            model.add(self.tallies[t.SIDE_POINTS + side] == score)
        if t.TO_TARGET in self.tallies:
            model.add(self.tallies[t.TO_TARGET] == 1 + sum(is_short))

    def _bar_tricks(self, tricks: Array) -> None:
        for cards, in_trick in product(tricks.tolist(), self._in_trick):
            self.model.add_bool_or([~in_trick[card] for card in cards])

    def bar_every_other_trick(self) -> None:
        """Bar now all that `next_game` would bar as they appeared, so that another solver can use the model."""
        if self.wish.request.where is None:
            return
        every, ranks = every_trick(self.wish.rules), patterns(self.wish.rules).ranks
        shapes = suit_shapes()[every.suiting]
        is_of_an_odd_card = (shapes != PLAIN_SHAPE) & (shapes != FLUSH_SHAPE)
        names = np.where(is_of_an_odd_card, 8 + ranks[every.pattern, (shapes - 1) % 4], shapes)
        groups = 32 * every.pattern + names
        looks_allowed = np.isin(groups, groups[self.wish.allowed])
        looks_allowed[self.wish.allowed] = False
        self._bar_tricks(every.cards[looks_allowed])

    def bar_game(self, cards: Array, leaders: Array) -> None:
        seats = (leaders[:, None] + np.arange(4)) % 4
        self.model.add_bool_or([~plays for plays in self._plays[np.arange(len(cards))[:, None], seats, cards].ravel()])

    def next_game(self, budget: Budget, seed: int, **parameters: Any) -> tuple[Array, Array] | None:
        """Return a game that is not barred, as its cards in playing order and its leaders; or None if there is none."""
        every = every_trick(self.wish.rules)
        while solver := solved(self.model, budget, random_seed=1 + seed % 2**30, **self.parameters | parameters):
            by_seat = np.vectorize(solver.value)(self._plays).argmax(axis=2)
            leaders = np.vectorize(solver.value)(self.leads[:-1]).argmax(axis=1)
            if (is_allowed := np.isin(every.places_of(by_seat), self.wish.allowed)).all():
                return np.array(
                    [np.roll(cards, -leader) for cards, leader in zip(by_seat, leaders, strict=True)]
                ), leaders
            self._bar_tricks(by_seat[~is_allowed])
        return None
