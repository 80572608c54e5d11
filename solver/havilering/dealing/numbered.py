"""One hand after another. At a real table, each is dealt from the tricks of the one before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from havilering.base.iterators import Results
from havilering.base.notices import progress
from havilering.base.wording import wording
from havilering.checking.batches import DealBatch, Origins
from havilering.checking.checks import checked_deals
from havilering.dealing.in_bulk import listed_hands, random_card_sets
from havilering.dealing.shuffles import LAST_NUMBER, Style, dealer_of, new_number, pack_in_use
from havilering.dealing.table_policy import played_at_the_table
from havilering.errors import NoSolutionError, UsageError, require_range
from havilering.rules.cards import DEFAULT_DEALER, SEATS, deck_of, in_hand_order, ranks_of, seasonal_suit
from havilering.rules.constraints import Given, parse_constraints
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import checked

_BATCH = 8192


def numbered_deal(style: Style, number: int, hand: int, before: Game | None, suit: str, rules: Rules) -> Deal:
    dealer = dealer_of(hand) if before is None else (before.dealer + 1) % 4
    origin: dict[str, int | str] = {"number": number, "hand": hand, "style": style.name}
    return Deal(style.hands(number, hand, dealer, before), suit, dealer, rules=rules, origin=origin)


def given_hands(holds: Given, ranks: str) -> list[set[str]]:
    """Return the cards that each seat must hold."""
    constraints, pack = parse_constraints(holds=holds), deck_of(ranks)
    hands = [{card for each in constraints if each.seat == seat for card in each.cards} for seat in SEATS]
    for card, seats in Counter(chain(*hands)).items():
        if card not in pack:
            raise UsageError(f"{card} is not in the pack, so no seat can hold it")
        if seats > 1:
            raise NoSolutionError(f"there is no such deal: {card} is given to two seats")
    for seat, hand in enumerate(hands):
        if 4 * len(hand) > len(pack):
            raise NoSolutionError(
                f"there is no such deal: seat {seat} is given {len(hand)} cards, and holds {len(pack) // 4}"
            )
    return hands


def held_cards(holds: Given, style: str, rules: Rules) -> tuple[str, ...]:
    """Checked, and in one spelling, as a store records them."""
    given = given_hands(holds, rules.ranks)
    held = tuple(f"{seat}:{' '.join(in_hand_order(cards))}" for seat, cards in enumerate(given) if cards)
    if held:
        deals(number=1, style=style, rules=rules, holds=held)  # it refuses a table's style before it deals anything
    return held


def random_deals(
    number: int, hands: range, ranks: str, suit: str, rules: Rules, given: Sequence[set[str]] = ()
) -> DealBatch:
    """With `given` cards the dealer stays the same, so that those cards are practised from one place."""
    if any(given):
        cards = listed_hands(random_card_sets(number, hands, ranks, given))
        return checked_deals(cards, np.full(len(hands), DEFAULT_DEALER), suit, rules, ranks, {})
    numbers = np.arange(hands.start, hands.stop)
    origin: Origins = {"number": number, "hand": numbers, "style": "random"}
    cards = listed_hands(random_card_sets(number, hands, ranks))
    return checked_deals(cards, (dealer_of(1) + numbers - 1) % 4, suit, rules, ranks, origin)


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
) -> Results[Deal]:
    """Hands `hand`, `hand` + 1, … of a deal number, or of a new one.

    In the styles `whist` and `manille`, a hand is dealt from the tricks of `after`, or of the hand before as
    a fixed policy plays it. `after` also gives the pack, the season, the rules and the next dealer.

    `holds`, such as "0:AS KS", draws uniformly from the deals in which that seat holds those cards. The number only
    seeds those, so they do not carry it.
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
    hands, given = range(hand, last + 1), given_hands(holds, ranks_of(way.pack))
    if after is None and way.name == "random":
        parts = (hands[start : start + _BATCH] for start in range(0, len(hands), _BATCH))
        return Results(random_deals(number, part, ranks_of(way.pack), suit, rules, given) for part in parts)
    if any(given):
        raise UsageError(f"{wording().name('holds')} deals at random, so it cannot follow a game or a table's style")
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
