"""Playing for the match, and reasons that hold."""

import dataclasses
import random
import re

import numpy as np
import pytest

import havilering
from havilering import Position, hint
from havilering.bots.races import match_model
from havilering.rules.notation import in_words
from havilering.rules.view import fitting_deals
from helpers import GAMES, random_position

MODEL = match_model(havilering.Rules())


def chance_by_trying_everything(position, before, finish):
    """Of seats 0 and 2."""
    even, odd = (score + gained for score, gained in zip(before, position.scores, strict=True))
    goal = 121 + (finish == "hand")
    if max(even, odd) >= goal and even != odd and (finish == "trick" or position.finished):
        return float(even > odd)
    if position.finished:
        return MODEL.chances(np.array([goal - even]), np.array([goal - odd]))[0, 0]
    chances = [chance_by_trying_everything(Position(position, [card]), before, finish) for card in position.legal_cards]
    return (min if position.turn % 2 else max)(chances)


def at(position, now, **more):
    before = tuple(score - gained for score, gained in zip(now, position.scores, strict=True))
    return dataclasses.replace(position.view(), match_scores=before, **more)


@pytest.mark.parametrize(("bot", "finish"), [("master", "trick"), ("expert", "hand")])
def test_chances_equal_exhaustive_search_where_every_hand_is_known(bot, finish):
    checked = 0
    for seed in range(1500):
        position, chance = random_position(seed, 40 + seed % 6), random.Random(seed)
        if fitting_deals(position.view()) == 1 and len(position.legal_cards) > 1 and checked < 12:
            view = at(position, (chance.randint(108, 120), chance.randint(108, 120)), finish=finish)
            advice = hint(view, cards=True, bot=bot)
            even = {
                card: chance_by_trying_everything(Position(position, [card]), view.match_scores, finish)
                for card in position.legal_cards
            }
            true = {card: 1 - each if position.turn % 2 else each for card, each in even.items()}
            assert {card: each.mean for card, each in advice.chances.items()} == pytest.approx(true, abs=1e-4)
            assert true[advice.card] == pytest.approx(max(true.values()))
            checked += 1
    assert checked == 12


def test_a_card_that_wins_the_match_is_taken_and_said():
    changed = 0
    for seed in range(25):
        position = random_position(seed, 4 * (seed % 8) + 3)
        tricks = {card: Position(position, [card]).tricks[-1] for card in position.legal_cards}
        winning = [card for card, trick in tricks.items() if trick.score and trick.winner % 2 == position.turn % 2]
        if winning:
            advice = hint(at(position, (118, 120) if position.turn % 2 else (120, 118)), bot="master:16")
            assert (advice.card in winning, advice.why) == (True, f"{in_words([advice.card])} wins the match.")
            changed += hint(position, bot="master:16").card not in winning
    assert changed


def test_far_from_the_target_nothing_changes():
    position = random_position(3, 9)
    assert hint(at(position, (60, 70)), cards=True).to_json() == hint(position, cards=True).to_json()
    first, *_, last = havilering.match(number=2, bots="master:4").games
    assert first.line == next(havilering.simulate(seed=2, bots="master:4")).line
    moves = havilering.review(last, seat=0, bot="master:8").moves
    assert (moves[-1].loss, 0 <= moves[-1].chance <= 1) == (0, True)


def test_the_model_fits_bots_matches():
    starts = [
        (game.match_scores, match.winner)
        for match in havilering.matches(500, number=1, bots="standard")
        for game in match.games[5:6]
    ]
    expected = np.array(
        [MODEL.chances(np.array([121 - even]), np.array([121 - odd]))[0, 0] for (even, odd), _ in starts]
    )
    won = np.array([winner == 0 for _, winner in starts])
    for group in (expected < 0.3, expected > 0.7):
        assert expected[group].mean() == pytest.approx(won[group].mean(), abs=0.06)


def test_a_reasons_parts_add_up_and_a_kept_card_is_explained():
    moves = [move for game in GAMES[:2] for move in havilering.review(game, bot="master:64").moves if move.reason]
    sums = [
        re.search(
            r"does ([0-9.]+) points better .*: ([0-9.]+) (\w+) in this trick, and ([0-9.]+) (\w+) later",
            move.reason.why,
        )
        for move in moves
    ]
    assert len(list(filter(None, sums))) > 5
    for move, found in zip(moves, sums, strict=True):
        if found:
            parts = [float(found[place]) * (1 if found[place + 1] == "better" else -1) for place in (2, 4)]
            assert sum(parts) == pytest.approx(float(found[1])) == pytest.approx(move.loss, abs=0.056)
    assert any("Kept, " in move.reason.why for move in moves)


def test_every_time_and_never_hold_in_any_deal_and_with_any_replies():
    claims = 0
    for seed in range(40):
        view = random_position(seed, 4 * (seed % 11) + 1 + seed % 3).view()
        advice, chance = hint(view, cards=True, bot="expert:48"), random.Random(seed)
        for card, reason in advice.reasons.items():
            found = re.match(r".. wins this trick ([a-z0-9 ]+), and .. ([a-z0-9 ]+)", reason.why)
            for played, often in zip((advice.card, card), found.groups(), strict=True) if found else ():
                if often in ("every time", "never"):
                    claims += 1
                    for _ in range(40):
                        position = Position(view.sample(chance), [played])
                        while position.trick:
                            position.play(chance.choice(position.legal_cards))
                        assert (position.tricks[-1].winner == view.seat) == (often == "every time")
    assert claims > 5
