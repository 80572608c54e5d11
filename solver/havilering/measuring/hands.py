"""The games of one set of rules, cut down to what the measures need, and the figures of each deal.

On each deal there are three games: the bot in every seat, and then against the weaker bot from each side. A trick is
kept as its label, which says what it made and not what that is worth. So the same games can be scored under other
points.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.labels import without_extras
from havilering.checking.tables import category_counts
from havilering.errors import UsageError
from havilering.jit import Array
from havilering.measuring.match_courses import Courses, leads_by_stage, match_courses
from havilering.rules.house import TRICK, Rules, categories_of, counting_rules

ALONE, AS_EVEN_SIDE, AS_ODD_SIDE = range(3)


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


class NothingScoresError(UsageError):
    pass


class Scored:
    """Hands under some points: what the measures' figures are made from. Each part is made when it is asked for."""

    def __init__(self, hands: Hands, rules: Rules, name: str) -> None:
        self.hands, self.rules, self._name = hands, rules, name
        self._categories = categories_of(rules)
        self._counts = category_counts(counting_rules(rules))
        self._worth = (self._counts @ np.array([rules[category] for category in self._categories])).astype(np.int16)

    @functools.cached_property
    def points(self) -> Array:
        """By deal and trick, with the bot in every seat."""
        return np.asarray(self._worth.take(self.hands.labels[ALONE]))

    @functools.cached_property
    def totals(self) -> Array:
        return np.asarray(self.points.sum(axis=1))

    @functools.cached_property
    def edges(self) -> Array:
        """The lead of the dealer's side."""
        return np.asarray(2 * (self.points * self.hands.for_dealer[ALONE]).sum(axis=1) - self.totals)

    @property
    def margins(self) -> Array:
        """The lead of seats 0 and 2."""
        return np.asarray(self.edges * (1 - 2 * self.hands.dealing_side))

    @property
    def is_blank(self) -> Array:
        """By deal and trick: whether it makes no combination."""
        by_label = self._worth[without_extras(np.arange(len(self._worth), dtype=np.int16))] == self.rules[TRICK]
        return np.asarray(by_label.take(self.hands.labels[ALONE]))

    def worth_of(self, category: str) -> int:
        return self.rules[category] if category in self._categories else 0

    def times_scored(self, category: str) -> Array:
        """By deal and trick."""
        if not self.worth_of(category):
            return np.zeros(self.points.shape, np.int8)
        return np.asarray(self._counts[:, self._categories.index(category)].take(self.hands.labels[ALONE]))

    @functools.cached_property
    def _against_weaker(self) -> tuple[Array, Array]:
        """By game, deal and trick: the points of the bot, and those of the weaker one."""
        points = self._worth.take(self.hands.labels[AS_EVEN_SIDE:])
        bot_deals = self.hands.dealing_side == np.array([[0], [1]])
        bots = points * (self.hands.for_dealer[AS_EVEN_SIDE:] == bot_deals[..., None])
        return bots, points - bots

    @functools.cached_property
    def leads(self) -> Array:
        """By game and deal: the bot's lead over the weaker one."""
        bots, weakers = self._against_weaker
        return np.asarray((bots - weakers).sum(axis=2))

    @property
    def points_by_side(self) -> Array:
        """By deal and trick: for the dealer's side, and for the other."""
        dealers = self.points * self.hands.for_dealer[ALONE]
        return np.stack([dealers, self.points - dealers], axis=-1)

    def _by_dealing_side(self) -> Array:
        points = self.points_by_side
        return np.stack([points, points[..., ::-1]])

    def require_points(self, points: Array | None = None) -> None:
        if not (self.points if points is None else points).any():
            raise NothingScoresError(f"{self._name}: no hand scored a point, so no match would end")

    def _courses(self, by_dealing_side: Array, target: int) -> Courses:
        for points in by_dealing_side:
            self.require_points(points)
        return match_courses(by_dealing_side, target)

    def matches_to(self, target: int) -> Courses:
        return self._courses(self._by_dealing_side(), target)

    def leads_by_stage(self) -> Array:
        return leads_by_stage(self._by_dealing_side(), self.rules.target)

    @functools.cached_property
    def matches(self) -> Courses:
        return self.matches_to(self.rules.target)

    @functools.cached_property
    def uneven_matches(self) -> Courses:
        """The bot is side 0, and the weaker one side 1."""
        by_side, every = np.stack(self._against_weaker, axis=-1), np.arange(self.hands.deals)
        side = self.hands.dealing_side
        return self._courses(np.stack([by_side[side, every], by_side[1 - side, every]]), self.rules.target)
