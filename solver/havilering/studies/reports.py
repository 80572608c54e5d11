"""One page of plots and tables from stores and files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from havilering.base.notices import messages, progress
from havilering.batch.parts import sound_parts
from havilering.batch.runner import Folder
from havilering.checking.batches import GameBatch
from havilering.checking.checks import as_batch
from havilering.dealing.measures import dealing_stats
from havilering.errors import HavileringError, IllegalPlayError, ReadError, UsageError, WriteError
from havilering.files.atomic import replacing
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place
from havilering.formats.reader import batched_entries
from havilering.results.analyses import Analysis
from havilering.results.kinds import Playable
from havilering.results.reports import Report
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import checked
from havilering.studies.tallies import AnalysisTally, GameTally
from havilering.views.drawing import plots as draw_plots
from havilering.views.drawing.plots import mean_of
from havilering.views.drawing.svg import draw
from havilering.views.pages.document import Page
from havilering.views.text.records import counted, house_note

_DEALING_HANDS = 600


def _records(source: Folder, defaults: Defaults) -> Iterator[Entry[Playable | GameBatch | Analysis]]:
    try:
        files = [part.file.path for part in sound_parts(Path(source))] if os.path.isdir(source) else [source]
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
        self.unfinished = 0
        self.passed_over = 0
        self._report = report

    def notes(self) -> Iterator[str]:
        if self.unfinished:
            yield f"Left out of the totals: {counted(self.unfinished, 'unfinished hand')}, such as end a match."
        if self.passed_over:
            yield f"Left out: {counted(self.passed_over, 'deal or partition', 'deals or partitions')}."

    def read(self, source: Folder, season: str | None = None, rules: Rules | None = None) -> None:
        name = (
            f"Store {os.path.relpath(source) if not os.path.isabs(source) else Path(source).name}"
            if os.path.isdir(source)
            else "Files"
        )
        for entry in _records(source, Defaults.parse(season, rules)):
            if isinstance(error := entry.then(partial(self._add, name)).value, HavileringError):
                messages.error("error: %s", error)
                self._report.skipped += 1
                self._report.exit_code = max(self._report.exit_code, error.exit_code)
            progress.info("records read: %s", f"{self._report.games + self._report.analyses:,}")

    def _add(self, name: str, record: Playable | GameBatch | Analysis) -> None:
        if isinstance(record, Game) and checked(record).complete:
            record = as_batch(record)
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
            self.passed_over += 1


def _title(name: str, origin: Mapping[str, object], kinds: tuple[str, ...], tricks: int, rules: Rules) -> str:
    details = [*(kinds if len(set(kinds)) > 1 else kinds[:1]), *([str(origin["reward"])] if "reward" in origin else [])]
    details += [f"{origin['style']} dealing"] if origin.get("style", "random") != "random" else []
    details += [counted(tricks, "trick")] * (tricks != 13) + (house_note(rules) or ["standard rules"])
    return f"{name}: {', '.join(details)}"


def _page(tallies: Tallies, folder: Path | None, dealing: bool) -> Page:
    page = Page("Havilering report")

    def show(name: str, description: str, figure: Figure) -> None:
        images = {kind: draw_plots.rendered(figure, kind) for kind in ("png", "svg")}
        page.plot(name, description, **images)
        for kind, image in images.items():
            if folder:
                with replacing(folder / f"{name}.{kind}") as file:
                    file.write(image)

    for note in tallies.notes():
        page.note(note)
    for number, (title, games) in enumerate(tallies.games.items(), 1):
        page.heading(title)
        spreads = {"total": games.totals, "reduced total": games.reduced}
        page.table(
            ["", "games", "mean", "lowest", "highest"],
            [[k, games.games, mean_of(v), min(v), max(v)] for k, v in spreads.items()],
        )
        figure, axes = draw_plots.panels(2)
        for each, (name, counts) in zip(axes, spreads.items(), strict=True):
            draw_plots.histogram(each, name.capitalize(), "points", counts)
        show(
            f"games-{number}-totals",
            "Totals, and totals without Jack Havel and Last",
            draw_plots.entitle(figure, title),
        )
        figure, axes = draw_plots.panels(2, height=3.4)
        draw_plots.categories(axes[0], games.categories, games.games)
        draw_plots.ranks(axes[1], games.points_by_rank, games.patterns_by_rank)
        show(
            f"games-{number}-scoring",
            "Categories; and ranks, by the combination points of their tricks",
            draw_plots.entitle(figure, title),
        )
        captions: dict[str, list[str]] = {}
        for name, game in games.extremes.items():
            captions.setdefault(draw(game), []).append(name.lower())
        page.drawings({" and ".join(names).capitalize(): svg for svg, names in captions.items()})
    for number, (title, deals) in enumerate(tallies.analyses.items(), 1):
        page.heading(title)
        values = deals.proven + deals.stopped
        row = [values.total(), deals.proven.total(), mean_of(values), min(values), max(values), max(deals.gaps)]
        page.table(["deals", "proven", "mean", "lowest", "highest", "widest gap to a bound"], [row])
        figure, axes = draw_plots.panels(1)
        draw_plots.deal_values(axes[0], "", deals.goal, deals.proven, deals.stopped)
        show(
            f"analyses-{number}",
            "The value of each deal; one that is not proven stands at its best line",
            draw_plots.entitle(figure, title),
        )
    if not dealing:
        return page
    page.heading("Dealing")
    show(
        "dealing",
        f"The dealing code, run for {_DEALING_HANDS} hands in each style",
        draw_plots.dealing(dealing_stats(_DEALING_HANDS)),
    )
    return page


def report(
    sources: Folder | Iterable[Folder],
    out: Folder,
    *,
    plots: Folder | None = None,
    season: str | None = None,
    rules: RulesLike = None,
    dealing: bool = True,
) -> Report:
    """Write an HTML page about stores and files of games or analyses; and each plot to the folder `plots`."""
    rules = None if rules is None else as_rules(rules)
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"cannot write {out}: a report needs the extension .html")
    made = Report(os.fspath(out))
    with replacing(Path(out)) as file:
        try:
            if plots is not None:
                Path(plots).mkdir(exist_ok=True)
        except OSError as error:
            raise WriteError(f"cannot make the folder {plots}: {error.strerror}") from None
        tallies = Tallies(made)
        for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
            tallies.read(source, season, rules)
        for note in tallies.notes():
            messages.warning(note)
        if not made.games + made.analyses:
            raise (IllegalPlayError if made.exit_code == 1 else ReadError)(
                "there is no finished game and no analysis to report on"
            )
        file.write(_page(tallies, None if plots is None else Path(plots), dealing).html().encode())
    return made
