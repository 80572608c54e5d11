"""Deals that meet wants about hands."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

import havilering
from havilering import Deal, Rules, deals
from havilering.dealing.to_order import parse_order
from havilering.rules.cards import RANKS, deck_of
from helpers import chi_square


def every_deal(cards, size):
    if not cards:
        yield ()
    for hand in combinations(cards, size):
        yield from ((hand, *rest) for rest in every_deal([card for card in cards if card not in hand], size))


@pytest.mark.parametrize(
    ("holds", "want"),
    [
        ((), ["voids>=10", "longest_suit=2"]),
        ("1:2D", ["voids=9", "length.3.S<1"]),
        ("0:2D 3H", ["longest_suit<2", "shape.W=1-1-0-0"]),
    ],
)
def test_every_deal_that_meets_the_wants_is_equally_likely(holds, want):
    rules = Rules(ranks="23")
    order = parse_order(holds, want, "23", rules, True)
    every = [Deal(hands, rules=rules) for hands in every_deal(deck_of("23"), 2)]
    true = {
        tuple(map(frozenset, deal.hands))
        for deal in every
        if all(each.is_met_by(deal) for each in order.wants)
        and all(map(set.issubset, map(set, order.held), deal.hands))
    }
    assert order.share() == Fraction(len(true), len(every))
    drawn = Counter(
        tuple(map(frozenset, deal.hands))
        for deal in deals(40 * len(true), number=1, rules=rules, holds=holds, want=want)
    )
    assert drawn.keys() == true
    assert abs(chi_square(drawn.values(), len(true))) < 4


def share_of(*want):
    return parse_order((), want, RANKS, Rules(), True).share()


def test_the_odds_of_the_whole_pack_are_exact():
    assert share_of("voids>=0") == 1
    assert share_of("shape.2=4-3-3-3") == Fraction(4 * comb(13, 4) * comb(13, 3) ** 3, comb(52, 13))
    assert share_of("voids=12") == Fraction(24, comb(52, 13) * comb(39, 13) * comb(26, 13))
    lengths = Counter(
        sum(card[1] == "S" for card in deal.hands[3]) for deal in deals(20_000, number=2, want="length.0.S=9")
    )
    for length, count in lengths.items():
        chance = comb(4, length) * comb(35, 13 - length) / comb(39, 13)
        assert abs(count - 20_000 * chance) < 4 * (20_000 * chance) ** 0.5


def test_the_commands_say_the_share_and_play_the_same_deals(run):
    dealt = run("deal", "-n", 3, "--number", 5, "--want", "voids>=8", "--json")
    assert "1 deal in " in dealt.err
    for command in (["simulate", "--bots", "random", "--store", "games"], ["survey"]):
        results = run(*command, "-n", 3, "--seed", 5, "--want", "voids>=8", "--json").objects
        assert [each.get("game", each)["hands"] for each in results] == [deal["hands"] for deal in dealt.objects]
    assert run("simulate", "--bots", "random", "--store", "games", "--seed", 5, "--want", "voids>=7").code == 2
    assert run("deal", "--want", "total=5").code == run("deal", "--want", "voids=1", "--style", "whist").code == 2
    assert run("deal", "--want", "voids=12", "--holds", "0:AS AH").code == 1
    assert next(deals(holds="3:J3.Q85.KT964.A72")).hands[3][:2] == ("4D", "6D")
    assert havilering.verify(next(deals(want="voids=12"))).valid
