"""Where the search for a record deal begins."""

from havilering.base.splitmix import SplitMix64, derive
from havilering.results.goals import MAX, MIN, Goal
from havilering.rules.cards import SUITS, Cards, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.house import STANDARD, Rules
from havilering.search.extremes.rank_scan import dearest_layouts, hands_of, layout_of

_LAYOUTS = 24

# The best deals that we know under the standard rules, with seat 3 dealing and diamonds in season. They are only
# starts: each search analyses its own again. A test holds them equal to those in data/records/.
RECORD_HANDS = {
    MIN: (
        "6D 9D AD 6H 9H AH 3S 6S 9S AS 6C 9C AC",
        "JD QD KD JH QH KH JS QS KS 3C JC QC KC",
        "4D 7D TD 3H 4H 7H TH 4S 7S TS 4C 7C TC",
        "2D 3D 5D 8D 2H 5H 8H 2S 5S 8S 2C 5C 8C",
    ),
    MAX: (
        "2D 3D 4D AD 2H 3H AH 2S 3S AS 2C 3C AC",
        "8D 9D TD 6H 8H 9H 6S 8S 9S TS 8C 9C TC",
        "JD QD KD TH JH QH KH JS QS KS JC QC KC",
        "5D 6D 7D 4H 5H 7H 4S 5S 7S 4C 5C 6C 7C",
    ),
}


def record_deal(goal: Goal, suit: str) -> Deal:
    """Turning every suit the same way round the circle of trumps gives the same deal in another season."""
    turned = {old: SUITS[(index + SUITS.index(suit)) % 4] for index, old in enumerate(SUITS)}
    hands = ([card[0] + turned[card[1]] for card in hand.split()] for hand in RECORD_HANDS[goal])
    return Deal(tuple(map(in_hand_order, hands)), suit)


def _ranks_in_a_row(pack: str, seed: int) -> tuple[Cards, ...]:
    """Each hand holds neighbouring ranks, so that there are few pairs and few runs. A scan finds nothing better."""
    turned = [pack[(seed + place) % len(pack)] for place in range(len(pack))]
    whole = len(pack) // 4
    return hands_of(layout_of([turned[hand * whole : (hand + 1) * whole] for hand in range(4)], turned[4 * whole :]))


def first_deals(goal: Goal, seed: int, suit: str, rules: Rules, workers: int | None) -> list[Deal]:
    if rules == STANDARD:
        return [record_deal(goal, suit)]
    return scanned_deals(goal, seed, suit, rules, workers)


def scanned_deals(goal: Goal, seed: int, suit: str, rules: Rules, workers: int | None) -> list[Deal]:
    """Return promising deals that owe nothing to a known record."""
    if goal == MIN:
        candidates = list(map(hands_of, dearest_layouts(rules, _LAYOUTS, seed, workers)))
    else:
        candidates = [_ranks_in_a_row(rules.ranks, seed)]
    generator, deals = SplitMix64(derive("seats", goal.name, seed)), []
    for hands in map(list, candidates):
        generator.shuffle(hands)
        deals.append(Deal(tuple(hands), suit, rules=rules))
    return deals
