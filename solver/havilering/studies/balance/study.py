"""Judging house rules against the standard ones, on the same deals."""

import functools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.runner import Folder
from havilering.bots.learning.trained import save_trained
from havilering.bots.learning.training import require_games
from havilering.bots.levels import BuiltIn
from havilering.bots.players import BotLike, Player, parse_player
from havilering.bots.suited import taught_bot
from havilering.checking.batches import GameBatch
from havilering.dealing.names import StyleName
from havilering.errors import UsageError
from havilering.files.atomic import make_folder, replacing
from havilering.measuring.findings import Findings
from havilering.measuring.hands import hands_of
from havilering.measuring.table import keys_for
from havilering.measuring.tally import Tally
from havilering.results.balances import Balance
from havilering.rules.house import STANDARD, Rules, in_lowest_terms
from havilering.rules.house_files import RulesLike, as_rules
from havilering.studies.balance.pointless import has_a_pointless_game
from havilering.studies.balance.rows import (
    Entry,
    entry_for,
    parse_weaker,
    row_of,
    shared_categories,
)
from havilering.studies.series import Series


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


def _keep(entry: Entry, folder: Folder) -> None:
    if isinstance(entry.bot, BuiltIn) and entry.bot.trained:
        with replacing(Path(folder, re.sub(r"[\\/: ]+", "-", entry.name.removesuffix(".toml")) + ".npz")) as file:
            save_trained(entry.bot.trained, file)


def _taught(named: Sequence[tuple[str, Rules]], weaker: Player | None, games: int, series: Series) -> Iterator[Entry]:
    """The last is the standard rules again, from another seed, to show the luck of a training."""
    seeded = [(name, rules, series.seed) for name, rules in named] + [("standard again", STANDARD, series.seed + 1)]
    teach = functools.cache(lambda rules, seed: taught_bot(rules, games, seed, series.workers))
    for name, rules, seed in seeded:
        messages.info("Training a bot for %s.", name)
        yield entry_for(name, rules, teach(in_lowest_terms(rules), seed), weaker, series.workers)


def balance(
    variants: RulesLike | Iterable[RulesLike] = (),
    n: int = 2000,
    *,
    seed: int = 1,
    bots: BotLike = "network",
    weaker: BotLike = "erring",
    style: StyleName = "random",
    season: str = "D",
    workers: int | None = None,
    scheduler: str | None = None,
    store: Folder | None = None,
    train: int | None = None,
    keep_bots: Folder | None = None,
) -> list[Balance]:
    """How the standard rules play, and then each variant, with one bot in every seat on the same `n` deals.

    The weaker bot "erring" is the same bot, with a third of its cards at random. With `train`, each set of rules is
    played by a bot that has learnt it for so many games. Each is written to the folder `keep_bots` once it is trained.
    """
    series = Series(n, seed, style, season, workers, store, scheduler)
    listed = [variants] if isinstance(variants, Rules | str | os.PathLike | Mapping | None) else variants
    named = [("standard", STANDARD), *_named(listed)]
    bot, other = parse_player(bots), parse_weaker(weaker)
    if train is not None and bot.name != "network":
        raise UsageError(f"give {wording().name('bots')} or {wording().name('train')}, not both")
    if train is not None:
        require_games(train)
    elif keep_bots is not None:
        raise UsageError(f"{wording().name('keep_bots')} needs {wording().name('train')}, or there is no bot to keep")
    if keep_bots is not None:
        make_folder(keep_bots)

    pointless = [has_a_pointless_game(rules, season) for _, rules in named]
    as_they_are = (entry_for(*each, bot, other, workers) for each in named)
    entries = []
    for entry in as_they_are if train is None else _taught(named, other, train, series):
        entries.append(entry)
        if keep_bots is not None:
            _keep(entry, keep_bots)
    categories = shared_categories([entry.rules for entry in entries])
    tallies = [Tally(entry.name, entry.rules, keys_for(categories)) for entry in entries]

    def take(batches: list[GameBatch]) -> None:
        for index, tally in enumerate(tallies):
            tally.add(hands_of(batches[3 * index : 3 * index + 3]))

    def conclude(deals: int) -> list[Balance]:
        found = [Findings(tally, entry.training) for tally, entry in zip(tallies, entries, strict=True)]
        noise = None if train is None else {key: found[-1].change(key, found[0]) for key in keys_for(categories)}
        rows = zip(entries, found, pointless, strict=False)  # the second training has no row
        return [row_of(entry, own, found[0], categories, exists, len(named) - 1, noise) for entry, own, exists in rows]

    return series.play([seating for entry in entries for seating in entry.seatings], take, conclude)
