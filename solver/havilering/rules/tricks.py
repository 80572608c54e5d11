"""One trick: what may be played to it, who wins it, and what it scores."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

from havilering.rules.cards import CARD_INDEX, RANKS, SUIT_NAMES, SUITS, Cards
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, Rules, rules_field
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.notation import parse_trick

COUNT_VALUES = dict(zip(RANKS, (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1), strict=True))
_SETS = {2: "Pair", 3: "Prial", 4: "Morny"}
TRUMPED_BY = dict(zip(SUITS, SUITS[1:] + SUITS[0], strict=True))


def legal_cards(hand: Iterable[str], trick: Sequence[str]) -> list[str]:
    cards = list(hand)
    return [card for card in cards if trick and card[1] == trick[0][1]] or cards


@functools.cache
def _winning_suit(suits: str) -> str | None:
    """The suit whose highest card wins, or None when all four are present."""
    if len(set(suits)) == 4:
        return None
    suit = suits[0]
    while TRUMPED_BY[suit] in suits:
        suit = TRUMPED_BY[suit]
    return suit


def winning_position(trick: Sequence[str]) -> int:
    first, second, third, fourth = trick
    suit = _winning_suit(first[1] + second[1] + third[1] + fourth[1])
    winner, highest = 0, -1
    for position, card in enumerate(trick):
        if suit in (None, card[1]) and (rank := CARD_INDEX[card] // 4) >= highest:
            winner, highest = position, rank
    return winner


def why_won(trick: Sequence[str]) -> str:
    card = trick[winning_position(trick)]
    suits = "".join(played[1] for played in trick)
    name = SUIT_NAMES[card[1]]
    if _winning_suit(suits) is None:
        tied = sum(played[0] == card[0] for played in trick) > 1
        return "all four suits are present, so the highest rank wins" + (", the last played of equals" if tied else "")
    trumped = SUITS[SUITS.index(card[1]) - 1]
    if trumped in suits:
        return f"{name}s trump {SUIT_NAMES[trumped]}s and nothing here trumps {name}s, so the highest {name} wins"
    return f"{name}s were led and nothing trumps them, so the highest {name} wins"


@functools.cache
def _rank_facts(ranks: str, wrap: bool) -> tuple[list[str], list[tuple[int, ...]]]:
    """The categories that ranks alone decide, and the positions of each longest run."""
    values = [COUNT_VALUES[rank] for rank in ranks]
    found = ["15" for size in (2, 3, 4) for chosen in combinations(values, size) if sum(chosen) == 15]
    found += ["31"] * (sum(values) == 31)
    found += [_SETS[count] for count in Counter(ranks).values() if count > 1]
    ladder = RANKS + RANKS[:3] if wrap else RANKS
    for size in (4, 3):
        runs = [set(ladder[start : start + size]) for start in range(len(ladder) - size + 1)]
        if longest := [places for places in combinations(range(4), size) if {ranks[i] for i in places} in runs]:
            return found, longest
    return found, []


def _run_category(run: Sequence[str]) -> str:
    return f"{len(run)}-{'ruffle' if len({card[1] for card in run}) == 1 else 'run'}"


def combination_categories(trick: Sequence[str], rules: Rules = STANDARD) -> list[str]:
    """The sorted categories that do not depend on the play."""
    first, second, third, fourth = cards = sorted(trick)
    by_rank, runs = _rank_facts(first[0] + second[0] + third[0] + fourth[0], rules.wrap)
    found = by_rank.copy()
    for run in runs:
        found.append(_run_category([cards[i] for i in run]))
    if first[1] == second[1] == third[1] == fourth[1]:
        found.append("Flush")
    return sorted(category for category in found if rules[category]) if found else found


def played_categories(trick: Sequence[str], suit: str, *, dealer_won: bool, last: bool, rules: Rules) -> Cards:
    """All that a trick scores in play, where `suit` is the seasonal one."""
    found = combination_categories(trick, rules)
    if "J" + suit in trick and rules[jack := DEALERS_JACK if dealer_won else JACK]:
        found.append(jack)
    if last and rules[LAST]:
        found.append(LAST)
    return tuple(found)


def scoring_items(trick: Sequence[str], categories: Iterable[str], suit: str, rules: Rules) -> list[tuple[str, Cards]]:
    """Each of a trick's categories with the cards that make it."""
    _, runs = _rank_facts("".join(card[0] for card in trick), rules.wrap)
    chosen = (cards for size in (2, 3, 4) for cards in combinations(trick, size))
    makers = [("15", cards) for cards in chosen if sum(COUNT_VALUES[card[0]] for card in cards) == 15]
    for rank, count in Counter(card[0] for card in trick).items():
        if count > 1:
            makers.append((_SETS[count], tuple(card for card in trick if card[0] == rank)))
    makers += [(_run_category([trick[i] for i in run]), tuple(trick[i] for i in run)) for run in runs]
    makers += [("31", tuple(trick)), ("Flush", tuple(trick)), (JACK, ("J" + suit,)), (DEALERS_JACK, ("J" + suit,))]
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

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.trick/1",
            "cards": list(self.cards),
            "points": self.points,
            "categories": list(self.categories),
            **({} if self.winner is None else {"winner": self.winner}),
            **rules_field(self.rules),
        }


def score(cards: str | Iterable[str], *, rules: RulesLike = STANDARD) -> Trick:
    """Score four cards given in playing order."""
    rules = as_rules(rules)
    trick = parse_trick(cards)
    categories = tuple(combination_categories(trick, rules))
    return Trick(trick, points_of(categories, rules), categories, winning_position(trick), rules)
