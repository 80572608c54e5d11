"""One hand after another. At a real table, each is dealt from the tricks of the one before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from havilering.base.notices import progress
from havilering.base.wording import wording
from havilering.dealing.shuffles import LAST_NUMBER, Style, dealer_of, full_shuffle, new_number, pack_in_use, shuffler
from havilering.dealing.table_policy import played_at_the_table
from havilering.errors import NoSolutionError, UsageError, require_range
from havilering.rules.cards import SEATS, Cards, deck_of, in_hand_order, seasonal_suit
from havilering.rules.constraints import Constraints, Given, parse_constraints
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import checked


def numbered_deal(style: Style, number: int, hand: int, before: Game | None, suit: str, rules: Rules) -> Deal:
    dealer = dealer_of(hand) if before is None else (before.dealer + 1) % 4
    origin: dict[str, int | str] = {"number": number, "hand": hand, "style": style.name}
    return Deal(style.hands(number, hand, dealer, before), suit, dealer, rules=rules, origin=origin)


def _given_hands(constraints: Constraints, pack: Cards) -> list[set[str]]:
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
    given = _given_hands(parse_constraints(holds=holds), deck_of(rules.ranks))
    held = tuple(f"{seat}:{' '.join(in_hand_order(cards))}" for seat, cards in enumerate(given) if cards)
    if held:
        deals(number=1, style=style, rules=rules, holds=held)  # it refuses a table's style before it deals anything
    return held


def _dealt_around(given: list[set[str]], pack: Cards, number: int, hand: int, suit: str, rules: Rules) -> Deal:
    """The dealer stays the same, so that the given cards are practised from one place."""
    rest = iter(full_shuffle([card for card in pack if card not in chain(*given)], shuffler(number, hand)))
    hands = tuple(in_hand_order([*cards, *islice(rest, len(pack) // 4 - len(cards))]) for cards in given)
    return Deal(hands, suit, rules=rules)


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
) -> Iterator[Deal]:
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
    if constraints := parse_constraints(holds=holds):
        if after is not None or way.name != "random":
            raise UsageError(
                f"{wording().name('holds')} deals at random, so it cannot follow a game or a table's style"
            )
        given = _given_hands(constraints, way.pack)
        return (_dealt_around(given, way.pack, number, each, suit, rules) for each in range(hand, last + 1))
    return _dealt(way, number, range(hand, last + 1), after, suit, rules)


def _dealt(style: Style, number: int, hands: range, before: Game | None, suit: str, rules: Rules) -> Iterator[Deal]:
    from_tricks = style.name != "random"
    for hand in range(1 if from_tricks and before is None else hands.start, hands.stop):
        deal = numbered_deal(style, number, hand, before, suit, rules)
        if hand in hands:
            yield deal
        progress.info("hand %s", hand)
        if hand + 1 < hands.stop and (from_tricks or before is not None):
            before = played_at_the_table(deal)
