"""Score sheets of known matches, written in many layouts, for the tests to read back and to spoil."""

from dataclasses import dataclass, field

import havilering
from havilering.rules.cards import SUIT_NAMES

NAMES = [
    ("Andy", "Bea", "Cal", "Dee"),
    ("Summer", "Dr. Who", "mcKay", "Zoë"),
    ("Jack", "Mary Ann", "O'Neil", "Will"),
    ("April", "Sam W", "Ben2", "Jo"),
    ("North", "East", "South", "West"),
    ("N", "E", "S", "W"),
]
SEASONS = {"D": "winter", "H": "spring", "S": "summer", "C": "autumn"}
HEADINGS = {
    "number": ["Trick", "Trick no.", "#", "trick"],
    "leader": ["Leader", "Led by", "Who led"],
    "winner": ["Winner", "Won by", "Trick winner"],
    "side": ["Winning side", "Winner"],
    "points": ["Points", "Pts", "Points won"],
    "total": ["Running total", "Total"],
    "remark": ["Notes", "Remarks", "Comments"],
}
CARD_STYLES = [
    lambda card: card,
    lambda card: card.replace("T", "10"),
    lambda card: card[0] + dict(zip("SHDC", "♠♥♦♣", strict=True))[card[1]],
    lambda card: dict(zip("SHDC", "♠♥♦♣", strict=True))[card[1]] + card[0],
]


class Figure(str):
    """A cell or a phrase that the replay must check, with what it would be if it were false."""

    def __new__(cls, true, false):
        figure = super().__new__(cls, true)
        figure.false = str(false)
        return figure


@dataclass
class Sheet:
    games: tuple
    lines: list = field(default_factory=list)  # each is a separator and its parts

    def add(self, *parts, between=" "):
        self.lines.append((between, list(parts)))

    def text(self):
        return "".join(between.join(parts) + "\n" for between, parts in self.lines)


def number(chance, value):
    return Figure(value, chance.choice([value + 1, value + 200, -value or 7]))


def _cells(chance, names, sides, index, trick, total):
    def seat(true):
        return Figure(names[true], names[(true + 1) % 4])

    return {
        "number": number(chance, index),
        "leader": seat(trick.seats[0]),
        "winner": seat(trick.winner),
        "side": Figure(sides[trick.winner % 2], sides[1 - trick.winner % 2]),
        "points": number(chance, trick.score),
        "total": number(chance, total),
        "remark": chance.choice(["", "", "a bold start", "should have played the KS"]),
    }


def _add_play(sheet, chance, game, names, sides, layout):
    spell, between, order, after = layout["cards"], layout["between"], layout["order"], layout["after"]
    before = ["number", *layout["before"]]
    if between:
        over_cards = [names[seat] for seat in order] if order else ["Card 1", "Card 2", "Card 3", "Card 4"]
        left, right = ([chance.choice(HEADINGS[kind]) for kind in kinds] for kinds in (before, after))
        sheet.add(*left, *over_cards, *right, between=between)
    total = 0
    for index, trick in enumerate(game.tricks, 1):
        total += trick.score
        cells = _cells(chance, names, sides, index, trick, total)
        cards = [spell(trick.cards[trick.seats.index(seat)]) for seat in (order if between and order else trick.seats)]
        if between:
            sheet.add(*map(cells.get, before), *cards, *map(cells.get, after), between=between)
        else:
            aside = chance.choice([[], ["-", cells["winner"], "wins"], ["(", cells["points"], "points)"], ["# hm"]])
            sheet.add("Trick", cells["number"], ":", *cards, *aside)


def written(chance, deal_number):
    """Return a sheet of a short match, whose last hand mostly stops short."""
    suit, names = chance.choice("DHSC"), chance.choice(NAMES)
    match = havilering.match(number=deal_number, bots="random", season=suit, target=45)
    sides = chance.choice([("NS", "EW"), (f"{names[0]} & {names[2]}", f"{names[1]} & {names[3]}")])
    optional = [chance.choice(["winner", "side"]), "points", "total", "remark"]
    layout = {
        "cards": chance.choice(CARD_STYLES),
        "between": chance.choice([None, "   ", ",", ";", "\t", " | "]),
        "order": chance.choice([None, (0, 1, 2, 3), (0, 2, 1, 3), (3, 0, 1, 2)]),
        "before": chance.choice([[], ["leader"]]),
        "after": [kind for kind in optional if chance.random() < 0.6],
    }
    sheet = Sheet(match.games)
    sheet.add(chance.choice(["Tuesday club", "Spring league", "Scorer: Eve"]))
    if names[0] not in ("N", "North"):
        sheet.add("Players:", ", ".join(names))
    sheet.add(chance.choice([f"Season: {SEASONS[suit]}", f"{SUIT_NAMES[suit]}s in season", f"Jack Havel: J{suit}"]))
    sheet.add("Target: 45")
    names_every_dealer, scores = chance.random() < 0.5, [0, 0]
    for hand, game in enumerate(match.games, 1):
        sheet.add("")
        sheet.add(f"Hand {hand}")
        if hand == 1 or names_every_dealer:
            sheet.add(chance.choice(["Dealer: {}", "{} deals", "dealt by {}"]).format(names[game.dealer]))
        _add_play(sheet, chance, game, names, sides, layout)
        scores = [before + gained for before, gained in zip(scores, game.scores, strict=True)]
        word, figures = chance.choice([("Total:", game.scores), ("Result", game.scores), ("Score:", scores)])
        sheet.add(word, sides[0], number(chance, figures[0]), ",", sides[1], number(chance, figures[1]))
    sheet.add(Figure(sides[match.winner], sides[1 - match.winner]), chance.choice(["win", "won the match"]))
    return sheet
