"""Sweeping sets of rules, or choosing among them and confirming the choice."""

from collections.abc import Iterable, Sequence

from havilering.base.notices import messages, progress, without_progress
from havilering.base.wording import wording
from havilering.batch.runner import Folder
from havilering.bots.players import BotLike, parse_player, warn_of_other_rules
from havilering.dealing.names import StyleName
from havilering.errors import with_partial
from havilering.measuring.hands import NothingScoresError
from havilering.results.balances import Balance
from havilering.results.tunings import Tuning
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import Limits
from havilering.studies.balance.rows import (
    parse_weaker,
    shared_categories,
)
from havilering.studies.series import Series
from havilering.studies.tuning.choosing import Chooser
from havilering.studies.tuning.space import Candidate, Space, Vary
from havilering.studies.tuning.study import Study
from havilering.studies.tuning.wants import parse_want

_DEALS_TO_SWEEP = 2000
_DEALS_TO_CONFIRM = 10_000


def _sweep(study: Study, start: Candidate, candidates: Sequence[Candidate]) -> Tuning:
    rows: list[Balance] = []

    def tuning(stopped: bool) -> Tuning:
        return Tuning(tuple(rows), len({row.rules for row in rows}), stopped=stopped)

    with with_partial(lambda: tuning(stopped=True) if rows else None):
        usual = study.findings(start)
        for candidate in [start, *candidates]:
            progress.info("%s of %s sets of rules", len(rows), 1 + len(candidates))
            try:
                with without_progress():
                    own = usual if candidate.rules == start.rules else study.findings(candidate)
                rows.append(study.row(candidate, own, usual, len(candidates)))
            except NothingScoresError as error:
                if not rows:
                    raise
                messages.warning("%s. It is left out.", error)
    return tuning(stopped=False)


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
    candidates = space.to_search() if texts else space.to_sweep()
    categories = shared_categories([space.start.rules, *(each.rules for each in candidates)])
    parsed = [parse_want(text, categories) for text in texts]
    bot, other = parse_player(bots or "network"), parse_weaker(weaker or "erring")
    for rules in {(each.rules.trumps, each.rules.ranks): each.rules for each in candidates}.values():
        warn_of_other_rules(filter(None, (bot, other)), rules)
    study = Study(series, bot, other, categories)
    if seconds is not None and not parsed:
        messages.warning("%s makes no difference with no want, since nothing is searched.", wording().name("seconds"))
    found = (
        Chooser(study, space, parsed, seconds).choose(candidates) if parsed else _sweep(study, space.start, candidates)
    )
    if study.stores:
        study.stores.tell_of_unused()
    return found
