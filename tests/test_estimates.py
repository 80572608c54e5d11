"""Estimates, and the reviews that rest on them."""

import random
import statistics

import pytest

import havilering
from havilering import Position, UsageError, analyse, review
from havilering.play.advice import seen_move
from havilering.play.levels import built_in
from helpers import GAMES, random_position


def test_an_estimate_lies_within_true_bounds_and_nears_the_value():
    errors = {1: [], 4: []}
    for game in havilering.simulate(12, seed=77, bots="standard"):
        ending = Position(game.deal, game.line[:24])
        value = analyse(ending, "duel").value
        for depth, found in errors.items():
            guess = analyse(ending, "duel", depth=depth)
            assert (guess.status, guess.depth) == ("stopped", depth)
            assert guess.lower <= min(value, guess.estimate) <= max(value, guess.estimate) <= guess.upper
            found.append(abs(guess.estimate - value))
        assert analyse(ending, "duel", depth=7).status == "proven"
    assert statistics.fmean(errors[4]) < min(1.5, statistics.fmean(errors[1]))


def test_each_card_has_an_estimate():
    position = random_position(2, 5)
    guess = analyse(position, "duel", depth=2, cards=True)
    assert set(guess.card_estimates) == set(position.legal_cards)
    best = min if position.turn % 2 else max
    assert guess.estimate == best(guess.card_estimates.values()) == analyse(position, "duel", depth=2).estimate
    with pytest.raises(UsageError, match="takes no depth"):
        analyse(position, "min", depth=2)


def test_a_duel_review_covers_every_trick_and_says_what_is_proven():
    moves = review(GAMES[0], "duel", nodes=100_000, seat=1).moves
    assert [(move.trick, move.seat) for move in moves] == [(trick, 1) for trick in range(1, 14)]
    assert (moves[0].status, moves[-1].status) == ("estimated", "proven")
    assert all(bool(move.better) == (move.loss > 0) for move in moves)


def test_a_review_by_what_was_seen_blames_only_what_is_clear():
    (game,) = havilering.simulate(bots="random,expert,random,expert")
    seen = review(game, "seen")
    assert all(move.status == "estimated" and bool(move.better) == (move.loss > move.margin) for move in seen.moves)
    losses = [player.loss for player in seen.players]
    assert losses[0] == pytest.approx(sum(move.loss for move in seen.moves if move.seat == 0 and move.better))
    assert min(losses[0], losses[2]) > max(losses[1], losses[3])
    assert review(game, "seen", seat=2).moves == tuple(move for move in seen.moves if move.seat == 2)


def test_unseen_cards_do_not_change_a_verdict():
    position = random_position(5, 21)
    other, card = position.view().sample(random.Random(1)), position.legal_cards[0]
    assert other.hands != position.hands
    assert seen_move(built_in("master"), other.view(), card) == seen_move(built_in("master"), position.view(), card)


@pytest.mark.parametrize(("name", "true_value"), [("max-max", 181), ("min-min", 5)])
def test_an_extreme_that_is_stopped_at_once_has_a_game_and_a_bound(name, true_value):
    found = havilering.extreme(name, nodes=0)
    assert havilering.verify(found.game).total == found.value
    assert min(found.value, found.bound) <= true_value <= max(found.value, found.bound)
    assert found.status == ("proven" if found.value == found.bound else "stopped")


@pytest.mark.parametrize("flush", [20, 100])
def test_the_highest_total_is_found_when_flushes_are_dear(flush):
    highest = havilering.extreme("max-max", rules={"Flush": flush})
    assert highest.status == "proven"
    assert havilering.verify(highest.game).total == highest.value > 12 * flush
