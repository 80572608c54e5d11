"""Estimates, and the reviews that rest on them."""

import statistics

import pytest

import havilering
from havilering import Position, UsageError, analyse
from helpers import random_position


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
