"""The end of a match: how well its chances are modelled, and what knowing the score is worth."""

from dataclasses import replace
from itertools import count

import numpy as np

import havilering
from havilering.bots.advice import card_of
from havilering.bots.levels import built_in
from havilering.bots.playing import chance_key, choose
from havilering.bots.races import match_model
from havilering.rules.position import Position
from havilering.rules.standing import Ending, added
from research.setting import mean_with_margin, share

_BANDS = 5


def _calibration(setting):
    """From one score of each match between `network` bots, in bands of the chance that the model gave."""
    model, rules = match_model(havilering.Rules()), havilering.Rules()
    starts = []
    for match in havilering.matches(setting.size(2000, 20), number=1, bots="network"):
        # The first hand that begins with a side on 90: that is chosen with no sight of what follows.
        if late := [game.match_scores for game in match.games if max(game.match_scores) >= 90]:
            even, odd = (np.array([rules.target - score]) for score in late[0])
            starts.append((float(model.chances(even, odd)[0, 0]), match.winner == 0))
    bands = [[each for each in starts if int(each[0] * _BANDS) == band] for band in range(_BANDS)]
    return [
        {"expected": round(np.mean([chance for chance, _ in band]), 3), **share(sum(won for _, won in band), len(band))}
        for band in bands
        if band
    ]


def _winner_from_110_all(number, knowing_side):
    master, scores, ending = built_in("master"), (110, 110), Ending(121, "trick")
    for hand in count(1):
        deal = list(havilering.deals(hand, number=number))[-1]
        position = Position(replace(deal, match_scores=scores))
        while not position.finished:
            decide = card_of if position.turn % 2 == knowing_side else choose
            position.play(decide(master, position.view(), chance_key(number, hand)))
            if (winner := ending.winner(added(scores, position.scores), hand_is_over=False)) is not None:
                return winner
        scores = added(scores, position.scores)


def match_chances(setting):
    def wins(number):
        return np.mean([_winner_from_110_all(number, side) == side for side in (0, 1)])

    return {
        "calibration": _calibration(setting),
        "knowing_the_score_wins": mean_with_margin(setting.map(wins, range(1, setting.size(1000, 2) + 1))),
    }
