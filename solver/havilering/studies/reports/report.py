"""Writing a report's page, and its figures' files."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.runner import Folder
from havilering.bots.players import BotLike
from havilering.dealing.measures import dealing_stats
from havilering.dealing.shuffles import can_be_cut
from havilering.errors import IllegalPlayError, ReadError, UsageError
from havilering.files.atomic import make_folder, replacing
from havilering.results.documents import Heading
from havilering.results.reports import Report
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.studies.reports.numbers import DEFAULT_HANDS, book_of
from havilering.studies.reports.sources import Tallies, parts_about
from havilering.views.charts import games as charts
from havilering.views.pages.document import document_page

_DEALING_HANDS = 600


def _save(folder: Folder, name: str, data: bytes) -> None:
    with replacing(Path(folder, name)) as file:
        file.write(data)


def _tallied(sources: Iterable[Folder], made: Report, season: str | None, rules: Rules | None) -> Tallies:
    tallies = Tallies(made)
    for source in sources:
        tallies.read(source, season, rules)
    for note in tallies.notes():
        messages.warning(note)
    if not made.games + made.analyses and not tallies.peoples:
        kind = IllegalPlayError if made.exit_code == 1 else ReadError
        raise kind("there is no finished game and no analysis to report on")
    return tallies


def _warn_of_unused(options: dict[str, object]) -> None:
    for name, given in options.items():
        if given is not None:
            messages.warning("%s makes no difference with sources such as these.", wording().name(name))


def report(
    sources: Folder | Iterable[Folder],
    out: Folder,
    *,
    plots: Folder | None = None,
    season: str | None = None,
    rules: RulesLike = None,
    dealing: bool | None = None,
    n: int | None = None,
    bots: BotLike | None = None,
    workers: int | None = None,
) -> Report:
    """Write an HTML page about stores and files of games or analyses; and each figure to the folder `plots`.

    With `()` for the sources, it plays `n` hands of its own, by default 50,000, and writes the game's book of numbers.
    The book ends with a study of `dealing`, if the pack can be cut. Its bot, and the one that people's games are set
    beside, is `network`, unless `bots` names another.
    """
    house = None if rules is None else as_rules(rules)
    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"cannot write {out}: a report needs the extension .html")
    made = Report(os.fspath(out))
    with replacing(Path(out)) as file:
        if plots is not None:
            make_folder(plots)
        if listed:
            tallies = _tallied(listed, made, season, house)
            _warn_of_unused({"n": n} | ({} if tallies.peoples else {"bots": bots, "workers": workers}))
            title, parts = "Havilering report", list(parts_about(tallies, bots or "network", workers))
        else:
            made.games = DEFAULT_HANDS if n is None else n
            title = "Havilering in numbers"
            parts = list(
                book_of(house or STANDARD, made.games, seasonal_suit(season or "D"), workers, bots or "network")
            )
        if dealing or (dealing is None and not listed and can_be_cut(4 * len((house or STANDARD).ranks))):
            tables = dealing_stats(_DEALING_HANDS, rules=None if listed else house)
            parts += [Heading("Dealing"), *charts.dealing(tables, _DEALING_HANDS)]
        file.write(document_page(title, parts, None if plots is None else partial(_save, plots)).encode())
    return made
