"""Whole evenings. A sheet that is changed gives the same games, a failed check or a refusal, and never other games."""

import gzip
import io
import json
import random

import openpyxl
import pytest

import havilering
from havilering.formats.defaults import Defaults
from havilering.formats.reader import entries
from havilering.formats.text import statements
from havilering.rules.game import Game
from havilering.studies.verifying import verdicts_on
from helpers import SAMPLES
from sheet_writing import Figure, written

EVENINGS = SAMPLES / "reading/evenings"
EXPECTED = json.loads((EVENINGS / "expected.json").read_text())
ONE_HAND = (EVENINGS / "partners-together.txt").read_text()
SEEDS = range(1, 21)
QUIET = Defaults(tell=lambda _: None)


def verdicts(text):
    return list(verdicts_on(io.BytesIO(text if isinstance(text, bytes) else text.encode()), QUIET))


def require_no_other_games(sheet, text):
    """Return whether the text is valid. If so, it must hold just the games of the match."""
    found = verdicts(text)
    if is_valid := all(found):
        games = [entry.value for entry in entries(io.BytesIO(text.encode()), QUIET) if isinstance(entry.value, Game)]
        whole = [game for game in sheet.games if game.complete]
        assert [each.scores for each in found] == [game.scores for game in sheet.games], text
        assert [(game.line, game.dealer, game.seasonal_suit) for game in games] == [
            (game.line, game.dealer, game.seasonal_suit) for game in whole
        ], text
    return is_valid


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples(run, name):
    expected, outcome = EXPECTED[name], run("verify", EVENINGS / name, "--json")
    if name in ("correction.txt", "unknown-names.txt"):
        assert (outcome.code, expected["or_refused"]) == (2, True)
    elif "scores" in expected:
        assert (outcome.code, [verdict["scores"] for verdict in outcome.objects]) == (0, expected["scores"])
    else:
        assert outcome.code == ("fails" in expected)


@pytest.mark.parametrize(("name", "words"), [("my-hand", "needs its seat"), ("score-without-label", "put `Score:`")])
def test_advice_asks_for_what_it_cannot_tell(run, name, words):
    outcome = run("hint", EVENINGS / f"view-{name}.txt")
    assert (outcome.code, words in outcome.err) == (2, True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_written_match_reads_back_with_its_winner(seed):
    sheet = written(random.Random(seed), seed)
    found = verdicts(sheet.text())
    assert [each.problem for each in found] == [None] * len(sheet.games), sheet.text()
    assert require_no_other_games(sheet, sheet.text())
    assert found[-1].match_winner == sheet.games[-1].match_winner


@pytest.mark.parametrize("seed", SEEDS)
def test_a_false_figure_is_never_valid(seed):
    sheet = written(chance := random.Random(seed), seed)
    places = [(parts, at) for _, parts in sheet.lines for at, part in enumerate(parts) if isinstance(part, Figure)]
    for parts, at in [*chance.sample(places, 5), *places[-3:]]:
        true, parts[at] = parts[at], parts[at].false
        assert not all(verdicts(sheet.text())), (true, parts)
        parts[at] = true


ADDED_LINES = [
    "actually clubs was the suit", "no, East was dealing", "Dealer: S", "Season: autumn", "NS 118, EW 100", "Tea break",
    "Red Green Blue Gold", "then the 5D", "Next dealer: W", "South leads", "Hand 9", "", "Date: 3 August 2026", "7",
]  # fmt: skip
OTHER_WORDS = ["Who", "Tally", "Bonus", "Eve", "", "Suit", "Lead", "Dealer", "Hand", "Notes about it"]


@pytest.mark.parametrize("seed", SEEDS)
def test_one_change_never_gives_other_games(seed):
    for step in range(9):
        sheet, chance = written(random.Random(seed), seed), random.Random(f"{seed} {step}")
        lines = sheet.lines
        if step % 3 == 0:  # Reword a heading.
            headings = [parts for between, parts in lines if between != " " and not isinstance(parts[0], Figure)]
            for parts in headings[:1]:
                parts[chance.randrange(len(parts))] = chance.choice(OTHER_WORDS)
        elif step % 3 == 1:  # Move a fact.
            lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(1, 7)))
        else:
            added = chance.choice(ADDED_LINES)
            # A later hand may name a dealer or a season of its own, so those go where the first hand's are known.
            lines.insert(chance.randrange(12 if ":" in added else len(lines)), (" ", [added]))
        require_no_other_games(sheet, sheet.text())


def test_every_token_gets_a_fate_and_no_line_is_lexed_more_than_twice(monkeypatch):
    lexed, real = [], statements.lex
    monkeypatch.setattr(statements, "lex", lambda *given: lexed.append(real(*given)) or lexed[-1])
    assert all(verdicts(text := (EVENINGS / "season-once.txt").read_text()))
    assert [token for tokens in lexed for token in tokens if token.fate is None] == []
    assert len(lexed) <= len(text.split("\n"))


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("NS win", 0), ("Bea & Dee won", 1), ("Andy and Cal won by 19", 0), ("NS won 28-8", 1), ("Winners: EW", 1),
        ("Final score: NS 28, EW 9", 0), ("Final score: NS 27, EW 9", 1), ("Final score: NS 123, EW 90", 0),
        ("Total: 37", 0), ("Total: -37", 1), ("37 points", 0), ("Andy 28", 2), ("Scorer: Dee", 0),
        ("Tricks won: NS 9", 2),
        ("Andy & Bea v Cal & Dee", 2), ("Dealer: Dee or Cal", 2), ("# Dealer: Andy", 0), ("Played in summer", 2),
    ],
)  # fmt: skip
def test_a_line_below_the_play(run, line, code):
    assert run("verify", "-", stdin=f"{ONE_HAND}{line}\n").code == code


@pytest.mark.parametrize(
    ("date", "suit"),
    [("2026-07-04", "S"), ("4/5/26", "H"), ("3rd of October", "C"), ("5/1/2026", None), ("June 2026", None)],
)
def test_a_date_gives_the_season_unless_it_could_be_in_two(run, date, suit):
    text = ONE_HAND.replace(", season: spring", f"\nDate: {date}").partition("\n2  ")[0]
    outcome = run("verify", "-", stdin=text)
    assert ("cannot tell the season" if suit is None else "in season, from the date") in outcome.err
    assert suit is None or f"{havilering.rules.cards.SUIT_NAMES[suit]}s are" in outcome.err
    assert run("verify", "-", "--season", "H", stdin=text).code == 0


def test_a_short_hand_cannot_play_a_suit_that_it_has_shown_void():
    (verdict,) = verdicts("Dealer: W\nPlayed:\nAH 2C 3H 4H\nKH 5H 6H 7H\n")
    assert "line 4: trick 2: seat 1 cannot have played 5H" in verdict.problem


def test_a_workbook_and_a_compressed_file_read_as_what_they_hold():
    text, book = (EVENINGS / "hand-column.csv").read_text(), openpyxl.Workbook()
    for row in text.splitlines():
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row.split(",")])
    book.create_sheet("Empty")
    book.save(saved := io.BytesIO())
    for data in (saved.getvalue(), gzip.compress(text.encode())):
        assert [each.scores for each in verdicts(data)] == [(28, 9), (25, 22), (21, 15)]
        assert verdicts(data[:-30])[-1].kind == "unreadable"
