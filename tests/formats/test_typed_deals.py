"""Deals as people type them. Text that matters is understood or refused, and never passed over."""

import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import havilering
from havilering import ReadError, parse
from havilering.rules.cards import in_hand_order
from havilering.views.text.results import as_text
from havilering.views.text.terminal import Terminal
from helpers import DEAR_FLUSHES, FREE_PAIRS, PARTITIONS, SAMPLES, random_ending, random_position

EXPECTED = json.loads((SAMPLES / "reading/expected.json").read_text())
DOTTED = ["AJ8754.K93.QT62.", "K93.QT62.75.AJ84", "QT62.75.AJ84.K93", ".AJ84.K93.QT7652"]
HANDS = [
    [rank + suit for ranks, suit in zip(hand.split("."), "SHDC", strict=True) for rank in ranks] for hand in DOTTED
]
LISTS = [" ".join(hand) for hand in HANDS]
PLAIN = "\n".join(LISTS)
PBN = "N:" + " ".join(DOTTED)
TAG = f'[Deal "{PBN}"]'
NAMES = ["North", "East", "South", "West"]


def by_suit(seat, marks="♠♥♦♣", between=" ", spread=""):
    holdings = zip(marks, DOTTED[seat].split("."), strict=True)
    return [f"{mark}{between}{spread.join(ranks).replace('T', '10') or '-'}" for mark, ranks in holdings]


def each_seat(line, order=(2, 3, 1, 0)):
    return "\n".join(map(line, order))


def side_by_side(*seats):
    return "\n".join("".join(part.ljust(30) for part in parts) for parts in zip(*map(by_suit, seats), strict=True))


def summary(deal):
    return deal.dealer, deal.seasonal_suit, [set(hand) for hand in deal.hands]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples(name):
    expected = [
        (d["dealer"], d["seasonal_suit"], [set(hand.split()) for hand in d["hands"]]) for d in EXPECTED[name]["deals"]
    ]
    if name == "bbo.lin":
        with pytest.raises(ReadError, match=r"line 1: .*N: AJ84\.K93"):
            list(havilering.read(SAMPLES / "reading" / name))
    else:
        assert list(map(summary, havilering.read(SAMPLES / "reading" / name))) == expected


LAYOUTS = {
    "labelled dots": each_seat(lambda s: f"{NAMES[s].lower()}: {DOTTED[s].lower()}"),
    "labels on one line": " ".join(f"{'NESW'[s]}: {DOTTED[s]}" for s in (3, 1, 0, 2)),
    "dots on one line": " ".join(DOTTED),
    "lists on one line": " | ".join(LISTS),
    "lists in cells": ",".join(LISTS),
    "suits on one line": "   ".join(" ".join(by_suit(s)) for s in range(4)),
    "spread ranks": each_seat(lambda s: f"{NAMES[s]} {' '.join(by_suit(s, spread=' '))}"),
    "glued symbols": each_seat(lambda s: f"{'NESW'[s]} {''.join(by_suit(s, between=''))}"),
    "letters": each_seat(lambda s: f"{'NESW'[s]}: {' '.join(by_suit(s, 'SHDC'))}"),
    "letters and colons": each_seat(lambda s: f"{'NESW'[s]}  {' '.join(by_suit(s, 'SHDC', ': '))}"),
    "a letter to a line": each_seat(lambda s: "\n".join([NAMES[s], *by_suit(s, "SHDC", ": ")])),
    "spread letters to a line": each_seat(lambda s: "\n".join([NAMES[s], *by_suit(s, "SHDC", " ", " ")])),
    "a name to a line": each_seat(
        lambda s: "\n".join([NAMES[s] + ":", *by_suit(s, ["Spades", "Hearts", "Diamonds", "Clubs"], ": ")])
    ),
    "no labels, a suit to a line": each_seat(lambda s: "\n".join(by_suit(s)), range(4)),
    "voids left out": each_seat(lambda s: f"{NAMES[s]}: {' '.join(part for part in by_suit(s) if '-' not in part)}"),
    "labelled compass": f"North\n{side_by_side(0)}\nWest   East\n{side_by_side(3, 1)}\n\nSouth\n{side_by_side(2)}",
    "dotted compass": f"   {DOTTED[0]}\n{DOTTED[3]}     {DOTTED[1]}\n   {DOTTED[2]}",
    "four abreast": f"West North East South\n{side_by_side(3, 0, 1, 2)}",
    "label last": each_seat(lambda s: f"{LISTS[s]} ({NAMES[s]})"),
    "suit first": each_seat(lambda s: f"Seat {s}: {' '.join(card[::-1] for card in HANDS[s])}"),
    "markdown": "| Seat | Cards |\n|---|---|\n" + each_seat(lambda s: f"| _{NAMES[s]}_ | {LISTS[s]} |"),
    "a column for each hand": "board;west;north;east;south\n1;" + ";".join(LISTS[s] for s in (3, 0, 1, 2)),
    "a column for each suit": "seat,spades,hearts,diamonds,clubs\n"
    + each_seat(lambda s: f"{s},{DOTTED[s].replace('.', ',')}"),
    "players from 1": each_seat(lambda s: f"Player {s + 1}: {LISTS[s]}"),
    "JSON by seat": json.dumps({"Hands": dict(zip("WSEN", DOTTED[::-1], strict=True))}),
    "JSON lists": "\n".join(map(json.dumps, HANDS)),
    "a split tag": f'% PBN 2.1\n{{ Dealer: N\n\n[Dealer "N"] }}\n[Deal\n"{PBN}"] ; East\n[Auction "N"]\n1S Pass',
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name):
    assert list(map(summary, parse(LAYOUTS[name]))) == [(3, "D", list(map(set, HANDS)))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Board 7. Dealer East. Both vul. Season: spring\n\n{PLAIN}", [(1, "H")]),
        (f"{PLAIN}\n\nNorth deals; clubs are in season", [(0, "C")]),
        (f"**Dealer**: S\nseasonal_suit = ♠\n{PLAIN}", [(2, "S")]),
        (f"dealer,E\nseason,H\n{PLAIN}", [(1, "H")]),
        (each_seat(lambda s: f"{NAMES[s]}{' (dealer)' * (s == 1)}: {LISTS[s]}"), [(1, "D")]),
        (f"dealer: 0\n{PLAIN}\ndealer: 1\n{PLAIN}", [(0, "D"), (1, "D")]),
        (f"{PLAIN}\ndealer: 0\n\n{PLAIN}\n\nseason: H\n{PLAIN}", [(0, "D"), (3, "D"), (3, "H")]),
        (f"Board 1, dealer N: {PBN}\nBoard 2: {PBN}", [(0, "D"), (3, "D")]),
        (f"deal,Season,Dealer\n{PBN},H,N\n{PBN},C,2", [(0, "H"), (2, "C")]),
        (json.dumps({"hands": HANDS, "Dealer": "E", "seasonalSuit": "S"}), [(1, "S")]),
        (f'[Dealer "N"]\n{TAG}\n[Dealer "E"]\n{TAG}', [(0, "D"), (1, "D")]),
        (f'[Dealer "N"]\n[Dealer "E"]\n{TAG}\n\n{TAG}', [(0, "D"), (3, "D")]),
        (f'[SeasonalSuit "##H"]\n\n{TAG}\n\n{TAG}', [(3, "H"), (3, "H")]),
    ],
    ids=range(13),
)
def test_dealers_and_seasons(text, expected):
    assert [summary(deal)[:2] for deal in parse(text)] == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"The dealer was Bob\n{PLAIN}", 1),
        (f"Played in spring\n{PLAIN}", 1),
        (f"{PLAIN}\nOpening lead: KS", 5),
        (f"{PLAIN}\n\nthen came the AS and more words than cards", 6),
        (f"Dealer: N\nDealer: E\n{PLAIN}", 2),
        (f"South to play\n{PLAIN}", 1),
        (f"{PLAIN}\ndealer: 2\n{PLAIN}", 5),
        (f"{PLAIN}\n\ndealer: 2\n\n{PLAIN}", 6),
        (f"season: H\n\n{PLAIN}\n\n{PLAIN}", 8),
        ("dealer: 1\n" + each_seat(lambda s: f"Player {s + 1}: {LISTS[s]}"), 2),
        (f"{PBN}\nN:AJ84.K93.QT62 K93.QT62.75\n{PBN}", 2),
        (f"Me: {LISTS[0]}\nPartner: {LISTS[2]}\nA: {LISTS[1]}\nB: {LISTS[3]}", 2),
        (f'[Dealer "N"]\n\n{TAG}', 1),
        (f'{TAG}\n\n[Dealer "N"]', 3),
        (f'[Board "1"]\n[Dealer "N"]\n[Board "2"]\n{TAG}', 1),
        (f'{TAG}\n[Dealer "N"]\n{TAG}', 3),
        (f'[Dealer "#"]\n{TAG}', 1),
        (f"dealer: 1\n{TAG}", 1),
        (json.dumps({"hands": HANDS, "who_leads": 2}), 1),
        (json.dumps({"hands": HANDS, "meta": {"dealer": 2}}), 1),
        (json.dumps({"hands": HANDS, "note": "East deals"}), 1),
        (json.dumps({"hands": HANDS, "season": "H", "seasonal_suit": "S"}), 1),
        (json.dumps(PARTITIONS[0].to_json() | {"season": "H"}), 1),
        ("// dealer: 1\n" + json.dumps({"hands": HANDS}), 1),
    ],
    ids=range(24),
)
def test_what_matters_is_never_passed_over(text, line):
    with pytest.raises(ReadError, match=rf"line {line}\b"):
        parse(text)


def test_the_person_is_told_of_each_default_once(run):
    told = re.findall(".* is named.*", run("show", "-", stdin=f"{PLAIN}\n\n{PLAIN}").err)
    assert sorted(told) == [
        "standard input, line 1: no dealer is named, so seat 3 is taken to deal",
        "standard input, line 1: no season is named, so diamonds are taken to be in season",
    ]
    assert "standard input" not in run("show", "-", "--season", "H", stdin=f"dealer: W\n{PLAIN}").err
    assert "not used" in run("show", "-", "--season", "H", stdin=f"dealer: W, season: C\n{PLAIN}").err


def test_our_own_heading_is_read(run):
    assert (
        "Least total: 5, proven"
        in run("analyse", "-", stdin=run("deal", "--number", 4, "--hand", 2, "--season", "H").out).out
    )


seeds, rules = st.integers(0, 10**6), st.sampled_from([havilering.Rules(), FREE_PAIRS, DEAR_FLUSHES])
names = st.tuples(*[st.text(max_size=8) | st.sampled_from(["North", "AS", "dealer: 2", "seat,dealer"])] * 4)


@st.composite
def records(draw):
    seed, house, suit, pack = draw(seeds), draw(rules), draw(st.sampled_from("DHSC")), draw(st.sampled_from([52, 32]))
    options = {"rules": house, "season": suit, "pack": pack, "hand": 1 + seed % 4}
    match draw(st.sampled_from(["deal", "ending", "game", "partition"])):
        case "deal":
            return random_position(seed, 0, **options).start
        case "ending":
            ending = random_ending(seed, 1 + seed % 13, played=draw(st.integers(0, 3)), rules=house)
            return replace(ending, hands=tuple(map(in_hand_order, ending.hands)), seasonal_suit=suit)
        case "game":
            game = random_position(seed, min(pack, draw(st.integers(0, 70))), **options).as_game()
            return replace(game, players=draw(names)) if seed % 2 else game
    return random_position(seed, pack, **options).as_game().partition


def terminal(colour, encoding):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding))
        patch.setenv("TERM", "xterm")
        patch.setenv("FORCE_COLOR", "1")
        patch.setenv("NO_COLOR", "" if colour else "1")
        return Terminal()


@given(st.lists(records(), min_size=1, max_size=3), st.booleans(), st.sampled_from(["utf-8", "ascii"]))
def test_what_we_print_reads_back(printed, colour, encoding):
    text = "".join(as_text(terminal(colour, encoding), record) + "\n" for record in printed)
    assert ("\x1b" in text) == colour
    read = havilering.read(io.BytesIO(text.encode(encoding)))
    assert [record.to_json() for record in read] == [record.to_json() for record in printed]


@pytest.mark.parametrize(
    "command",
    ["analyse - --cards", "analyse - --goal duel --cards", "review - --goal max", "review - --goal duel", "rebuild -"],
)
def test_an_answer_reads_back_as_its_deal(run, command):
    game = havilering.rebuild(next(havilering.partitions(ranks="2468J")), season="S")
    (read,) = parse(run(*command.split(), stdin=json.dumps(game.to_json())).out)
    assert summary(read) == summary(game)


def test_an_ending_that_is_mostly_suit_symbols_is_utf_8():
    text = "Seat 2 deals, diamonds in season\nSeat 0  Q♠\nSeat 1  8♥\nSeat 2  3♣\nSeat 3  2♦\nSeat 2 leads\n\n"
    assert next(havilering.read(io.BytesIO(text.encode()))).hands == (("QS",), ("8H",), ("3C",), ("2D",))
