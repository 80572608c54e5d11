"""What `balance` measures of one set of rules.

Each measure is the mean of independent *samples*, so that the samples of two rule sets can be subtracted in pairs.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from havilering.errors import UsageError
from havilering.jit import Array
from havilering.results.measures import Measure, measure_of
from havilering.rules.game import Game
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules, categories_of
from havilering.studies.balance.match_courses import Courses, match_courses
from havilering.studies.intervals import deviation_samples, proportion, ratio_samples, share_of

_MOST_BATCHES = 20
_FEWEST_IN_A_BATCH = 25
_MARGIN_BINS = 20  # for each whole target


class Measured(NamedTuple):
    measure: Measure
    samples: Array


class Findings(NamedTuple):
    measures: dict[str, Measured]
    shares: dict[str, Measured]
    histograms: dict[str, Counter[int]]
    course: tuple[tuple[float, ...], ...]


def _choices(game: Game) -> int:
    """The legal cards at every turn, added up."""
    held = [Counter(card[1] for card in hand) for hand in game.hands]
    total = 0
    for left, trick in zip(range(len(game.tricks), 0, -1), game.tricks, strict=True):
        total += left + sum(held[seat][trick.cards[0][1]] or left for seat in trick.seats[1:])
        for card, seat in zip(trick.cards, trick.seats, strict=True):
            held[seat][card[1]] -= 1
    return total


def _mean(samples: Array) -> Measured:
    return Measured(measure_of(samples.tolist()), samples)


def _within(measured: Measured, most: float) -> Measured:
    mean, low, high = measured.measure
    return measured._replace(measure=Measure(mean, max(0.0, low), min(most, high)))


def _batch_means(by_first_dealer: Array) -> Array:
    """Matches that start at neighbouring hands overlap, but long runs of them are as good as independent."""
    values = by_first_dealer.mean(axis=0)
    batches = min(_MOST_BATCHES, max(2, len(values) // _FEWEST_IN_A_BATCH))
    return np.array([batch.mean() for batch in np.array_split(values, batches)])


def _share_of_matches(outcomes: Array, courses: Courses) -> Measured:
    """The interval counts only as many matches as could be played with no hand used twice."""
    apart = max(1.0, outcomes.shape[1] / courses.hands.mean())
    return Measured(proportion(float(outcomes.mean()), apart), _batch_means(outcomes))


class Tally:
    """The games of one set of rules: on each deal, the bot in every seat, and then against the weaker on each side."""

    def __init__(self, name: str, rules: Rules, categories: Sequence[str], deals: int) -> None:
        self._name = name
        self._rules = rules
        self._categories = {category: index for index, category in enumerate(categories)}
        self._count = 0
        # By deal, seating, trick, and then the dealer's side and the other.
        self._points = np.zeros((deals, 3, len(rules.ranks), 2), np.int16)
        self._dealing_side = np.zeros(deals, np.int64)
        self._by_category = np.zeros((deals, len(categories)), np.int32)
        self._blanks = np.zeros(deals)
        self._choices = np.zeros(deals)

    def add(self, games: Sequence[Game]) -> None:
        deal = self._count
        for seating, game in enumerate(games):
            for number, trick in enumerate(game.tricks):
                self._points[deal, seating, number, ((trick.winner or 0) - game.dealer) % 2] = trick.score
        game = games[0]
        for trick in game.tricks:
            for category in trick.categories or ():
                self._by_category[deal, self._categories[category]] += self._rules[category]
            self._blanks[deal] += {JACK, DEALERS_JACK, LAST, TRICK}.issuperset(trick.categories or ())
        self._dealing_side[deal] = game.dealer % 2
        self._choices[deal] = _choices(game) / len(game.line)
        self._count += 1

    def _shares(self, totals: Array) -> dict[str, Measured]:
        shares = {}
        for category, index in self._categories.items():
            samples = ratio_samples(self._by_category[: len(totals), index], totals)
            worth = self._rules[category] if category in categories_of(self._rules) else 0
            shares[category] = Measured(share_of(samples, worth / totals.sum()), samples)
        return shares

    def findings(self, deals: int) -> Findings:
        """Of the first so many deals."""
        points, dealing_side, every = self._points[:deals], self._dealing_side[:deals], np.arange(deals)
        alone = points[:, 0]
        bot_deals, weaker_deals = points[every, 1 + dealing_side], points[every, 2 - dealing_side][..., ::-1]
        if not alone.any() or not (bot_deals.any() or weaker_deals.any()):
            raise UsageError(f"{self._name}: no hand scored a point, so no match would end")

        dealers, others = alone.sum(axis=1).T
        even = match_courses(np.stack([alone, alone[..., ::-1]]), self._rules.target)
        uneven = match_courses(np.stack([bot_deals, weaker_deals]), self._rules.target)
        bots, weakers = (bot_deals.sum(axis=1) + weaker_deals.sum(axis=1)).T
        dealer_wins = (1 + np.sign(dealers - others)) / 2
        measures = {
            "skill_wins": _share_of_matches(uneven.winners == 0, uneven),
            "dealer_wins": Measured(proportion(float(dealer_wins.mean()), deals), dealer_wins),
            "match_margin": _within(_mean(_batch_means(even.margins)), math.inf),
            "comebacks": _share_of_matches(even.comebacks, even),
            "blank_tricks": _within(_mean(self._blanks[:deals] / alone.shape[1]), 1.0),
            "choices": _mean(self._choices[:deals]),
            "match_hands": _within(_mean(_batch_means(even.hands)), math.inf),
            "total": _mean(dealers + others),
            "dealer_edge": _mean(dealers - others),
            "swing": _within(_mean(deviation_samples((dealers - others) * (1 - 2 * dealing_side))), math.inf),
            "skill": _mean((bots - weakers) / 2),
        }
        counted = {
            "total": dealers + others,
            "dealer_edge": dealers - others,
            "match_hands": even.hands[0],
            "match_margin": (even.margins[0] * _MARGIN_BINS).astype(np.int64) * (100 // _MARGIN_BINS),
        }
        histograms = {name: Counter(values.tolist()) for name, values in counted.items()}
        quartiles = np.quantile(even.leads[0], (0.25, 0.5, 0.75), axis=0).round(4)
        return Findings(measures, self._shares(dealers + others), histograms, tuple(map(tuple, quartiles.tolist())))
