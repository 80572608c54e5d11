"""Hints from one hand, and reviews by the same adviser."""

import dataclasses
import json
import random
import re

import pytest

import havilering
from havilering import IllegalPlayError, Position, UsageError, hint
from helpers import GAMES, random_position


def view_json(position, **changes):
    deal = position.deal
    fields = {
        "seat": position.turn,
        "dealer": deal.dealer,
        "seasonal_suit": deal.seasonal_suit,
        "played": position.line,
    }
    return json.dumps({"format": "havilering.view/1", **fields, "hand": position.hands[position.turn], **changes})


@pytest.mark.parametrize("rules", [{}, {"trumps": "season", "ranks": "789TJQKA"}])
def test_a_review_never_blames_the_hint(rules):
    position = Position(next(havilering.deals(number=3, rules=rules)))
    while not position.finished:
        position.play(hint(position).card if position.turn == 1 else position.legal_cards[0])
    assert {move.loss for move in havilering.review(position, "seen", seat=1).moves} == {0}
    assert any(move.better for move in havilering.review(position, "seen", seat=0).moves)


def test_one_hand_gets_the_advice_of_the_whole_position(run):
    position = random_position(2, 13)
    advice = hint(position, cards=True)
    seat, card, rules = advice
    assert (seat, rules) == (position.turn, havilering.Rules())
    assert set(advice.cards) == set(position.legal_cards)
    assert card == max(advice.cards, key=lambda each: advice.cards[each].mean)
    assert hint(position.view(), cards=True).cards == advice.cards

    typed = (
        f"Dealer: W, season: D\n{'NESW'[seat]}: {' '.join(position.hands[seat])}\nPlayed: {' '.join(position.line)}\n"
    )
    for text in (view_json(position), view_json(position, hand=position.deal.hands[seat]), typed):
        assert run("hint", "-", "--cards", "--json", stdin=text).objects == [advice.to_json()]
    assert "only `hint` takes" in run("analyse", "-", stdin=typed).err


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        ("5H 5H", "seat 1 cannot have played 5H: it was played before"),
        ("2D", "seat 0 cannot have played 2D: seat 2 holds it"),
        ("5D 6D 2H", "seat 2 cannot have played 2H: that seat holds a diamond"),
        ("AD 5H 2D 6D 7D 8D", "cannot have played [78]D: that seat has failed to follow diamonds"),
        ("5D 5S 2D 6S 7H 7S 8S", "cannot have played"),
    ],
)
def test_an_impossible_history_is_refused_at_its_card(run, played, cause):
    hand = "2D 3D 4D 2H 3H 4H 2S 3S 4S 2C 3C 4C 5C"
    text = json.dumps({"seat": 2, "dealer": 3, "seasonal_suit": "D", "hand": hand.split(), "played": played.split()})
    outcome = run("hint", "-", stdin=text)
    assert outcome.code == 1
    assert re.search(cause, outcome.err)


def test_a_view_that_a_program_made_up_is_checked():
    view = random_position(1, 6).view()
    with pytest.raises(IllegalPlayError, match="leaders are not the winners"):
        hint(dataclasses.replace(view, tricks=(view.tricks[0], ((view.tricks[1][0] + 1) % 4, view.trick))))
    with pytest.raises(UsageError, match="searches sampled deals"):
        hint(view, cards=True, bot="network")


def test_the_expert_stands_in_under_other_rules_and_says_so(run):
    outcome = run(
        "hint", "-", "--json", stdin=json.dumps(next(havilering.deals(number=1, rules={"Pair": 0})).to_json())
    )
    assert (outcome.objects[0]["bot"], "No network knows these rules" in outcome.err) == ("expert", True)


def test_the_masters_values_lie_among_those_of_the_possible_deals():
    position = random_position(4, 48)
    (value,) = hint(position, cards=True).cards.values()
    sign = 1 - 2 * (position.turn % 2)
    ends = [havilering.analyse(position.view().sample(random.Random(seed)), "duel").value for seed in range(60)]
    assert min(sign * end for end in ends) <= value.mean <= max(sign * end for end in ends)


@pytest.mark.parametrize("bots", ["network", lambda view, rng: view.legal_cards[0]])
def test_bots_can_play_on_from_a_position(bots):
    position = Position(GAMES[1].deal, GAMES[1].line[:18])
    (game,) = havilering.simulate(deals=position, bots=bots, play_on=True)
    assert game.line[:18] == position.line
    assert havilering.verify(game).complete
