"""When a match is near its end, and what each way of finishing the hand is then worth."""

import functools
import math

import numpy as np

from havilering.bots.kernels.playouts import Race
from havilering.bots.learning.endgame import EXACT_TRICKS
from havilering.bots.levels import built_in
from havilering.bots.playing import Starts, chance_keys, play_games
from havilering.dealing.in_bulk import random_card_sets
from havilering.errors import StoppedError
from havilering.measuring.match_chances import MatchModel
from havilering.rules.house import Rules, common_factor, in_lowest_terms, most_for_a_trick
from havilering.rules.standing import Scores, added, ending_of
from havilering.rules.view import View, fitting_deals

_HANDS = 2000  # from which the model learns what tricks score
_EXACT_IN_ONE_DEAL = 6  # tricks
_EXACT_IN_A_PLAYOUT = 2
_MOST_GAINED = 8  # times a hand's mean points; the table has no room for more
_NEVER = 2**40
NO_RACE = Race(np.zeros((1, 1)), _NEVER, _NEVER, 0)


@functools.lru_cache(maxsize=8)
def match_model(rules: Rules) -> MatchModel:
    hands = range(1, _HANDS + 1)
    starts = Starts(random_card_sets(1, hands, rules.ranks), np.full(_HANDS, 3), chance_keys(1, hands), "D", rules)
    if len(games := play_games(starts, [built_in("standard")] * 4)) < _HANDS:
        raise StoppedError("the games were cancelled")
    return MatchModel(games.scores)


def scores_now(view: View) -> Scores | None:
    return None if view.match_scores is None else added(view.match_scores, view.scores)


def is_won(view: View) -> bool:
    scores = scores_now(view)
    return scores is not None and ending_of(view, view.rules).winner(scores, hand_is_over=False) is not None


def plays_for_the_match(view: View) -> bool:
    """Once a side is within one hand's points of the target, until it gets there."""
    if (scores := scores_now(view)) is None or is_won(view):
        return False
    hand_points = match_model(in_lowest_terms(view.rules)).hand_points * common_factor(view.rules)
    return ending_of(view, view.rules).target - max(scores) <= hand_points


def race_for(view: View, unit: float = 1) -> Race:
    """For kernels in which a point stands for `unit` of the view's."""
    scores, ending = scores_now(view), ending_of(view, view.rules)
    assert scores
    factor, model = common_factor(view.rules), match_model(in_lowest_terms(view.rules))
    most = min(
        len(view.hand) * most_for_a_trick(view.rules),
        max(_MOST_GAINED * model.hand_points * factor, ending.target - max(scores)),
    )
    even, odd = (score + np.round(unit * np.arange(math.ceil(most / unit) + 2)).astype(np.int64) for score in scores)
    goal = ending.target + (ending.finish == "hand")
    chances = model.chances(*(-((score - goal) // factor) for score in (even, odd)))
    lead = even[:, None] - odd
    is_over = (np.maximum(even[:, None], odd) >= goal) & (lead != 0)
    chances = np.where(is_over, lead > 0, chances)

    needs = [math.ceil((goal - score) / unit - 1e-9) if ending.finish == "trick" else _NEVER for score in scores]
    needs = [need if need < len(even) else _NEVER for need in needs]  # beyond the table, its edge stands in
    exact = _EXACT_IN_ONE_DEAL if fitting_deals(view) == 1 else EXACT_TRICKS
    return Race(chances, needs[0], needs[1], 4 * (exact if len(view.hand) <= exact else _EXACT_IN_A_PLAYOUT))
