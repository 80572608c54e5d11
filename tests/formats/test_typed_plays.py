"""Games and views as people type them."""

import codecs
import io
import textwrap

import pytest

import havilering
from havilering import Deal, Game, IllegalPlayError, Partition, Position, ReadError, parse
from havilering.formats.defaults import Defaults
from havilering.formats.reader import entries
from havilering.rules.view import View
from helpers import GAMES, SAMPLES

PLAYS = SAMPLES / "reading/plays"
GAME = GAMES[1]
FACTS = f"Dealer: {'NESW'[GAME.dealer]}, season: {GAME.seasonal_suit}\n"
HANDS = [f"{seat}: {' '.join(hand)}\n" for seat, hand in zip("NESW", GAME.hands, strict=True)]
TRICKS = [" ".join(trick.cards) for trick in GAME.tricks]
NUMBERED = "".join(f"Trick {number}: {trick}\n" for number, trick in enumerate(TRICKS, 1))
WAYS = {
    "one line": f"Played: {' '.join(GAME.line)}\n",
    "wrapped": textwrap.fill(f"Played: {' '.join(GAME.line)}", 37) + "\n",
    "a trick to a line": "Played:\n" + "\n".join(TRICKS) + "\n",
    "double spaced": "Played:\n\n" + "\n\n".join(TRICKS) + "\n",
    "labelled": NUMBERED,
    "after a blank line": "\n" + NUMBERED,
    "numbered": "Played:\n" + "".join(f"{number}. {trick}\n" for number, trick in enumerate(TRICKS, 1)),
    "packed": "Played:\n" + "\n".join(trick.replace(" ", "") for trick in TRICKS) + "\n",
    "small letters and tens": NUMBERED.replace(" T", " 10").lower(),
    "from a spreadsheet": "".join(f"Trick {n},{trick.replace(' ', ',')}\n" for n, trick in enumerate(TRICKS, 1)),
}


def records(data, told=None):
    source = io.BytesIO(data if isinstance(data, bytes) else data.encode())
    return [
        entry.unwrapped() for entry in entries(source, Defaults(tell=(told if told is not None else []).append), View)
    ]


@pytest.mark.parametrize("hands", [[], [2], [0, 3], [0, 1, 2], [0, 1, 2, 3]], ids=str)
@pytest.mark.parametrize("way", WAYS)
def test_all_the_cards_are_a_game_with_any_hands(way, hands):
    (game,) = parse(FACTS + "".join(HANDS[seat] for seat in hands) + WAYS[way])
    assert (game.line, game.scores, list(map(set, game.hands))) == (GAME.line, GAME.scores, list(map(set, GAME.hands)))


def test_several_records_in_one_file():
    view = FACTS + HANDS[1] + f"Played: {TRICKS[0]}\n{TRICKS[1]}\n"
    parts = [FACTS + NUMBERED, view, view, FACTS + WAYS["wrapped"], "\n".join(TRICKS) + "\n", FACTS + "".join(HANDS)]
    assert list(map(type, records("\n".join(parts)))) == [Game, View, View, Game, Partition, Deal]


def test_some_cards_are_an_unfinished_game_or_a_view():
    position, played = Position(GAME.deal, GAME.line[:10]), f"Played: {' '.join(GAME.line[:10])}\n"
    assert parse(FACTS + "".join(HANDS) + played)[0].line == position.line
    assert records(FACTS + HANDS[1] + played) == records(FACTS + played + HANDS[1]) == [position.view(1)]
    with pytest.raises(
        ReadError, match=r"lacks 42 cards; .* all four hands, or for advice that of (North|East|South|West)"
    ):
        parse(FACTS + played)


@pytest.mark.parametrize("name", ["numbered-tricks", "packed-line-dropped", "trick-a-line", "wrapped"])
def test_the_sample_views_are_one_view(name):
    assert records((PLAYS / f"view-{name}.txt").read_text()) == records((PLAYS / "view-reference.txt").read_text())


@pytest.mark.parametrize("name", ["game-with-one-hand", "view-trick-a-line"])
def test_as_editors_save_them(name):
    text = (PLAYS / f"{name}.txt").read_text()
    for data in (text.replace("\n", "\r\n").encode("utf-16"), codecs.BOM_UTF8 + text.replace(" ", "\xa0").encode()):
        assert records(data) == records(text)


def test_what_was_a_partition_still_is():
    other = "".join(f"Trick {n}: {' '.join(trick.cards)}\n" for n, trick in enumerate(GAMES[5].tricks, 1))
    assert list(map(type, parse(NUMBERED))) == [Partition]
    assert list(map(type, parse(FACTS + "".join(HANDS) + "\n" + other))) == [Deal, Partition]
    assert parse(FACTS + "\n".join(TRICKS))[0].line == GAME.line


def test_a_card_that_cannot_have_been_played_is_refused_with_its_trick():
    twice = NUMBERED.replace(GAME.line[20], GAME.line[2])
    with pytest.raises(IllegalPlayError, match=f"trick 6: {GAME.line[2]} cannot .* played before, in trick 1"):
        parse(FACTS + twice)
    with pytest.raises(ReadError, match="line 5: trick 4 must come after 12 cards, and 11 are played"):
        parse(FACTS + NUMBERED.replace(f" {GAME.line[9]}", ""))
    with pytest.raises(IllegalPlayError, match=r"trick 1: seat [0-3] cannot have played .* hold"):
        parse(FACTS + HANDS[0].replace("N:", "E:") + NUMBERED)
    with pytest.raises(havilering.HavileringError, match="is not a card"):
        parse(FACTS + NUMBERED.replace(GAME.line[9], "1X"))


def test_one_deal_in_symbols_after_many_in_letters():
    lines = [FACTS + "".join(HANDS)] * 400
    symbols = FACTS + "".join(f"{hand[:2]}{hand[2:].translate(str.maketrans('DHSC', '♦♥♠♣'))}" for hand in HANDS)
    assert len(records("\n".join([*lines, symbols]).encode())) == 401
