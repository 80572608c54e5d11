"""The games of one set of rules, cut down to what the measures need, and the figures of each deal.

On each deal there are three games: the bot in every seat, and then against the weaker bot from each side. A trick is
kept as its label, which says what it made and not what that is worth. So the same games can be scored under other
points.
"""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.labels import without_extras
from havilering.checking.tables import category_counts
from havilering.errors import UsageError
from havilering.jit import Array
from havilering.rules.house import TRICK, Rules, categories_of, counting_rules
from havilering.studies.balance.match_courses import Courses, leads_by_stage, match_courses

ALONE, AS_EVEN_SIDE, AS_ODD_SIDE = range(3)
_MARGIN_BINS = 20  # for each whole target


class Hands(NamedTuple):
    labels: Array  # by game, deal and trick
    for_dealer: Array  # the same: whether the dealer's side won it
    dealing_side: Array  # by deal
    choices: Array  # by deal: the mean number of legal cards at a turn

    @property
    def deals(self) -> int:
        return len(self.choices)

    def part(self, deals: slice) -> "Hands":
        return Hands(self.labels[:, deals], self.for_dealer[:, deals], self.dealing_side[deals], self.choices[deals])


def joined_hands(parts: Sequence[Hands]) -> Hands:
    labels, for_dealer, dealing_side, choices = zip(*parts, strict=True)
    return Hands(
        np.concatenate(labels, 1), np.concatenate(for_dealer, 1), np.concatenate(dealing_side), np.concatenate(choices)
    )


def _mean_choices(games: GameBatch) -> Array:
    """A seat's four suit lengths are packed in one number, four bits each, and summed back from the last trick."""
    tricks = games.cards.shape[1]
    shifts = (4 * (games.cards & 3)).astype(np.uint16)
    places_by_seat = (np.arange(4, dtype=np.int8) - games.leaders[..., None]) & 3
    played = np.uint16(1) << np.take_along_axis(shifts, places_by_seat, axis=2)
    held = played[:, ::-1].cumsum(axis=1, dtype=np.uint16)[:, ::-1]
    in_led_suit = (held >> shifts[..., :1]) & 15
    left = np.arange(tricks, 0, -1, dtype=np.uint16)[:, None]
    legal = np.where((in_led_suit == 0) | (places_by_seat == 0), left, in_led_suit)
    return np.asarray(legal.sum(axis=(1, 2)) / (4 * tricks))


def hands_of(games: Sequence[GameBatch]) -> Hands:
    dealers = games[ALONE].dealers
    labels = np.stack([batch.labels for batch in games])
    for_dealer = np.stack([(batch.winners ^ dealers[:, None]) & 1 == 0 for batch in games])
    return Hands(labels, for_dealer, (dealers % 2).astype(np.int8), _mean_choices(games[ALONE]))


def _wins(margins: Array) -> Array:
    return np.asarray((1 + np.sign(margins)) / 2)


class Scored:
    """Hands under some points. Each figure is by deal, and is worked out only if it is asked for."""

    def __init__(self, hands: Hands, rules: Rules, name: str) -> None:
        self.hands, self.rules, self._name = hands, rules, name
        self._categories = categories_of(rules)
        self._counts = category_counts(counting_rules(rules))
        self._worth = (self._counts @ np.array([rules[category] for category in self._categories])).astype(np.int16)

    def _require_points(self, points: Array) -> Array:
        if not points.any():
            raise UsageError(f"{self._name}: no hand scored a point, so no match would end")
        return points

    @functools.cached_property
    def _points(self) -> Array:
        """By deal and trick, with the bot in every seat."""
        return self._require_points(self._worth.take(self.hands.labels[ALONE]))

    @functools.cached_property
    def _totals(self) -> Array:
        return np.asarray(self._points.sum(axis=1))

    @functools.cached_property
    def _edges(self) -> Array:
        return np.asarray(2 * (self._points * self.hands.for_dealer[ALONE]).sum(axis=1) - self._totals)

    @functools.cached_property
    def _against_weaker(self) -> tuple[Array, Array]:
        """By game, deal and trick: the points of the bot, and those of the weaker one."""
        points = self._require_points(self._worth.take(self.hands.labels[AS_EVEN_SIDE:]))
        bot_deals = self.hands.dealing_side == np.array([[0], [1]])
        bots = points * (self.hands.for_dealer[AS_EVEN_SIDE:] == bot_deals[..., None])
        return bots, points - bots

    @functools.cached_property
    def _leads(self) -> Array:
        bots, weakers = self._against_weaker
        return np.asarray((bots - weakers).sum(axis=2))

    def _by_dealing_side(self) -> Array:
        dealers = self._points * self.hands.for_dealer[ALONE]
        others = self._points - dealers
        return np.stack([np.stack([dealers, others]), np.stack([others, dealers])], axis=-1)

    def matches_to(self, target: int) -> Courses:
        return match_courses(self._by_dealing_side(), target)

    def leads_by_stage(self) -> Array:
        return leads_by_stage(self._by_dealing_side(), self.rules.target)

    @functools.cached_property
    def matches(self) -> Courses:
        return self.matches_to(self.rules.target)

    @functools.cached_property
    def _uneven_matches(self) -> Courses:
        by_side, every = np.stack(self._against_weaker, axis=-1), np.arange(self.hands.deals)
        side = self.hands.dealing_side
        return match_courses(np.stack([by_side[side, every], by_side[1 - side, every]]), self.rules.target)

    def _of_category(self, table: str, category: str) -> Array:
        if category not in self._categories or not self.rules[category]:
            return np.zeros(self.hands.deals)
        counts = self._counts[:, self._categories.index(category)]
        by_label = counts.astype(np.int16) * self.rules[category] if table == "shares" else counts > 0
        return np.asarray(by_label.take(self.hands.labels[ALONE]).sum(axis=1))

    def figure(self, key: str) -> Array:
        table, _, category = key.partition(".")
        if category:
            return self._of_category(table, category)
        return np.asarray(_FIGURES[key](self))

    def histograms(self) -> dict[str, Counter[int]]:
        counted = {
            "total": self._totals,
            "dealer_edge": self._edges,
            "match_hands": self.matches.hands[0],
            "match_margin": (self.matches.margins[0] * _MARGIN_BINS).astype(np.int64) * (100 // _MARGIN_BINS),
        }
        return {name: Counter(values.tolist()) for name, values in counted.items()}


def _blank_tricks(scored: Scored) -> Array:
    is_blank = scored._worth[without_extras(np.arange(len(scored._worth), dtype=np.int16))] == scored.rules[TRICK]
    return np.asarray(is_blank.take(scored.hands.labels[ALONE]).mean(axis=1))


_FIGURES: dict[str, Callable[[Scored], Array]] = {
    "deals": lambda scored: np.ones(scored.hands.deals),
    "total": lambda scored: scored._totals,
    "dealer_edge": lambda scored: scored._edges,
    "dealer_wins": lambda scored: _wins(scored._edges),
    "margin": lambda scored: scored._edges * (1 - 2 * scored.hands.dealing_side),
    "squared_margin": lambda scored: scored._edges.astype(np.float64) ** 2,
    "blank_tricks": _blank_tricks,
    "scoreless_tricks": lambda scored: (scored._points == 0).mean(axis=1),
    "choices": lambda scored: scored.hands.choices,
    "skill": lambda scored: scored._leads.mean(axis=0),
    "skill_hands": lambda scored: _wins(scored._leads).mean(axis=0),
    "match_hands": lambda scored: scored.matches.hands.mean(axis=0),
    "match_margin": lambda scored: scored.matches.margins.mean(axis=0),
    "comebacks": lambda scored: scored.matches.comebacks.mean(axis=0),
    "skill_wins": lambda scored: (scored._uneven_matches.winners == 0).mean(axis=0),
    "uneven_match_hands": lambda scored: scored._uneven_matches.hands.mean(axis=0),
}
FIGURE_KEYS = tuple(_FIGURES)
