"""The two smallest CP-SAT models of a request. Each forgets most of the game, so it can only refute or bound."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from havilering.base.splitmix import SplitMix64, derive
from havilering.catalogue.tables import Patterns, every_trick, patterns_among
from havilering.compiled.cards import in_suit
from havilering.jit import Array
from havilering.rules.cards import RANKS, SEATS
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, TRICK, categories_of
from havilering.search.constrained import tallies as t
from havilering.search.constrained.plan import Wish
from havilering.search.partitions.models import KindModel, kinds_of

_EXTRAS = (JACK, DEALERS_JACK, LAST, TRICK)  # the categories that are not combinations


def named_combinations(wish: Wish) -> dict[int, str]:
    """Return the combinations whose number is named, by their tallies."""
    named = {tally: categories_of(wish.rules)[tally - t.TIMES] for tally in sorted(wish.tallies) if tally >= t.TIMES}
    return {tally: category for tally, category in named.items() if category not in _EXTRAS and wish.rules[category]}


class Scorings(NamedTuple):
    """The allowed tricks, told apart only by what the wish can see of their scores."""

    patterns: Patterns  # with the number of a scoring in place of the points
    counts: dict[int, Array]  # by tally, and then by scoring


def scorings_of(wish: Wish) -> Scorings:
    every, named = every_trick(wish.rules), named_combinations(wish)
    room = min(wish.range_of(t.REDUCED).high, wish.target - min(wish.jack_costs))
    allowed = wish.allowed[every.points[wish.allowed] <= room]
    by_kind = [
        [sum(wish.rules[name] for name in listed if name), *map(listed.count, named.values())]
        for listed in every.category_lists
    ]
    scorings, numbers = np.unique(by_kind, axis=0, return_inverse=True)
    patterns = patterns_among(allowed, numbers.ravel()[every.kinds[allowed]], wish.rules)
    return Scorings(patterns, dict(zip([t.REDUCED, *named], scorings.T, strict=True)))


class FigureModel:
    """The tallies, with their plain arithmetic and a table of suit lengths. The other models tie them to a game."""

    reason = "no scores, tricks won or suit lengths can add up so"
    parameters: ClassVar[dict[str, Any]] = {}

    def __init__(self, wish: Wish) -> None:
        self.model = cp_model.CpModel()
        self.wish = wish
        self.tallies: dict[int, Any] = {}
        self._add_points()
        if any(t.WON <= tally < t.LENGTH for tally in wish.tallies):
            self.model.add(sum(self._new(t.WON + seat) for seat in SEATS) == wish.tricks)
        if t.TRUMPED in wish.tallies:
            self._new(t.TRUMPED)
        if any(map(t.is_about_hands, wish.tallies)):
            self._add_lengths()
        for each in wish.ranges:
            self.model.add_linear_constraint(self.value_of(each.terms), each.low, each.high)

    def value_of(self, terms: t.Terms) -> Any:
        return sum(sign * self.tallies[tally] for tally, sign in terms)

    def _new(self, tally: int) -> Any:
        self.tallies[tally] = self.model.new_int_var(*t.limits_of(tally, self.wish.tricks, self.wish.rules), "")
        return self.tallies[tally]

    def _add_points(self) -> None:
        model, wish, rules = self.model, self.wish, self.wish.rules
        has_jack = "J" in wish.request.ranks
        self.dealer_wins_jack = model.new_bool_var("")
        if wish.request.jack != "any" or not has_jack:
            model.add(self.dealer_wins_jack == (wish.request.jack == "dealer" and has_jack))
        extras: dict[str, Any] = {
            JACK: has_jack - self.dealer_wins_jack,
            DEALERS_JACK: self.dealer_wins_jack,
            LAST: 1,
            TRICK: wish.tricks,
        }
        self.jack_points = rules[JACK] * extras[JACK] + rules[DEALERS_JACK] * extras[DEALERS_JACK]
        model.add(self._new(t.TOTAL) == self._new(t.REDUCED) + self.jack_points + wish.certain_points)
        for tally in sorted(wish.tallies):
            if tally >= t.TIMES:
                category, times = categories_of(rules)[tally - t.TIMES], self._new(tally)
                if category in extras or not rules[category]:
                    model.add(times == (extras[category] if rules[category] else 0))
        named = named_combinations(wish)
        model.add(sum(rules[name] * self.tallies[tally] for tally, name in named.items()) <= self.tallies[t.REDUCED])
        if wish.tallies & {t.SIDE_POINTS, t.SIDE_POINTS + 1, t.TO_TARGET}:
            sides = [self._new(t.SIDE_POINTS + side) for side in range(2)]
            model.add(sum(sides) == self.tallies[t.TOTAL])
            model.add(sides[wish.request.dealer % 2] >= rules[DEALERS_JACK] * self.dealer_wins_jack)
            if t.TO_TARGET in wish.tallies:
                self._new(t.TO_TARGET)
                model.add(self._greatest(sides) >= rules.target)

    def _greatest(self, values: list[Any]) -> Any:
        greatest = self.model.new_int_var(0, t.limits_of(t.TOTAL, self.wish.tricks, self.wish.rules)[1] + 13, "")
        self.model.add_max_equality(greatest, values)
        return greatest

    def _add_lengths(self) -> None:
        model, wish = self.model, self.wish
        lengths = [[self._new(t.LENGTH + 4 * seat + suit) for suit in range(4)] for seat in SEATS]
        for line in (*lengths, *zip(*lengths, strict=True)):
            model.add(sum(line) == wish.tricks)
        is_void = []
        for seat, held in enumerate(wish.domains.held.tolist()):
            for suit, length in enumerate(lengths[seat]):
                model.add(length >= in_suit(held, suit).bit_count())
                is_void.append(model.new_bool_var(""))
                model.add(length == 0).only_enforce_if(is_void[-1])
                model.add(length > 0).only_enforce_if(~is_void[-1])
            if t.SHAPE + 4 * seat in wish.tallies:
                self._add_shape(seat, lengths[seat].copy())
        model.add(self._new(t.VOIDS) == sum(is_void))
        model.add_max_equality(self._new(t.LONGEST), [length for hand in lengths for length in hand])

    def _add_shape(self, seat: int, lengths: list[Any]) -> None:
        """Sort the lengths with a network of five comparisons."""
        for high, low in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):
            greater = self._greatest([lengths[high], lengths[low]])
            lengths[high], lengths[low] = greater, lengths[high] + lengths[low] - greater
        for place, length in enumerate(lengths):
            self.model.add(self._new(t.SHAPE + 4 * seat + place) == length)


class RankModel(FigureModel):
    """How many tricks have each pattern and scoring. It forgets who plays them, and nearly all about their suits."""

    reason = "however they are played, the ranks cannot be split into such tricks"
    parameters: ClassVar[dict[str, Any]] = {
        "linearization_level": 2,
        "add_lp_constraints_lazily": False,  # The model has few rows, and its bound needs them all at once.
        "cp_model_presolve": False,
        "cp_model_probing_level": 0,
        "symmetry_level": 0,
    }

    def __init__(self, wish: Wish, seed: int = 0) -> None:
        super().__init__(wish)
        self.patterns, counts = scorings_of(wish)
        kinds = kinds_of(self.patterns)
        if seed:
            SplitMix64(derive("total", seed)).shuffle(kinds)
        cards_of_rank = np.array([4 * (rank in wish.request.ranks) for rank in RANKS])
        self.outlines = KindModel(self.patterns, kinds, cards_of_rank, self.model)
        if wish.rules["Flush"] > STANDARD["Flush"] or wish.request.where is not None or len(counts) > 1:
            self.outlines.share_out_flushes(self.patterns)
        pattern, scoring = np.array(kinds, np.int64).reshape(-1, 2).T
        for tally, by_scoring in counts.items():
            self.model.add(self.outlines.sum_of(by_scoring[scoring]) == self.tallies[tally])
        if t.TO_TARGET in wish.tallies:
            has_a_jack = (self.patterns.ranks[pattern] == RANKS.index("J")).any(axis=1)
            self._add_early_tricks(counts[t.REDUCED][scoring], has_a_jack)

    def _add_early_tricks(self, points: Array, has_a_jack: Array) -> None:
        """Some `tricks_to_target` of the tricks must reach the target, if need be with Jack Havel and Last."""
        model, wish, rules = self.model, self.wish, self.wish.rules
        early = {}
        for value, with_jack in sorted(set(zip(points.tolist(), has_a_jack.tolist(), strict=True))):
            early[value, with_jack] = model.new_int_var(0, wish.tricks, "")
            are_alike = (points == value) & (has_a_jack == with_jack)
            model.add(early[value, with_jack] <= self.outlines.sum_of(are_alike.astype(int)))
        counts_jack, counts_last = model.new_bool_var(""), model.new_bool_var("")
        model.add(sum(early.values()) == self.tallies[t.TO_TARGET])
        model.add(counts_jack <= sum(times for (_, with_jack), times in early.items() if with_jack))
        model.add(self.tallies[t.TO_TARGET] == wish.tricks).only_enforce_if(counts_last)
        scored = sum((value + rules[TRICK]) * times for (value, _), times in early.items())
        model.add(scored + max(wish.jack_points) * counts_jack + rules[LAST] * counts_last >= rules.target)
