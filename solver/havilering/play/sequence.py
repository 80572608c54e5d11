"""One hand after another. At a real table, each is dealt from the tricks of the one before."""

from collections.abc import Iterator, Sequence

from havilering.errors import UsageError, require_range
from havilering.notices import progress
from havilering.play.dealing import LAST_NUMBER, Style, dealer_of, new_number
from havilering.play.table_policy import played_at_the_table
from havilering.rules.cards import deck_of, seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import checked


def numbered_deal(style: Style, number: int, hand: int, before: Game | None, suit: str, rules: Rules) -> Deal:
    dealer = dealer_of(hand) if before is None else (before.dealer + 1) % 4
    origin: dict[str, int | str] = {"number": number, "hand": hand, "style": style.name}
    return Deal(style.hands(number, hand, dealer, before), suit, dealer, rules=rules, origin=origin)


def deals(
    n: int = 1,
    *,
    number: int | None = None,
    hand: int | None = None,
    style: str = "random",
    pack: int = 52,
    packets: str | Sequence[int] | None = None,
    shuffles: int | None = None,
    collect: str = "team",
    after: Game | None = None,
    season: str = "D",
    rules: RulesLike = STANDARD,
) -> Iterator[Deal]:
    """Hands `hand`, `hand` + 1, … of a deal number, or of a new one.

    In the styles `whist` and `manille`, a hand is dealt from the tricks of `after`, or of the hand before as
    a fixed policy plays it. `after` also gives the pack, the season, the rules and the next dealer.
    """
    rules = as_rules(rules)
    suit, known = seasonal_suit(season), {}
    if after is not None:
        if not isinstance(after, Game) or not checked(after).complete:
            raise UsageError("the next hand can only follow a finished game")
        suit, rules, known = after.seasonal_suit, after.rules, dict(after.origin)
    way = Style.parse(style, pack if after is None else deck_of(after.ranks), packets, shuffles, collect)
    number = require_range(
        "the deal number", int(known.get("number") or new_number()) if number is None else number, 1, LAST_NUMBER
    )
    if hand is None:
        hand = 1 if after is None else int(known.get("hand", 1)) + 1
    last = require_range("the hand number", hand, 1, LAST_NUMBER) + require_range("n", n, 1, LAST_NUMBER - hand + 1) - 1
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
