"""The duel's evaluation, against the same network in NumPy."""

import numpy as np
import pytest

from havilering.compiled.cards import card_set
from havilering.compiled.open_features import FEATURE_COUNT, MOST_FEATURES, Placed, find_features
from havilering.jit import kernel
from havilering.rules.cards import CARD_INDEX
from havilering.search.analysis.duel.evaluation import (
    FIRST_UNIT,
    WEIGHT_UNIT,
    Evaluator,
    fitted_weights,
    network_output,
    new_network,
)
from helpers import random_ending


@kernel("a test")
def compiled_output(network, evaluator, position):
    return network_output(network, evaluator, position)


def features_of(position):
    features = np.zeros(MOST_FEATURES, np.int64)
    return features[: find_features(position, features)]


def placed(seed, tricks):
    deal = random_ending(seed, tricks)
    return Placed(tuple(map(card_set, deal.hands)), CARD_INDEX["JD"], deal.dealer)


@pytest.mark.parametrize("tricks", [2, 5, 9, 13])
def test_the_network_matches_its_twin(tricks):
    weights = fitted_weights()
    network = new_network(weights)
    for seed in range(20):
        position = placed(seed, tricks)
        first = np.maximum(weights.first[features_of(position)].sum(axis=0), 0)
        *sums, direct = weights.second @ first
        second = np.maximum(np.array(sums) // WEIGHT_UNIT + weights.second_bias, 0)
        points = (direct + second @ weights.output) / (FIRST_UNIT * WEIGHT_UNIT)
        assert compiled_output(network, Evaluator(), position) == np.floor(4 * points)


def test_features_tell_each_card_suit_and_rank():
    for seed in range(40):
        deal = random_ending(seed, 2 + seed % 12)
        cards = [card for hand in deal.hands for card in hand]
        features = features_of(placed(seed, 2 + seed % 12)).tolist()
        expected = 1 + len(cards) + 3 * 4 + len({card[0] for card in cards}) + ("JD" in cards)
        assert len(set(features)) == len(features) == expected
        assert 0 <= min(features) <= max(features) < FEATURE_COUNT
        assert {52 * place + CARD_INDEX[card] for place, hand in enumerate(deal.hands) for card in hand} <= set(
            features
        )
