"""One trick: what may be played to it, who wins it, and what it scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from havilering.rules.cards import CARD_INDEX, SUIT_NAMES, Cards, seasonal_suit
from havilering.rules.combinations import combinations_in
from havilering.rules.house import (
    DEALERS_JACK,
    JACK,
    LAST,
    STANDARD,
    TRICK,
    Rules,
    definitions_of,
    require_pack,
    rules_field,
)
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.notation import parse_trick
from havilering.rules.trumps import TRUMPS, contending_suits


def legal_cards(hand: Iterable[str], trick: Sequence[str]) -> list[str]:
    cards = list(hand)
    return [card for card in cards if trick and card[1] == trick[0][1]] or cards


def winning_position(trick: Sequence[str], rules: Rules, season: str) -> int:
    """Return the place of the winning card, or in an unfinished trick that of the card which is winning so far."""
    suits = contending_suits(rules.trumps, season, "".join([card[1] for card in trick]))
    winner, highest = 0, -1
    for position, card in enumerate(trick):
        if card[1] in suits and (rank := CARD_INDEX[card] // 4) >= highest:
            winner, highest = position, rank
    return winner


def why_won(trick: Sequence[str], rules: Rules, season: str) -> str:
    winner = trick[winning_position(trick, rules, season)]
    suits = "".join(card[1] for card in trick)
    contending = contending_suits(rules.trumps, season, suits)
    highest = SUIT_NAMES[contending] if len(contending) == 1 else "rank"
    is_tied = sum(card[0] == winner[0] and card[1] in contending for card in trick) > 1
    reason = TRUMPS[rules.trumps].reason(suits, season)
    return f"{reason}, so the highest {highest} wins" + ", the last played of equals" * is_tied


def combination_categories(trick: Sequence[str], rules: Rules = STANDARD) -> list[str]:
    """The sorted categories that do not depend on the play."""
    found = combinations_in(sorted(trick), definitions_of(rules))
    return sorted([category for category, _ in found if rules[category]]) if found else []


def played_categories(trick: Sequence[str], suit: str, *, dealer_won: bool, last: bool, rules: Rules) -> Cards:
    """All that a trick scores in play, where `suit` is the seasonal one."""
    found = combination_categories(trick, rules)
    if rules[TRICK]:
        found.append(TRICK)
    if "J" + suit in trick and rules[jack := DEALERS_JACK if dealer_won else JACK]:
        found.append(jack)
    if last and rules[LAST]:
        found.append(LAST)
    return tuple(found)


def scoring_items(trick: Sequence[str], categories: Iterable[str], suit: str, rules: Rules) -> list[tuple[str, Cards]]:
    """Each of a trick's categories with the cards that make it."""
    found = combinations_in(trick, definitions_of(rules))
    makers = [(category, tuple(trick[i] for i in places)) for category, places in found]
    makers += [(TRICK, ()), (JACK, ("J" + suit,)), (DEALERS_JACK, ("J" + suit,))]
    scored = set(categories)
    return [(category, cards) for category, cards in (*makers, (LAST, ())) if category in scored]


def points_of(categories: Iterable[str], rules: Rules = STANDARD) -> int:
    return sum(map(rules.__getitem__, categories))


def combination_points(trick: Sequence[str], rules: Rules = STANDARD) -> int:
    return points_of(combination_categories(trick, rules), rules)


@dataclass(frozen=True)
class Trick:
    """Four cards and their combination points. `winner` is a position, when the cards are in playing order."""

    noun: ClassVar[str] = "trick"
    cards: Cards
    points: int
    categories: Cards
    winner: int | None = None
    rules: Rules = STANDARD
    seasonal_suit: str = field(default="D", compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return trick_fields(list(self.cards), self.points, list(self.categories), self.winner, self.rules)


def trick_fields(cards: object, points: object, categories: object, winner: int | None, rules: Rules) -> dict[str, Any]:
    """The schema of a trick, which every writer follows. For a batch, the values are whole columns."""
    return {
        "format": "havilering.trick/1",
        "cards": cards,
        "points": points,
        "categories": categories,
        **({} if winner is None else {"winner": winner}),
        **rules_field(rules),
    }


def score(cards: str | Iterable[str], *, rules: RulesLike = STANDARD, season: str = "D") -> Trick:
    """Score four cards given in playing order. The season matters only where its suit is trumps."""
    rules, suit = as_rules(rules), seasonal_suit(season)
    trick = parse_trick(cards)
    require_pack(trick, rules)
    categories = tuple(combination_categories(trick, rules))
    return Trick(trick, points_of(categories, rules), categories, winning_position(trick, rules, suit), rules, suit)
