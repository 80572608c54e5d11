"""From the findings of each set of rules to its row."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from havilering.batch.bot_jobs import Seating
from havilering.bots.learning.trained import shipped
from havilering.bots.levels import BuiltIn
from havilering.bots.players import BotLike, Player, erring, parse_player
from havilering.bots.suited import suited
from havilering.measuring.findings import Findings, Training
from havilering.measuring.table import MEASURES, keys_for
from havilering.measuring.verdicts import LENGTH, headline_keys
from havilering.results.balances import NO_CHANGE, Balance
from havilering.results.measures import TAIL, Measure, rounded
from havilering.rules.house import TRICK, Rules, categories_of
from havilering.studies.series import both_sides


class Entry(NamedTuple):
    """A set of rules, and who plays it."""

    name: str
    rules: Rules
    bot: Player
    weaker: Player

    @property
    def seatings(self) -> list[Seating]:
        return [Seating(self.bot, self.bot, self.rules), *both_sides(self.bot, self.weaker, self.rules)]

    @property
    def training(self) -> Training | None:
        """The bot's, if it had to learn other trumps or another pack."""
        trained = self.bot.trained if isinstance(self.bot, BuiltIn) else None
        if trained is None or shipped().suits(self.rules) or not trained.suits(self.rules):
            return None
        return Training(trained.games, trained.digest)


def parse_weaker(weaker: BotLike) -> Player | None:
    """None for `erring`, which stands for whichever bot is measured, with some of its cards at random."""
    return None if weaker == "erring" else parse_player(weaker)


def entry_for(name: str, rules: Rules, bot: Player, weaker: Player | None, workers: int | None = None) -> Entry:
    ready = suited(bot, rules, workers)
    return Entry(name, rules, ready, erring(ready) if weaker is None else suited(weaker, rules, workers))


def shared_categories(rule_sets: Sequence[Rules]) -> list[str]:
    """The same for every row, so that the rows make a table."""
    names = dict.fromkeys(category for rules in rule_sets for category in categories_of(rules))
    return [name for name in names if name != TRICK or any(rules[TRICK] for rules in rule_sets)]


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
    variants: int,
    noise: Mapping[str, Measure] | None = None,
) -> Balance:
    """`variants` is how many sets of rules are judged beside the usual ones."""

    def change(key: str, tail: float = TAIL) -> Measure:
        return _widened(own.change(key, usual, tail), (noise or {}).get(key, NO_CHANGE))

    measures = {key: own.measure(key) for key in keys_for(categories)}
    changes = {key: change(key) for key in measures}

    def by_category(table: str, values: Mapping[str, Measure]) -> dict[str, Measure]:
        return {category: values[f"{table}.{category}"] for category in categories}

    return Balance(
        entry.name,
        entry.rules,
        own.deals,
        entry.bot.name,
        entry.weaker.name,
        measures={key: measures[key] for key in MEASURES},
        headlines=headline_keys(change, usual.measure(LENGTH).mean, variants),
        change={key: changes[key] for key in MEASURES},
        shares=by_category("shares", measures),
        share_changes=by_category("shares", changes),
        frequencies=by_category("frequencies", measures),
        frequency_changes=by_category("frequencies", changes),
        histograms=own.tally.histograms(),
        course=own.course(),
        pointless_game=pointless_game,
        training_games=own.training.games if own.training else None,
        retraining={key: noise[key] for key in MEASURES} if noise else {},
        even_target=entry.rules.target if own is usual else own.even_target(usual),
    )
