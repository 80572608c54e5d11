"""Sweeping sets of rules, or choosing among them and confirming the choice."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from havilering.base.notices import messages, progress, without_progress
from havilering.base.splitmix import derive
from havilering.base.wording import wording
from havilering.batch.runner import Folder
from havilering.bots.players import BotLike, Player, parse_player, playouts_of, warn_of_other_rules
from havilering.bots.suited import suited_bot
from havilering.bots.user.loading import UserBot
from havilering.dealing.names import StyleName
from havilering.errors import with_partial
from havilering.files.atomic import make_folder
from havilering.measuring.findings import Findings
from havilering.measuring.hands import Hands, hands_of, joined_hands
from havilering.measuring.table import keys_for
from havilering.measuring.tally import BLOCK, Tally
from havilering.results.balances import Balance, measure_in
from havilering.results.tunings import Tuning, WantResult
from havilering.rules.house import Rules, categories_of
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import Limits
from havilering.studies.balance.pointless import has_a_pointless_game
from havilering.studies.balance.rows import (
    Entry,
    entry_for,
    parse_weaker,
    row_of,
    shared_categories,
)
from havilering.studies.series import Series
from havilering.studies.tuning.search import Search, findings_of
from havilering.studies.tuning.space import Candidate, Space, Vary
from havilering.studies.tuning.wants import Want, parse_want

_DEALS_TO_SWEEP = 2000
_DEALS_TO_CONFIRM = 10_000
_FEWEST_TO_SEARCH = 4000  # deals, if the bots are quick
_QUICK = 25  # playouts a move


class _Study:
    def __init__(self, series: Series, bot: Player | None, weaker: Player | None, categories: Sequence[str]) -> None:
        self.series, self.categories = series, categories
        self._bot, self._weaker = bot, weaker
        self.entry = functools.cache(self._entry)

    def _entry(self, candidate: Candidate) -> Entry:
        bot = self._bot or suited_bot(candidate.rules, self.series.workers)
        return entry_for(candidate.name, candidate.rules, bot, self._weaker)

    def _hands(self, candidate: Candidate, series: Series) -> Iterable[Hands]:
        """Each set of rules is a job of its own, with a store of its own inside the one that was given."""
        entry = self.entry(candidate)
        if series.store is not None:
            make_folder(series.store)
            job = (repr(entry.rules), entry.bot.name, entry.weaker.name, series.seed, series.style, series.season)
            series = replace(series, store=Path(series.store, f"rules-{derive(*job) % 16**10:010x}"))
        return map(hands_of, series.games(entry.seatings))

    def play_to_choose(self, candidate: Candidate, deals: int) -> Hands:
        other_deals = replace(self.series, n=deals, seed=1 + derive("tuning", self.series.seed) % 10**9)
        return joined_hands(list(self._hands(candidate, other_deals)))

    def findings(self, candidate: Candidate) -> Findings:
        tally = Tally(candidate.name, candidate.rules, keys_for(self.categories))
        for hands in self._hands(candidate, self.series):
            tally.add(hands)
        return Findings(tally)

    def row(self, candidate: Candidate, own: Findings, start: Findings, variants: int = 1) -> Balance:
        exists = has_a_pointless_game(candidate.rules, self.series.season)
        return row_of(self.entry(candidate), own, start, self.categories, exists, variants)

    def deals_to_search(self) -> int:
        is_quick = all(playouts_of(bot) <= _QUICK for bot in (self._bot, self._weaker) if bot)
        return min(2 * BLOCK - 1, max(self.series.n, _FEWEST_TO_SEARCH * is_quick))


def _sweep(study: _Study, start: Candidate, candidates: Sequence[Candidate]) -> Tuning:
    rows: list[Balance] = []

    def tuning(stopped: bool) -> Tuning:
        return Tuning(tuple(rows), len({row.rules for row in rows}), stopped=stopped)

    with with_partial(lambda: tuning(stopped=True) if rows else None):
        usual = study.findings(start)
        for candidate in [start, *candidates]:
            progress.info("%s of %s sets of rules", len(rows), 1 + len(candidates))
            with without_progress():
                own = usual if candidate.rules == start.rules else study.findings(candidate)
            rows.append(study.row(candidate, own, usual, len(candidates)))
    return tuning(stopped=False)


def _verdicts(wants: Sequence[Want], row: Balance) -> tuple[WantResult, ...]:
    return tuple(want.result(measure_in(row, want.key)[want.is_against_start]) for want in wants)


def _unconfirmed(study: _Study, start: Candidate, search: Search, wants: Sequence[Want]) -> Tuning | None:
    """The deals that chose these rules flatter them, so no want gets a verdict."""
    if not search.played:
        return None
    messages.warning("These are the nearest rules so far. They are not confirmed on fresh deals.")
    usual = findings_of(start, search.played[start].hands)
    pair = (start, search.nearest())
    rows = [
        row_of(study.entry(each), findings_of(each, search.played[each].hands), usual, study.categories, None, 1)
        for each in pair
    ]
    verdicts = tuple(verdict._replace(status="unclear") for verdict in _verdicts(wants, rows[-1]))
    return Tuning(tuple(rows), len(search.tried), verdicts, stopped=True)


def _choose(
    study: _Study, start: Candidate, candidates: Sequence[Candidate], wants: Sequence[Want], seconds: float | None
) -> Tuning:
    search = Search(start, wants, study.play_to_choose, study.deals_to_search(), seconds)
    with with_partial(lambda: _unconfirmed(study, start, search, wants)):
        chosen = search.run(candidates)
        usual = study.findings(start)
        own = usual if chosen == start else study.findings(chosen)
        rows = (study.row(start, usual, usual), study.row(chosen, own, usual))
    return Tuning(rows, len(search.tried), _verdicts(wants, rows[-1]), search.stopped)


def _scores(rules: Rules) -> bool:
    return any(rules[category] for category in categories_of(rules))


def tune(
    vary: Vary,
    wants: str | Iterable[str] = (),
    *,
    start: RulesLike = None,
    n: int | None = None,
    seed: int = 1,
    bots: BotLike | None = None,
    weaker: BotLike | None = None,
    style: StyleName = "random",
    season: str = "D",
    seconds: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    store: Folder | None = None,
) -> Tuning:
    """Measure each combination of some values, as in `{"points.15": range(1, 5)}`, on `n` deals, by default 2,000.

    With `wants`, such as `"shares.15>=25%"`, search instead for the smallest change of `start` that meets them all, and
    measure it on `n` fresh deals, by default 10,000. `seconds` limits that search.
    """
    texts = [wants] if isinstance(wants, str) else list(wants)
    deals = n if n is not None else _DEALS_TO_CONFIRM if texts else _DEALS_TO_SWEEP
    series = Series(deals, seed, style, season, workers, store, scheduler)
    Limits(seconds)
    space = Space(as_rules(start), vary)
    candidates = [each for each in space.to_search() if _scores(each.rules)] if texts else space.to_sweep()
    categories = shared_categories([space.start.rules, *(each.rules for each in candidates)])
    parsed = [parse_want(text, categories) for text in texts]
    bot = None if bots is None else parse_player(bots)
    other = parse_weaker(weaker or ("easy" if isinstance(bot, UserBot) else "erring"))
    for rules in {(each.rules.trumps, each.rules.ranks): each.rules for each in candidates}.values():
        warn_of_other_rules(filter(None, (bot, other)), rules)
    study = _Study(series, bot, other, categories)
    if parsed:
        return _choose(study, space.start, candidates, parsed, seconds)
    if seconds is not None:
        messages.warning("%s makes no difference with no want, since nothing is searched.", wording().name("seconds"))
    return _sweep(study, space.start, candidates)
