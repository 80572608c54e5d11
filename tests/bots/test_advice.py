"""Hints from one hand, and reviews by the same adviser."""

import dataclasses
import json
import random
import re
from collections import Counter

import pytest

import havilering
import naive
from havilering import IllegalPlayError, Position, UsageError, hint
from havilering.rules.view import fitting_deals
from helpers import GAMES, SAMPLES, random_position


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
    seat, card, rules = advice.seat, advice.card, advice.rules
    assert (seat, rules) == (position.turn, havilering.Rules())
    assert set(advice.cards) == set(position.legal_cards)
    assert card == max(advice.cards, key=lambda each: advice.cards[each].mean)
    assert hint(position.view(), cards=True).cards == advice.cards

    typed = (
        f"Dealer: W, season: D\n{'NESW'[seat]}: {' '.join(position.hands[seat])}\nPlayed: {' '.join(position.line)}\n"
    )
    for text in (view_json(position), view_json(position, hand=position.deal.hands[seat]), typed):
        assert run("hint", "-", "--cards", "--json", stdin=text).objects == [advice.to_json()]
    assert "for `hint` or `review`" in run("analyse", "-", stdin=typed).err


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


def test_the_sample_whose_voids_give_every_hand_away(run):
    (advice,) = run("hint", SAMPLES / "every-hand-known.json", "--cards", "--json").objects
    assert (advice["card"], advice["cards"]["2C"]["mean"], advice["cards"]["KS"]["low"]) == ("2C", 7, 5)
    assert advice["reasons"]["KS"]["behind"] == {"mean": 2, "low": 2, "high": 2}


@pytest.mark.parametrize("bot", ["master", "expert"])
def test_advice_equals_exhaustive_search_where_one_deal_fits(bot):
    checked = Counter()
    for seed in range(1500):
        position = random_position(seed, 28 + seed % 20, style="random", rules={"Pair": 4} if seed % 2 else None)
        if fitting_deals(position.view()) == 1 and len(position.legal_cards) > 1:
            sign, advice = 1 - 2 * (position.turn % 2), hint(position, cards=True, bot=bot)
            exact = naive.card_values(position.as_deal(), "duel")
            assert advice.cards == {card: (sign * value,) * 3 for card, value in exact.items()}
            assert sign * exact[advice.card] == max(sign * value for value in exact.values())
            checked[len(position.view().hand)] += 1
    assert checked.total() >= 10


def test_a_long_ending_with_every_hand_known_is_searched():
    suits = [[rank + suit for rank in "23456789TJQKA"] for suit in "DHSC"]
    suits[0][:3], suits[1][:3] = suits[1][:3], suits[0][:3]
    chance, position = random.Random(1), Position(havilering.Deal(suits))
    while len(position.line) < 28 or len(position.legal_cards) < 2 or fitting_deals(position.view()) > 1:
        position.play(chance.choice(position.legal_cards))
    sign, exact = 1 - 2 * (position.turn % 2), havilering.analyse(position, "duel", cards=True).cards
    assert len(position.view().hand) > 4
    assert {card: value.mean for card, value in hint(position, cards=True).cards.items()} == {
        card: sign * value for card, value in exact.items()
    }


@pytest.mark.parametrize("bot", ["master:64", "expert:160"])
@pytest.mark.parametrize("moves", [0, 7, 22, 39, 48])
def test_the_reasons_agree_with_the_values(bot, moves):
    position = random_position(moves, moves)
    advice = hint(position, cards=True, bot=bot)
    for card, reason in advice.reasons.items():
        assert reason.now + reason.later == pytest.approx(advice.cards[card].mean, abs=1e-4)
        assert reason.behind.mean == pytest.approx(advice.cards[advice.card].mean - advice.cards[card].mean, abs=1e-4)
        assert 0 <= reason.wins_trick <= reason.side_wins_trick <= 1
        assert ("are close" in reason.why) == (
            card != advice.card and not (reason.behind.low > 0 and reason.behind.mean >= 0.05)
        )
        if moves % 4 == 3:  # the card completes the trick, so that much is certain
            trick = Position(position, [card]).tricks[-1]
            sign = 1 if (trick.winner - position.turn) % 2 == 0 else -1
            assert (reason.now, reason.wins_trick) == (sign * trick.score, trick.winner == position.turn)


def test_a_hint_shows_the_position_in_the_users_words_and_says_why(run):
    text = run("hint", SAMPLES / "reading/plays/view-wrapped.txt", "--cards").out
    assert "Trick  2: West led 2♠ 3♠ 5♠" in text
    assert re.search("would play [AJ]♠ for South", text)
    (advice,) = run("hint", SAMPLES / "reading/plays/view-wrapped.txt", "--cards", "--json").objects
    assert "wins this trick every time, and 4♠ never" in advice["reasons"]["4S"]["why"]


def test_one_hand_of_a_short_hand_is_reviewed_as_in_the_whole_game(run):
    plays = SAMPLES / "reading/plays"
    (short,) = run("review", plays / "view-of-a-last-hand.txt", "--goal", "seen", "--json").objects
    (whole,) = run("review", plays / "game-with-one-hand.txt", "--goal", "seen", "--seat", 0, "--json").objects
    assert short["moves"] == whole["moves"][:6]
    assert all(("reason" in move) == bool(move["better"]) for move in whole["moves"])
    assert "--goal seen" in run("review", plays / "view-of-a-last-hand.txt", "--goal", "min").err


@pytest.mark.parametrize("change", [{"dealer": 7}, {"seasonal_suit": "X"}])
def test_a_views_dealer_and_season_are_checked(change):
    with pytest.raises(havilering.HavileringError, match=r"dealer|season"):
        hint(dataclasses.replace(random_position(1, 6).view(), **change))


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
