"""What table dealing does to the cards, measured by running it."""

import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from havilering.base.notices import progress
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import Style, cut_point, full_shuffle, human_shuffle, pack_in_use, shuffler
from havilering.dealing.table_policy import played_at_the_table
from havilering.errors import require_range
from havilering.results.measures import measure_of
from havilering.rules.cards import SEATS, SUITS, Cards, seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules

RowList = list[dict[str, Any]]
_SHUFFLES = (0, 1, 2, 3, 5, 10, 20, 50)
_MOST_SHUFFLED_PACKS = 500


def cuts(n: int, number: int, size: int) -> RowList:
    found = Counter(cut_point(size, shuffler(number, hand)) for hand in range(1, n + 1))
    return [{"cards_lifted": point, "cuts": found[point]} for point in range(size + 1)]


def closeness(before: Cards, after: Cards) -> tuple[float, float]:
    """Of the cards that were neighbours: the share that still are, and their mean distance."""
    place = {card: index for index, card in enumerate(after)}
    distances = [abs(place[first] - place[second]) for first, second in pairwise(before)]
    return distances.count(1) / len(distances), statistics.fmean(distances)


def _neighbours(n: int, number: int, pack: Cards) -> RowList:
    rows = []
    for times in (*_SHUFFLES, None):
        chances = (shuffler(number, hand) for hand in range(1, min(n, _MOST_SHUFFLED_PACKS) + 1))
        packs = (full_shuffle(pack, each) if times is None else human_shuffle(pack, each, times) for each in chances)
        together, distance = map(statistics.fmean, zip(*(closeness(pack, after) for after in packs), strict=True))
        rows.append(
            {
                "shuffles": "random" if times is None else str(times),
                "still_neighbours": round(together, 4),
                "mean_distance": round(distance, 2),
            }
        )
    return rows


def suit_lengths(hand: Cards) -> list[int]:
    return [sum(card[1] == suit for card in hand) for suit in SUITS]


def evening(style: Style, n: int, number: int, suit: str, rules: Rules) -> list[Game]:
    games: list[Game] = []
    for hand in range(1, n + 1):
        games.append(played_at_the_table(numbered_deal(style, number, hand, games[-1] if games else None, suit, rules)))
        progress.info("%s dealing: hand %s", style.name, f"{hand:,}")
    return games


def _seat_rows(style: str, games: list[Game]) -> RowList:
    """Means for each seat, with 95% margins from whole rotations of the dealer."""
    rows: RowList = [{"style": style, "seat": seat} for seat in SEATS]
    for seat, row in enumerate(rows):
        measures = {
            "longest_suit": [max(suit_lengths(game.hands[seat])) for game in games],
            "court_cards": [sum(card[0] in "JQKA" for card in game.hands[seat]) for game in games],
            "points_won": [sum(trick.score for trick in game.tricks if trick.winner == seat) for game in games],
        }
        for name, values in measures.items():
            rotations = [sum(values[start : start + 4]) / 4 for start in range(0, len(values), 4)]
            margin = measure_of(rotations).margin
            row |= {name: round(statistics.fmean(rotations), 3), f"{name}_margin": round(margin, 3)}
    return rows


def dealing_stats(
    n: int = 2000,
    *,
    number: int = 1,
    style: str = "random",
    pack: int | None = None,
    packets: str | Sequence[int] | None = None,
    shuffles: int | None = None,
    collect: str = "team",
    season: str = "D",
    rules: RulesLike = STANDARD,
) -> dict[str, RowList]:
    """The tables `cuts`, `neighbours`, `suit lengths` and `seats`, from `n` hands played by the table's fixed policy.

    A table style is set beside random dealing; with the style `random`, both table styles are.
    """
    rules = as_rules(rules)
    n = -(-require_range("n", n, 8, 40_000) // 4) * 4
    cards = pack_in_use(pack, rules)
    names = ("whist", "manille") if style == "random" else (style,)
    styles = [Style.parse("random", cards), *(Style.parse(name, cards, packets, shuffles, collect) for name in names)]
    lengths, seats = {}, []
    for each in styles:
        games = evening(each, n, number, seasonal_suit(season), rules)
        lengths[each.name] = Counter(length for game in games for hand in game.hands for length in suit_lengths(hand))
        seats += _seat_rows(each.name, games)
    shares = [
        {"length": length, **{name: round(found[length] / found.total(), 5) for name, found in lengths.items()}}
        for length in range(len(cards) // 4 + 1)
    ]
    return {
        "cuts": cuts(n, number, len(cards)),
        "neighbours": _neighbours(n, number, cards),
        "suit lengths": shares,
        "seats": seats,
    }
