"""From the findings of each set of rules to its row."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from havilering.base.wording import wording
from havilering.batch.bot_jobs import Seating
from havilering.bots.levels import BuiltIn, erring
from havilering.bots.players import BotLike, Player, parse_player
from havilering.errors import NoSolutionError, UsageError
from havilering.results.balances import BY_CATEGORY, MEASURES, NO_CHANGE, Balance
from havilering.results.measures import Measure, rounded
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import TRICK, Rules, categories_of, in_lowest_terms, with_points
from havilering.runtime.limits import Limits
from havilering.runtime.threads import interruptible
from havilering.studies.balance.measures import Findings
from havilering.studies.series import both_sides

POINTLESS_LIMITS = Limits(nodes=5_000_000)


class Entry(NamedTuple):
    """A set of rules, and who plays it."""

    name: str
    rules: Rules
    bot: Player
    weaker: Player

    @property
    def seatings(self) -> list[Seating]:
        return [Seating(self.bot, self.bot, self.rules), *both_sides(self.bot, self.weaker, self.rules)]


def parse_weaker(weaker: BotLike) -> Player | None:
    """None for `erring`, which stands for whichever bot is measured, with some of its cards at random."""
    return None if weaker == "erring" else parse_player(weaker)


def entry_for(name: str, rules: Rules, bot: Player, weaker: Player | None) -> Entry:
    if weaker is not None:
        return Entry(name, rules, bot, weaker)
    if not isinstance(bot, BuiltIn):
        raise UsageError(
            f"only a built-in or trained bot can be made to err; give {wording().name('weaker')} another bot"
        )
    return Entry(name, rules, bot, erring(bot))


def shared_categories(rule_sets: Sequence[Rules]) -> list[str]:
    """The same for every row, so that the rows make a table."""
    names = dict.fromkeys(category for rules in rule_sets for category in categories_of(rules))
    return [name for name in names if name != TRICK or any(rules[TRICK] for rules in rule_sets)]


def keys_for(categories: Iterable[str]) -> list[str]:
    return [*MEASURES, *(f"{table}.{category}" for category in categories for table in BY_CATEGORY)]


@functools.lru_cache(maxsize=256)
def _has_a_pointless_game(rules: Rules, suit: str) -> bool | None:
    from havilering.search.pointless import pointless_games

    setting: dict[str, Any] = {"suit": suit, "limits": POINTLESS_LIMITS, "rules": rules}
    try:
        games = interruptible(lambda: pointless_games(0, 1, seed=0, method="backtrack", uniform=False, **setting))
    except NoSolutionError:
        return False
    return True if games else None


def has_a_pointless_game(rules: Rules, season: str) -> bool | None:
    """None if a short search can neither find one nor rule one out. Only whether a category scores can matter."""
    scoring = with_points(rules, {category: min(1, rules[category]) for category in categories_of(rules)})
    return _has_a_pointless_game(in_lowest_terms(scoring), seasonal_suit(season))


def _widened(change: Measure, noise: Measure) -> Measure:
    """By how far two trainings differ, so that this is not taken for a change."""
    mean, low, high = change
    return change if change == NO_CHANGE else rounded(mean, low - abs(noise.mean), high + abs(noise.mean))


def row_of(
    entry: Entry,
    own: Findings,
    usual: Findings,
    categories: Sequence[str],
    pointless_game: bool | None,
    noise: Mapping[str, Measure] | None = None,
) -> Balance:
    keys = keys_for(categories)
    measures = {key: own.measure(key) for key in keys}
    changes = {key: _widened(own.change(key, usual), (noise or {}).get(key, NO_CHANGE)) for key in keys}

    def by_category(table: str, values: Mapping[str, Measure]) -> dict[str, Measure]:
        return {category: values[f"{table}.{category}"] for category in categories}

    plain: dict[str, Any] = {key: measures[key] for key in MEASURES}
    return Balance(
        entry.name,
        entry.rules,
        own.deals,
        entry.bot.name,
        entry.weaker.name,
        **plain,
        change={key: changes[key] for key in MEASURES},
        shares=by_category("shares", measures),
        share_changes=by_category("shares", changes),
        frequencies=by_category("frequencies", measures),
        frequency_changes=by_category("frequencies", changes),
        histograms=own.tally.histograms(),
        course=own.course(),
        pointless_game=pointless_game,
        retraining={key: noise[key] for key in MEASURES} if noise else {},
        even_target=entry.rules.target if own is usual else own.even_target(usual),
    )
