"""Adding up the games and analyses in stores and files."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from havilering.base.notices import messages, progress
from havilering.batch.parts import sound_parts
from havilering.batch.runner import Folder
from havilering.bots.players import BotLike
from havilering.checking.batches import GameBatch, RecordBatch
from havilering.checking.checks import as_batch
from havilering.errors import HavileringError, ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place
from havilering.formats.reader import batched_entries
from havilering.formats.record_folders import is_a_record_folder
from havilering.measuring.counters import AnalysisTally, Catalogue, GameTally, mean_of
from havilering.results.analyses import Analysis
from havilering.results.documents import Heading, Part, Pictures, Table
from havilering.results.kinds import Playable, size_of
from havilering.results.reports import Report
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.house_words import house_sentence
from havilering.rules.referee import checked
from havilering.studies.reports.people import parts_about_people, people_in
from havilering.views.charts import games as charts
from havilering.views.text.records import counted


def _is_a_store(source: Folder) -> bool:
    return os.path.isdir(source) and not is_a_record_folder(source)


def _records(source: Folder, defaults: Defaults) -> Iterator[Entry[Playable | RecordBatch | Analysis]]:
    try:
        files = [part.file.path for part in sound_parts(Path(source))] if _is_a_store(source) else [source]
    except ReadError as error:
        yield Entry(Place(str(source)), error)
        return
    for file in files:
        yield from batched_entries(file, defaults, also=Analysis)


class Tallies:
    """Each store has a section. Files share one for each kind of game or analysis, so that logs are pooled."""

    def __init__(self, report: Report) -> None:
        self.games: dict[str, GameTally] = {}
        self.analyses: dict[str, AnalysisTally] = {}
        self.peoples: dict[Rules, list[Game]] = {}
        self.unfinished = 0
        self.passed_over = 0
        self._report = report

    def notes(self) -> Iterator[str]:
        if self.unfinished:
            yield f"Left out of the totals: {counted(self.unfinished, 'unfinished hand')}; a match often ends in one."
        if self.passed_over:
            yield f"Left out: {counted(self.passed_over, 'deal or partition', 'deals or partitions')}."

    def read(self, source: Folder, season: str | None = None, rules: Rules | None = None) -> None:
        name = (
            f"Store {os.path.relpath(source) if not os.path.isabs(source) else Path(source).name}"
            if _is_a_store(source)
            else "Files"
        )
        for entry in _records(source, Defaults.parse(season, rules)):
            if isinstance(error := entry.then(partial(self._add, name)).value, HavileringError):
                messages.error("error: %s", error)
                self._report.skipped += 1
                self._report.exit_code = max(self._report.exit_code, error.exit_code)
            progress.info("%s records read", f"{self._report.games + self._report.analyses:,}")

    def _add(self, name: str, record: Playable | RecordBatch | Analysis) -> None:
        if isinstance(record, GameBatch) and people_in(record.first):  # a batch's games share their players
            self.peoples.setdefault(record.rules, []).extend(record)
        if isinstance(record, Game):
            game = checked(record)
            if people_in(game) and game.line:
                self.peoples.setdefault(game.rules, []).append(game)
                self._report.games += not game.complete  # A whole one is counted with its batch.
            record = as_batch(game) if game.complete else game
        if isinstance(record, GameBatch):
            title = _title(
                name,
                record.origin,
                record.players if "reward" in record.origin else (),
                record.cards.shape[1],
                record.rules,
            )
            self.games.setdefault(title, GameTally(record.rules)).add(record)
            self._report.games += len(record)
        elif isinstance(record, Analysis):
            title = _title(
                name, record.deal.origin, (f"goal {record.goal}",), record.deal.tricks_left, record.deal.rules
            )
            self.analyses.setdefault(title, AnalysisTally(record.goal)).add(record)
            self._report.analyses += 1
        elif isinstance(record, Game):
            self.unfinished += 1
        else:
            self.passed_over += size_of(record)


def _title(name: str, origin: Mapping[str, object], kinds: tuple[str, ...], tricks: int, rules: Rules) -> str:
    details = [*(kinds if len(set(kinds)) > 1 else kinds[:1]), *([str(origin["reward"])] if "reward" in origin else [])]
    details += [f"{origin['style']} dealing"] if origin.get("style", "random") != "random" else []
    details += [counted(tricks, "trick")] * (tricks != 13) + (
        house_sentence(rules) or ["usual rules" if "standard" in kinds else "standard rules"]
    )
    return f"{name}: {', '.join(details)}"


def _games_parts(name: str, title: str, games: GameTally) -> Iterator[Part]:
    spreads = {"total": games.totals, "reduced total": games.reduced}
    rows = [[name, games.games, mean_of(counts), min(counts), max(counts)] for name, counts in spreads.items()]
    yield Heading(title)
    yield Table("", ["", "games", "mean", "lowest", "highest"], rows)
    sets = [(title, games)]
    source = f"Measured from {counted(games.games, 'game')}. {title.removesuffix('.')}."
    yield charts.totals(sets, source, f"{name}-totals")
    yield charts.reduced_totals(sets, source, f"{name}-reduced-totals")
    yield from charts.categories(sets, source, f"{name}-scoring")
    yield charts.points_by_rank(sets, source, f"{name}-ranks")
    yield charts.pointless_ranks([(title, Catalogue(games.rules))], "Exact.", f"{name}-pointless-ranks")
    captions: dict[tuple[str, ...], list[str]] = {}
    for extreme, game in games.extremes.items():
        captions.setdefault(game.line, []).append(extreme)
    yield Pictures({" and ".join(names).capitalize(): games.extremes[names[0]] for names in captions.values()})


def _analyses_parts(name: str, title: str, deals: AnalysisTally) -> Iterator[Part]:
    proven = deals.proven
    figures = [mean_of(proven), min(proven), max(proven)] if proven else ["", "", ""]
    columns = ["deals", "proven", "mean of those", "lowest", "highest"]
    yield Heading(title)
    yield Table("", columns, [[deals.deals, proven.total(), *figures]])
    yield charts.deal_values([("these deals", deals)], f"{title.removesuffix('.')}.", name)


def parts_about(tallies: Tallies, bot: BotLike, workers: int | None) -> Iterator[Part]:
    for peoples in tallies.peoples.values():
        yield from parts_about_people(peoples, bot, workers)
    yield from tallies.notes()
    for number, (title, games) in enumerate(tallies.games.items(), 1):
        yield from _games_parts(f"games-{number}", title, games)
    for number, (title, deals) in enumerate(tallies.analyses.items(), 1):
        yield from _analyses_parts(f"analyses-{number}", title, deals)
