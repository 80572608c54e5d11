"""Judging house rules against the standard ones, on the same deals."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.jobs import Seating
from havilering.batch.runner import Folder
from havilering.bots.levels import learner
from havilering.bots.players import BotLike, Player, parse_player
from havilering.dealing.names import StyleName
from havilering.errors import NoSolutionError, UsageError
from havilering.results.comparisons import Balance
from havilering.results.measures import Measure, measure_of, rounded
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, TRICK, Rules, categories_of
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import Limits
from havilering.runtime.threads import interruptible
from havilering.studies.balance.measures import Findings, Tally
from havilering.studies.comparing import Series, both_sides
from havilering.studies.intervals import difference_of

_POINTLESS_LIMITS = Limits(nodes=5_000_000)


class _Entry(NamedTuple):
    name: str
    rules: Rules
    bot: Player


def _named(variants: Iterable[RulesLike]) -> list[tuple[str, Rules]]:
    """A file goes by its name, or by its path where two have the same."""
    given = list(variants)
    paths = [Path(each) if isinstance(each, str | os.PathLike) else None for each in given]
    stems = Counter(["standard", *(path.stem for path in paths if path)])
    names = [
        f"variant {number}" if path is None else path.stem if stems[path.stem] == 1 else str(path)
        for number, path in enumerate(paths, 1)
    ]
    return list(zip(names, map(as_rules, given), strict=True))


def has_a_pointless_game(rules: Rules, season: str) -> bool | None:
    """None if a short search can neither find one nor rule one out."""
    from havilering.search.pointless import pointless_games

    setting: dict[str, Any] = {"suit": seasonal_suit(season), "limits": _POINTLESS_LIMITS, "rules": rules}
    try:
        games = interruptible(lambda: pointless_games(0, 1, seed=0, method="backtrack", uniform=False, **setting))
    except NoSolutionError:
        return False
    return True if games else None


def _taught(name: str, rules: Rules, games: int, seed: int, workers: int | None) -> _Entry:
    from havilering.bots.learning.training import Trainer

    messages.info("Training a bot for %s.", name)
    return _Entry(name, rules, learner(f"trained on {games:,} games", Trainer(rules, games, seed).run(workers)))


def _changes(own: Findings, standard: Findings) -> dict[str, Measure]:
    pairs = ((name, own.measures[name].samples - usual.samples) for name, usual in standard.measures.items())
    return {name: measure_of(differences.tolist()) for name, differences in pairs}


def _share_changes(own: Findings, standard: Findings) -> dict[str, Measure]:
    return {
        name: difference_of(own.shares[name].measure, usual.measure, own.shares[name].samples, usual.samples)
        for name, usual in standard.shares.items()
    }


def _widened(changes: dict[str, Measure], noise: Mapping[str, Measure]) -> dict[str, Measure]:
    """By how far two trainings differ, so that this is not taken for a change."""
    return changes | {
        name: rounded(mean, low - abs(noise[name].mean), high + abs(noise[name].mean))
        for name, (mean, low, high) in changes.items()
        if name in noise and (low, high) != (0, 0)
    }


def _categories(entries: Sequence[_Entry]) -> list[str]:
    """The same for every row, so that the rows make a table."""
    names = dict.fromkeys(category for entry in entries for category in categories_of(entry.rules))
    return [name for name in names if name != TRICK or any(entry.rules[TRICK] for entry in entries)]


def balance(
    variants: RulesLike | Iterable[RulesLike] = (),
    n: int = 2000,
    *,
    seed: int = 1,
    bots: BotLike = "standard",
    weaker: BotLike = "easy",
    style: StyleName = "random",
    season: str = "D",
    workers: int | None = None,
    scheduler: str | None = None,
    store: Folder | None = None,
    train: int | None = None,
) -> list[Balance]:
    """How the standard rules play, and then each variant, with one bot in every seat on the same `n` deals.

    With `train`, each set of rules is played by a bot that has learnt it from so many games.
    """
    series = Series(n, seed, style, season, workers, store, scheduler)
    listed = [variants] if isinstance(variants, Rules | str | os.PathLike | Mapping | None) else variants
    named = [("standard", STANDARD), *_named(listed)]
    bot, other = parse_player(bots), parse_player(weaker)
    if train is not None and bot.name != "standard":
        raise UsageError(f"give {wording().name('bots')} or {wording().name('train')}, not both")
    pointless = [has_a_pointless_game(rules, season) for _, rules in named]
    if train is None:
        entries = [_Entry(name, rules, bot) for name, rules in named]
    else:
        entries = [_taught(name, rules, train, seed, workers) for name, rules in named]
        entries.append(_taught("standard again", STANDARD, train, seed + 1, workers))
    categories = _categories(entries)
    tallies = [Tally(entry.name, entry.rules, categories, n) for entry in entries]

    def take(games: Sequence[Game]) -> None:
        for index, tally in enumerate(tallies):
            tally.add(games[3 * index : 3 * index + 3])

    def conclude(deals: int) -> list[Balance]:
        found = [tally.findings(deals) for tally in tallies]
        noise = {} if train is None else _changes(found[-1], found[0])
        share_noise = {} if train is None else _share_changes(found[-1], found[0])
        return [
            Balance(
                entry.name,
                entry.rules,
                deals,
                entry.bot.name,
                other.name,
                **{name: measured.measure for name, measured in own.measures.items()},
                shares={name: measured.measure for name, measured in own.shares.items()},
                change=_widened(_changes(own, found[0]), noise),
                share_changes=_widened(_share_changes(own, found[0]), share_noise),
                histograms=own.histograms,
                course=own.course,
                pointless_game=exists,
                retraining=noise,
            )
            for entry, own, exists in zip(entries, found, pointless, strict=False)
        ]

    seatings = [[Seating(own, own, rules), *both_sides(own, other, rules)] for _, rules, own in entries]
    return series.play(list(chain(*seatings)), take, conclude)
