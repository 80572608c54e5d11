"""A CP-SAT model of who plays which suit in each trick, and who wins it.

It forgets the ranks, so it can only refute.
"""

from itertools import product
from typing import Any, ClassVar

import numpy as np

from havilering.catalogue.tables import every_trick
from havilering.compiled.play import Trumps, trumps_for, winning_suits
from havilering.compiled.suitings import SUITS_OF_SUITING
from havilering.jit import Array, has_bit
from havilering.rules.cards import SEATS
from havilering.search.constrained import tallies as t
from havilering.search.constrained.figure_model import FigureModel, named_combinations
from havilering.search.constrained.plan import Wish
from havilering.search.shared.rank_bound import pattern_costs

SUIT_NUMBERS = range(4)


def _winning_suits_table(trumps: Trumps) -> list[list[int]]:
    """Rows of the suits present, the led suit, and the suits that contend."""
    return [
        [
            *(int(has_bit(present, suit)) for suit in SUIT_NUMBERS),
            led,
            *(int(has_bit(winning_suits(trumps, present, led), suit)) for suit in SUIT_NUMBERS),
        ]
        for present, led in product(range(16), SUIT_NUMBERS)
        if has_bit(present, led)
    ]


def _barred_suitings(wish: Wish) -> list[list[int]]:
    """Return the suits, by seat, that no allowed trick has in any order."""
    mixes = (5**SUITS_OF_SUITING).sum(axis=1)
    allowed = mixes[np.unique(every_trick(wish.rules).suiting[wish.allowed])]
    return list(SUITS_OF_SUITING[~np.isin(mixes, allowed)].tolist())


class PlayModel(FigureModel):
    reason = "whatever the ranks, the suits cannot be played so"
    parameters: ClassVar[dict[str, Any]] = {"linearization_level": 0, "symmetry_level": 0, "cp_model_probing_level": 0}

    def __init__(self, wish: Wish) -> None:
        super().__init__(wish)
        model = self.model
        self._winning_suits = _winning_suits_table(trumps_for(wish.rules.trumps, wish.suit))
        self.leads = self.booleans(wish.tricks + 1, 4)  # by turn and seat; so the next leader is this trick's winner
        self.suits = self.booleans(wish.tricks, 4, 4)  # by turn, seat and suit
        self.contends = self.booleans(wish.tricks, 4)  # by turn and seat: its card is of a suit that can win
        self._led = self.booleans(wish.tricks, 4)  # by turn and suit
        self._is_out = self.booleans(wish.tricks + 1, 4, 4)  # by turn, seat and suit: it holds none from this turn on
        model.add(self.leads[0, wish.first_leader] == 1)
        model.add_bool_and(self._is_out[-1].ravel().tolist())
        for one_of in (*self.leads, *self._led, *self.suits.reshape(-1, 4)):
            model.add_exactly_one(one_of.tolist())
        for suit in SUIT_NUMBERS:
            model.add(sum(self.suits[:, :, suit].ravel()) == wish.tricks)
        barred = _barred_suitings(wish)
        for turn in range(wish.tricks):
            self._add_following(turn)
            self._add_contenders(turn)
            for suits in barred:
                model.add_bool_or([~self.suits[turn, seat, suit] for seat, suit in enumerate(suits)])
        for constraint in (each for each in wish.constraints if each.option == "wins"):
            for number in constraint.tricks:
                model.add_bool_or([self.leads[number, seat] for seat in constraint.seats])
        self._count_play()
        self._count_flushes()

    def booleans(self, *shape: int) -> Array:
        variables = np.empty(shape, object)
        for index in np.ndindex(*shape):
            variables[index] = self.model.new_bool_var("")
        return variables

    def _add_following(self, turn: int) -> None:
        model, led = self.model, self._led[turn]
        for seat, suit in product(SEATS, SUIT_NUMBERS):
            plays_it = self.suits[turn, seat, suit]
            is_out, is_out_next = self._is_out[turn : turn + 2, seat, suit]
            model.add_bool_or([~self.leads[turn, seat], ~plays_it, led[suit]])
            model.add_bool_or([~led[suit], plays_it, is_out])
            model.add_bool_and([~plays_it, is_out_next]).only_enforce_if(is_out)
            model.add_bool_or([plays_it, ~is_out_next, is_out])

    def _add_contenders(self, turn: int) -> None:
        model = self.model
        present, can_win = self.booleans(4), self.booleans(4)
        led_suit = model.new_int_var(0, 3, "")
        model.add(led_suit == sum(suit * self._led[turn, suit] for suit in SUIT_NUMBERS))
        model.add_allowed_assignments([*present, led_suit, *can_win], self._winning_suits)
        for suit in SUIT_NUMBERS:
            model.add_max_equality(present[suit], self.suits[turn, :, suit].tolist())
        for seat in SEATS:
            model.add_implication(self.leads[turn + 1, seat], self.contends[turn, seat])
            for suit in SUIT_NUMBERS:
                model.add(self.contends[turn, seat] == can_win[suit]).only_enforce_if(self.suits[turn, seat, suit])

    def _count_play(self) -> None:
        model, tallies = self.model, self.tallies
        for seat in SEATS:
            if t.WON in tallies:
                model.add(tallies[t.WON + seat] == sum(self.leads[1:, seat]))
            for suit in SUIT_NUMBERS if t.LENGTH in tallies else ():
                model.add(tallies[t.LENGTH + 4 * seat + suit] == sum(self.suits[:, seat, suit]))
        if t.TRUMPED in tallies:
            is_trumped = self.booleans(self.wish.tricks)
            model.add(tallies[t.TRUMPED] == sum(is_trumped))
            for turn, seat, suit in product(range(self.wish.tricks), SEATS, SUIT_NUMBERS):
                wins_with_it = [self.leads[turn + 1, seat], self.suits[turn, seat, suit]]
                model.add(is_trumped[turn] != self._led[turn, suit]).only_enforce_if(wins_with_it)

    def _count_flushes(self) -> None:
        model = self.model
        is_flush = self.booleans(self.wish.tricks, 4)
        for turn, suit in product(range(self.wish.tricks), SUIT_NUMBERS):
            model.add_min_equality(is_flush[turn, suit], self.suits[turn, :, suit].tolist())
        flushes = sum(is_flush.ravel())
        model.add(int(pattern_costs(self.wish.rules).flush) * flushes <= self.tallies[t.REDUCED])
        for tally, category in named_combinations(self.wish).items():
            if category == "Flush":
                model.add(self.tallies[tally] == flushes)
