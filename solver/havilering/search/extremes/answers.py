"""Extremes: of a figure over the games that meet a request, or of a deal's least or greatest total over all deals."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.errors import UsageError, require_choice
from havilering.proofs.card_weights import best_certificate, bound_proven_by
from havilering.results.extremes import Extreme, ExtremeName, aim_of
from havilering.results.goals import goal_named
from havilering.rules.constraints import Given, Pinned
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.partition import Partition
from havilering.rules.referee import deal_to_play
from havilering.rules.requests import JackWinner, Request, parse_rebuilding, parse_request
from havilering.rules.wants import WantTexts
from havilering.runtime.limits import NO_LIMITS, Limits
from havilering.search.constrained.optimising import DEFAULT_NODES, bound_by_ranks, improving_games

_DEFAULT_DEALS = 200

Keep = Callable[[Extreme], None]


def name_of_extreme(most: str | None, least: str | None, rules: Rules) -> str:
    if (most is None) == (least is None):
        raise UsageError(f"give either {wording().name('most')} or {wording().name('least')}")
    end = "least" if most is None else "most"
    return f"{end} {aim_of(f'{end} {most or least}', rules)[0]}"


def extreme(
    name: ExtremeName | None = None,
    *,
    most: str | None = None,
    least: str | None = None,
    want: WantTexts = (),
    where: str | None = None,
    total: int | None = None,
    pinned: Pinned = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
    partition: Partition | Game | None = None,
    jack: JackWinner | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    start: Deal | Game | None = None,
    ranks: str | None = None,
    season: str | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
) -> Extreme:
    """The `most` or `least` of a figure, among the games that `solve` would seek; or those of a `partition`.

    `min-min` and `max-max` are the least and the most total. `max-min` and `min-max` search deals, from `start` if it
    is given. The answer's status says whether it is proven, or a limit came first.
    """
    rules = as_rules(rules) if partition is None else partition.rules
    if name is not None and (most is not None or least is not None):
        raise UsageError("give the name of an extreme, or most or least, but not both")
    chosen = (
        name_of_extreme(most, least, rules)
        if name is None
        else require_choice("the extreme", name, get_args(ExtremeName))
    )
    wants: dict[str, Any] = {
        "want": want,
        "total": total,
        "pinned": pinned,
        "holds": holds,
        "play": play,
        "at": at,
        "wins": wins,
    }
    if partition is not None and where is None and ranks is None:
        request = parse_rebuilding(partition, jack or "other", season, dealer, **wants)
    elif partition is None and jack is None and dealer is None:
        request = parse_request(rules, season or "D", ranks, aim_of(chosen, rules)[0], where=where, **wants)
    else:
        raise UsageError("jack and dealer go with a partition, and where and ranks go without one")
    found: list[Extreme] = []
    find_extreme(chosen, request, Limits(seconds, nodes), seed, found.append, start, workers)
    return found[0]


def find_extreme(
    name: str,
    request: Request,
    limits: Limits,
    seed: int,
    keep: Keep,
    start: Deal | Game | None = None,
    workers: int | None = None,
) -> None:
    """Hands the answer to `keep`, and on Ctrl-C the best so far."""
    if name in ("max-min", "min-max"):
        return _find_record_deal(name, request, limits, seed, keep, start, workers)
    if start is not None:
        raise UsageError(f"{name} is found from partitions, and takes no deal to start from")
    best, limits = None, Limits(nodes=DEFAULT_NODES) if limits == NO_LIMITS else limits
    try:
        for best in improving_games(request, *aim_of(name, request.rules), seed, limits):  # noqa: B007
            pass
    finally:
        if best:
            keep(_with_certificate(Extreme(name, best.bound, best.game, request=request), request))


def _with_certificate(found: Extreme, request: Request) -> Extreme:
    """Attach card weights if they prove the bound on a total, or a better one than a stopped search had."""
    figure, sign = aim_of(found.name, request.rules)
    if figure.name != "total":
        return found
    certificate = best_certificate(request, sign)
    bound = bound_proven_by(certificate, request, sign)
    return replace(found, bound=bound, certificate=certificate) if sign * bound <= sign * found.bound else found


def _find_record_deal(
    name: str, request: Request, limits: Limits, seed: int, keep: Keep, start: Deal | Game | None, workers: int | None
) -> None:
    from havilering.search.analysis.analyser import analyse
    from havilering.search.extremes.records import improving_deals
    from havilering.search.extremes.starts import first_deals

    goal = goal_named(name.partition("-")[2])
    if request.wants or request.where is not None or request.partition:
        raise UsageError(f"{name} searches all deals, so it takes no wants")
    if request.ranks != request.rules.ranks:
        raise UsageError(f"{name} searches only the full deck, or the pack that a rules file sets")
    if start is None:
        starts = first_deals(goal, seed, request.suit, request.rules, workers)
    else:
        starts = [replace(deal_to_play(start), origin={})]
    deal = starts[0]
    if deal.tricks_left < len(deal.rules.ranks) or not deal.is_whole:
        raise UsageError("the deal to start from must be a whole one, with the seat after the dealer to lead")
    # No deal's least total is above the highest total of all, nor its greatest below the lowest.
    bound = bound_by_ranks(Request(ranks=deal.rules.ranks, rules=deal.rules), *aim_of(name, deal.rules))
    limits, best = Limits(nodes=_DEFAULT_DEALS) if limits == NO_LIMITS else limits, None
    try:
        for best in improving_deals(starts, goal, seed, limits, workers):  # noqa: B007
            pass
        if best and best.status != "proven":
            messages.info("Analysing the record deal.")
            longer = analyse(best.deal, goal.name, seconds=limits.seconds and limits.seconds / 4)
            best = min(longer, best, key=lambda each: each.gap)
    finally:
        if best and best.game:
            keep(Extreme(name, bound, best.game, best))
