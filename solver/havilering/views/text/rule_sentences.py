"""A set of rules in plain words. The terminal, the players' sheet, the rules page and the booklet all print these."""

import calendar
import functools
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from havilering.base.splitmix import SplitMix64
from havilering.rules.cards import SEASON_STARTS, SEASONS, SUIT_NAMES, Cards, deck_of
from havilering.rules.category_words import words_for
from havilering.rules.house import DEALERS_JACK, JACK, STANDARD, STANDARD_POINTS, TRICK, Rules, count_values
from havilering.rules.house_words import changes_in_words, rank_name
from havilering.rules.notation import in_words
from havilering.rules.tricks import combination_categories, points_of, scoring_items, why_won, winning_position
from havilering.rules.trumps import TRUMPS
from havilering.views.text.terminal import Terminal, printable

INTRODUCTION = "Havilering is Andy Bond's card game for four. You win tricks, and score for the combinations in them."
SCORING_COLUMNS = ("Item", "When", "Points")
_TRICKS_TO_CHOOSE_FROM = 1500


class Section(NamedTuple):
    key: str
    heading: str
    sentences: list[str]
    scoring: Sequence[tuple[str, str, int]] = ()


def _play(rules: Rules) -> list[str]:
    high = "the ace is high" if "A" in rules.ranks else "no others are used"
    return [
        "Four people play, in two partnerships. Partners sit opposite each other, and play goes to the left.",
        f"Each is dealt {len(rules.ranks)} cards. From low to high the ranks are "
        f"{' '.join(map(rank_name, rules.ranks))}: {high}.",
        "One player leads any card, and the others each add one, in turn. Those four cards are a trick.",
        "You must follow suit: play a card of the suit that was led, if you have one. If not, play any card.",
        "The player after the dealer leads first. A trick's winner scores it for their side, and leads to the next.",
    ]


def _match(rules: Rules) -> list[str]:
    starts = {suit: f"{day} {calendar.month_name[month]}" for (month, day), suit in SEASON_STARTS}
    seasons = ", ".join(
        f"{SUIT_NAMES[suit]}s in {name.lower()} (from {starts[suit]})" for name, suit in SEASONS.items()
    )
    return [
        f"After {len(rules.ranks)} tricks the next player deals. "
        f"The first side to reach {rules.target:,} wins the match, even in the middle of a hand.",
        f"One suit is in season: {seasons}." + " Its jack is Jack Havel." * ("J" in rules.ranks),
    ]


def _count_values(rules: Rules) -> str:
    special = {rank: value for rank, value in count_values(rules).items() if rank_name(rank) != str(value)}
    listed = ", ".join(f"{rank_name(rank)} counts {value}" for rank, value in special.items() if rank in rules.ranks)
    return f"For count values, {listed}, and other cards count their number." if listed else "A card counts its number."


def _example_tricks(rules: Rules, suit: str) -> list[Cards]:
    """Of one, two, three and four suits. Each shows what it can that is new, and house rules first."""
    chance, pack = SplitMix64(1), [card for card in deck_of(rules.ranks) if card != "J" + suit]
    drawn = []
    for _ in range(_TRICKS_TO_CHOOSE_FROM):
        chance.shuffle(pack)
        drawn.append(tuple(pack[:4]))
    shown: set[str] = set()

    def merit(trick: Cards) -> float:
        made = combination_categories(trick, rules)
        return sum(1 if rules[name] == STANDARD_POINTS.get(name) else 3 for name in set(made) - shown) - 0.4 * len(made)

    tricks = []
    for suits in range(1, 5):
        if fitting := [trick for trick in drawn if len({card[1] for card in trick}) == suits]:
            tricks.append(max(fitting, key=merit))
            shown.update(combination_categories(tricks[-1], rules))
    return tricks


def _spaced(cards: Iterable[str]) -> str:
    return " ".join(rank_name(in_words([card])) for card in cards)


def _worked_trick(trick: Cards, rules: Rules, suit: str) -> str:
    categories = [*combination_categories(trick, rules), *[TRICK] * bool(rules[TRICK])]
    items = [
        f"{words_for(rules)[category][0]} {rules[category]}" + (f" ({_spaced(cards)})" if 0 < len(cards) < 4 else "")
        for category, cards in scoring_items(trick, categories, suit, rules)
    ]
    score = f"It scores {points_of(categories, rules)}: {', '.join(items)}." if items else "It scores nothing."
    winner = _spaced([trick[winning_position(trick, rules, suit)]])
    return f"{_spaced(trick)}. {winner} wins: {why_won(trick, rules, suit)}. {score}"


@functools.lru_cache(maxsize=16)
def rule_sections(rules: Rules, suit: str = "D") -> list[Section]:
    """`suit` is in season in the worked tricks."""
    words = words_for(rules)
    impossible = () if "J" in rules.ranks else (JACK, DEALERS_JACK)
    scoring = [
        (*words[category], rules[category]) for category in words if rules[category] and category not in impossible
    ]
    worked = [_worked_trick(trick, rules, suit) for trick in _example_tricks(rules, suit)]
    changes = [f"{change[0].upper()}{change[1:]}." for change in changes_in_words(rules)]
    return [
        *([] if rules == STANDARD else [Section("house", "What differs from the standard game", changes)]),
        Section("play", "How to play", _play(rules)),
        Section("winner", "Who wins a trick", TRUMPS[rules.trumps].statement()),
        Section(
            "scoring",
            "What a trick scores",
            ["A trick scores every item that it holds.", _count_values(rules)],
            scoring,
        ),
        Section("match", "The match and the seasons", _match(rules)),
        Section("worked", f"Worked tricks, in playing order, with {SUIT_NAMES[suit]}s in season", worked),
    ]


def rules_text(terminal: Terminal, rules: Rules, suit: str) -> str:
    lines = [textwrap.fill(INTRODUCTION, terminal.width)]
    for section in rule_sections(rules, suit):
        lines += ["", terminal.styled(section.heading, "bold")]
        for sentence in section.sentences:
            lines.append(
                textwrap.fill(printable(sentence), terminal.width, initial_indent="- ", subsequent_indent="  ")
            )
        if section.scoring:
            lines.append(terminal.table("", SCORING_COLUMNS, section.scoring).rstrip())
    return "\n".join(lines)
