"""Where the search for a record deal begins."""

from havilering.base.splitmix import SplitMix64, derive
from havilering.results.goals import MIN, Goal
from havilering.rules.cards import Cards
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.search.extremes.rank_scan import dearest_layouts, hands_of, layout_of

_LAYOUTS = 24


def _ranks_in_a_row(pack: str, seed: int) -> tuple[Cards, ...]:
    """Each hand holds neighbouring ranks, so that there are few pairs and few runs. A scan finds nothing better."""
    turned = [pack[(seed + place) % len(pack)] for place in range(len(pack))]
    whole = len(pack) // 4
    return hands_of(layout_of([turned[hand * whole : (hand + 1) * whole] for hand in range(4)], turned[4 * whole :]))


def first_deals(goal: Goal, seed: int, suit: str, rules: Rules, workers: int | None) -> list[Deal]:
    if goal == MIN:
        candidates = list(map(hands_of, dearest_layouts(rules, _LAYOUTS, seed, workers)))
    else:
        candidates = [_ranks_in_a_row(rules.ranks, seed)]
    generator, deals = SplitMix64(derive("seats", goal.name, seed)), []
    for hands in map(list, candidates):
        generator.shuffle(hands)
        deals.append(Deal(tuple(hands), suit, rules=rules))
    return deals
