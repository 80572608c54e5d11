"""One hand after another. At a real table, each is dealt from the tricks of the one before."""

from collections.abc import Iterator, Sequence

import numpy as np

from havilering.base.iterators import Results
from havilering.base.notices import progress
from havilering.checking.batches import DealBatch, Origins
from havilering.checking.checks import checked_deals
from havilering.dealing.in_bulk import listed_hands
from havilering.dealing.shuffles import LAST_NUMBER, Style, dealer_of, new_number, pack_in_use
from havilering.dealing.table_policy import played_at_the_table
from havilering.dealing.to_order import DealOrder, parse_order
from havilering.errors import UsageError, require_range
from havilering.rules.cards import deck_of, ranks_of, seasonal_suit
from havilering.rules.constraints import Given
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import checked
from havilering.rules.wants import WantTexts

_BATCH = 8192


def numbered_deal(style: Style, number: int, hand: int, before: Game | None, suit: str, rules: Rules) -> Deal:
    dealer = dealer_of(hand) if before is None else (before.dealer + 1) % 4
    origin: dict[str, int | str] = {"number": number, "hand": hand, "style": style.name}
    return Deal(style.hands(number, hand, dealer, before), suit, dealer, rules=rules, origin=origin)


def random_deals(number: int, hands: range, suit: str, rules: Rules, order: DealOrder) -> DealBatch:
    """The order gives the pack, even if it asks for nothing."""
    if order:
        return order.deals(number, hands, suit, rules)
    numbers = np.arange(hands.start, hands.stop)
    origin: Origins = {"number": number, "hand": numbers, "style": "random"}
    cards = listed_hands(order.card_sets(number, hands))
    return checked_deals(cards, (dealer_of(1) + numbers - 1) % 4, suit, rules, order.ranks, origin)


def deals(
    n: int = 1,
    *,
    number: int | None = None,
    hand: int | None = None,
    style: str = "random",
    pack: int | None = None,
    packets: str | Sequence[int] | None = None,
    shuffles: int | None = None,
    collect: str = "team",
    after: Game | None = None,
    season: str = "D",
    rules: RulesLike = STANDARD,
    holds: Given = (),
    want: WantTexts = (),
) -> Results[Deal]:
    """Hands `hand`, `hand` + 1, … of a deal number, or of a new one.

    In the styles `whist` and `manille`, a hand is dealt from the tricks of `after`, or of the hand before as
    a fixed policy plays it. `after` also gives the pack, the season, the rules and the next dealer.

    `holds`, such as "0:AS KS", and `want`, such as "voids>=3", draw uniformly from the deals that meet them. The number
    only seeds those, so they do not carry it.
    """
    rules = as_rules(rules)
    suit, known = seasonal_suit(season), {}
    if after is not None:
        if not isinstance(after, Game) or not checked(after).complete:
            raise UsageError("the next hand can only follow a finished game")
        suit, rules, known = after.seasonal_suit, after.rules, dict(after.origin)
    way = Style.parse(
        style, pack_in_use(pack, rules) if after is None else deck_of(after.ranks), packets, shuffles, collect
    )
    number = require_range(
        "the deal number", int(known.get("number") or new_number()) if number is None else number, 1, LAST_NUMBER
    )
    if hand is None:
        hand = 1 if after is None else int(known.get("hand", 1)) + 1
    last = require_range("the hand number", hand, 1, LAST_NUMBER) + require_range("n", n, 1, LAST_NUMBER - hand + 1) - 1
    hands, is_random = range(hand, last + 1), after is None and way.name == "random"
    order = parse_order(holds, want, ranks_of(way.pack), rules, is_random)
    if is_random:
        parts = (hands[start : start + _BATCH] for start in range(0, len(hands), _BATCH))
        return Results(random_deals(number, part, suit, rules, order) for part in parts)
    return Results(_dealt(way, number, hands, after, suit, rules))


def _dealt(style: Style, number: int, hands: range, before: Game | None, suit: str, rules: Rules) -> Iterator[Deal]:
    from_tricks = style.name != "random"
    for hand in range(1 if from_tricks and before is None else hands.start, hands.stop):
        deal = numbered_deal(style, number, hand, before, suit, rules)
        if hand in hands:
            yield deal
        if hand > hands.start or hand not in hands:
            progress.info("hand %s", f"{hand:,}")
        if hand + 1 < hands.stop and (from_tricks or before is not None):
            before = played_at_the_table(deal)
