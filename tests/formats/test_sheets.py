"""Score sheets as people keep them."""

import dataclasses
import io
import json
import random
import re

import pytest

import havilering
from havilering import Deal, HavileringError, Partition, ReadError, parse
from havilering.formats.defaults import Defaults
from havilering.formats.reader import entries
from havilering.rules.view import View
from helpers import GAMES, SAMPLES

SHEETS = SAMPLES / "reading/sheets"
EXPECTED = json.loads((SHEETS / "expected.json").read_text())
(GAME,) = havilering.read(SHEETS / "reference.txt")
NAMES = ("Andy", "Bea", "Cal Jones", "Dée")
TOP = "Dealer: N, season: spring\n"
HANDS = "".join(f"{seat}: {' '.join(hand)}\n" for seat, hand in zip("NESW", GAME.hands, strict=True))


def read(text, season=None):
    """The one record, and what was told."""
    told = []
    (entry,) = entries(io.BytesIO(text.encode()), Defaults(season, tell=told.append), View)
    return entry.unwrapped(), told


def sheet(head, row, tricks=GAME.tricks):
    scores, lines = [0, 0], []
    for number, trick in enumerate(tricks, 1):
        scores[trick.winner % 2] += trick.score
        by_seat = dict(
            zip("NESW", sorted(trick.cards, key=lambda card: trick.seats[trick.cards.index(card)]), strict=True)
        )
        leader, winner = trick.seats[0], trick.winner
        words = {"led": "NESW"[leader], "won": "NESW"[winner], "leader": NAMES[leader], "winner": NAMES[winner]}
        lines.append(
            row.format(*trick.cards, n=number, points=trick.score, ns=scores[0], ew=scores[1], **words, **by_seat)
        )
    return head + "\n".join(lines) + "\n"


def on_its_side(line):
    played = havilering.play_cards(GAME.deal, line)
    rows = [[card for card in played.line if card in hand] for hand in GAME.hands]
    return "Played:\n" + "".join(f"{seat}: {' '.join(row)}\n" for seat, row in zip("NESW", rows, strict=True))


PLAYERS = f"Players: {', '.join(NAMES)}\n"
LAYOUTS = {
    "bare": sheet(TOP, "{} {} {} {}"),
    "bare, under the hands": sheet(TOP + HANDS + "\n", "{} {} {} {}"),
    "the dealer below": sheet("", "{n}. {} {} {} {}") + TOP,
    "dashes": sheet(TOP, "Trick {n}: {} - {} - {} - {} ({points})"),
    "leaders": sheet("Season: H\n", "{led}: {} {} {} {}"),
    "in words": sheet(
        PLAYERS + "Dealer: Andy, season: H\n", "{n}) {leader} leads {} {} {} {} - {winner} wins, {points} points"
    ),
    "running scores": sheet(TOP, "{n} {} {} {} {} {won} {points} {ns}-{ew} # so far, KS too"),
    "a remark to each": sheet(TOP + "Played:\n", "{} {} {} {}\nNorth was not pleased\n{won} wins"),
    "typed columns": sheet(
        "Season: H\nTrick Leader N E S W Winner Points NS EW\n", "{n} {led} {N} {E} {S} {W} {won} {points} {ns} {ew}"
    ),
    "under names": sheet(
        PLAYERS + TOP + "Trick\tBea\tAndy\tCal Jones\tDée\tWon by\n", "{n}\t{E}\t{N}\t{S}\t{W}\t{winner}"
    ),
    "a spreadsheet's": sheet(
        'Thursday;;;;;;;\n"Dealer: N, season: spring";;;;;;;\n;;;;;;;\nNo.;Lead;2nd;3rd;4th;Us;Them;Notes\n',
        "{n}.0;{};{};{};{};{ew};{ns};no AS here",
    )
    + "Total;;;;;{1};{0};\n".format(*GAME.scores),
    "a leader beside the first card": sheet(
        TOP + "#;Lead;1st;2nd;3rd;4th;Us;Them\n", "{n};{led};{};{};{};{};{ns};{ew}"
    ),
    "names beside the seats": sheet(
        TOP + "Trick,N (Andy),E (Bea),S (Cal Jones),W (Dée),Winner\n", "{n},{N},{E},{S},{W},{winner}"
    ),
    "a seat before each card": sheet(TOP, "{n}. N: {N}, E: {E}, S: {S}, W: {W} ({points})"),
    "columns out of order": sheet(TOP + "Card 4,Card 1,Card 3,Card 2,Points\n", "{3},{0},{2},{1},{points}"),
    "dealer and season in columns": sheet("Dealer,Season,Trick,Cards,Points\n", "N,spring,{n},{} {} {} {},{points}"),
    "Markdown": sheet(TOP + "| Trick | N | E | S | W |\n|---|---|---|---|---|\n", "| {n} | {N} | {E} | {S} | {W} |"),
    "on its side": TOP
    + on_its_side(GAME.line)
    + "Points: "
    + " ".join(str(trick.score) for trick in GAME.tricks)
    + "\n",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples(name):
    expected = EXPECTED[name]
    game, told = read((SHEETS / name).read_text(), "H" if "options" in expected else None)
    assert (game.dealer, game.seasonal_suit, " ".join(game.line), game.total) == tuple(
        map(expected.get, ("dealer", "seasonal_suit", "played", "total"))
    )
    assert [message.rpartition(": ")[2] for message in told] == ([expected["told"]] if "told" in expected else [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_game(layout):
    game, told = read(LAYOUTS[layout])
    assert (game.line, game.scores, havilering.verify(game).valid) == (GAME.line, GAME.scores, True)
    passed_over = {"a remark to each": "'North was not pleased' (line 4)", "a spreadsheet's": "'Thursday' (line 1)"}
    assert told == [
        f"the text: this text is passed over: {text}" for name, text in passed_over.items() if name == layout
    ]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "a spreadsheet's"])
def test_a_stray_token_is_refused_or_told_with_its_line(layout):
    chance, lines = random.Random(layout), LAYOUTS[layout].split("\n")
    of_play = [at for at, line in enumerate(lines) if re.search(r"\b\w[SHDC]\b", line) and line + "\n" not in HANDS]
    for _ in range(25):
        at, token = chance.choice(of_play), chance.choice(["1S", "11H", "KX", "QQ", "T", "8♣♣", "77", "x"])
        line = lines[at].partition("#")[0]
        place = chance.choice([found.end() for found in re.finditer(r"\b\w[SHDC]\b", line)])
        text = "\n".join([*lines[:at], f"{line[:place]} {token} {line[place:]}", *lines[at + 1 :]])
        try:
            said = " ".join(read(text)[1])
        except HavileringError as error:
            said = str(error)
        assert re.search(rf"line {at + 1}\b", said), (said, text.split("\n")[at])


@pytest.mark.parametrize("top", [TOP, TOP + "Played:\n", "Dealer: Andy\n", TOP + HANDS])
@pytest.mark.parametrize("heading", ["Trick,Andy,Bea,Cal,Dee\n", "| Trick | Andy | Bea | Cal | Dee |\n|-|-|-|-|-|\n"])
def test_names_that_have_no_seats_are_refused(top, heading):
    with pytest.raises(ReadError, match="name the players clockwise"):
        parse(sheet(top + heading, "{n},{N},{E},{S},{W}", GAME.tricks[: 13 if HANDS not in top else 1]))


def test_four_words_are_headings_only_between_played_and_the_first_trick():
    assert read(sheet(TOP + "Thursday Night Pub Game\n", "{} {} {} {}"))[0].line == GAME.line
    assert read(sheet(TOP, "{} {} {} {}\nVery Nicely Done There"))[0].line == GAME.line
    with pytest.raises(ReadError, match="line 3: these headings are not seats"):
        parse(sheet(TOP + "Played:\nAndy Bea Cal Dee\n", "{N} {E} {S} {W}"))


def test_a_mistyped_last_card_does_not_vanish():
    for ending in ("1S", "5", "\n1S", "AS 5"):
        with pytest.raises(ReadError, match=r"line [78]: '(1S|5)' is not a card"):
            parse((SHEETS / "mistyped-card.txt").read_text().replace("1S", ending))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("3,S,KD", "3,E,KD", "trick 3 is led by South"),
        ("2D,W,5", "2D,N,5", "trick 3 is won by West"),
        ("3,S,KD", "4,S,KD", "trick 3 is numbered 4"),
    ],
)
def test_a_difference_names_the_trick_and_fails_verify(run, old, new, fault):
    text = (SHEETS / "score-sheet.csv").read_text().replace(old, new)
    outcome = run("verify", "-", stdin=text)
    assert (outcome.code, f"line 6: {fault}" in outcome.out) == (1, True)


def test_an_illegal_card_is_placed_at_its_own_line():
    with pytest.raises(havilering.IllegalPlayError, match="line 8: trick 2"):
        parse((SHEETS / "reference.txt").read_text().replace("QC 4C 7C 2C\nKD", "KD 4C 7C 2C\nQC"))


def test_a_trick_in_progress_in_columns():
    two = sheet(TOP + HANDS + "Played:\n    N  E  S  W\n", " {n}. {N} {E} {S} {W}", GAME.tricks[:2])
    assert read(two + " 3.       KD AD\n 4.\n")[0].line == read(two + " 3. -  -  KD AD\n")[0].line == GAME.line[:10]
    assert read(TOP + HANDS + on_its_side(GAME.line[:10]))[0].line == GAME.line[:10]
    with pytest.raises(ReadError, match="line 10: South leads"):
        read(two + " 3. KD AD\n")


def test_what_is_no_play_keeps_its_meaning(run):
    assert isinstance(read(sheet(TOP + "N E S W\n", "{N} {E} {S} {W}"))[0], Deal)
    assert isinstance(read(bare := sheet("", "{} {} {} {}"))[0], Partition)
    assert "name the dealer" in run("review", "-", stdin=bare).err
    bridge, told = read('[Contract "3NT"]\n' + (SHEETS / "play-section.pbn").read_text(), "H")
    assert (type(bridge), "hand of bridge" in told[0]) == (Deal, True)


def test_names_are_kept_printed_and_taken_by_seat(run):
    assert next(havilering.read(SHEETS / "names.txt")).players == ("Andy", "Bea", "Cal", "Dee")
    text = run("review", SHEETS / "names.txt", "--seat", "bea", "--bot", "expert:16").out
    assert ("Bea gave up" in text, "Andy gave up" in text, "seat" in text.lower().replace("each seat", "")) == (
        True,
        False,
        False,
    )
    assert parse(text)[0].line == next(havilering.read(SHEETS / "names.txt")).line
    awkward = run("show", "-", stdin="Players: Sam, Sam, AS, North\n" + LAYOUTS["bare"]).out
    assert [line[:5] for line in awkward.splitlines()[2:6]] == ["North", "East ", "South", "West "]


def test_a_printed_game_reads_back_with_any_category_and_its_score(run):
    rules = havilering.Rules(categories={"Twenty–one - AS (#1)": {"count": 21, "points": 1}})
    (_, game, *_) = havilering.match(number=1, rules=rules, target=90, finish="hand").games
    game = dataclasses.replace(game, players=NAMES)
    assert parse(run("show", "-", stdin=json.dumps(game.to_json())).out) == [game]
    havilering.write("games.csv", game)
    havilering.write("games.parquet", game)
    assert [*havilering.read("games.csv"), *havilering.read("games.parquet")] == [game, game]


def test_a_typed_score_is_that_after_the_cards_played(run):
    view = TOP + HANDS.splitlines()[3] + f"\nPlayed: {' '.join(GAME.line[:12])}\n"
    for score in (
        "Score: NS 118, EW 120",
        "Score: E-W 120, N-S 118",
        "us 120, them 118",
        "Score: 118 for them, 120 for us",
    ):
        assert read(view + score)[0].match_scores == (115, 115)
    assert "whose" in run("hint", "-", stdin=view + "Score: 118-120").err
    assert "whose" in run("verify", "-", stdin=LAYOUTS["bare"] + "Score: 118-120").err


def test_the_review_page_has_each_reason_as_text(run, tmp_path):
    game = dataclasses.replace(GAMES[0], players=("</script><b>", "Bea", "Cal", "Dee"))
    (review,) = run(
        "review", "-", "--bot", "expert:32", "--out", "r.html", "--json", stdin=json.dumps(game.to_json())
    ).objects
    page = (tmp_path / "r.html").read_text()
    reasons = [move["reason"]["why"] for move in review["moves"] if move["better"]]
    assert (len(reasons) > 3, [why for why in reasons if json.dumps(why) not in page], "<b>" in page) == (
        True,
        [],
        False,
    )
