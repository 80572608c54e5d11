"""A guess at what the leader's side will gain from a position at the start of a trick.

Technique: an n-tuple network. A position has a few features for each suit, each feature has a weight, and the weights
add up. Places are counted from the leader. A suit's *holders* are the set of places that have a card of it, and its
*owners* are the places with its highest cards. `scripts/fit_evaluation` fits the weights to solved endings.
"""

import functools
import json
from importlib import resources

import numpy as np

from havilering.catalogue.tables import patterns
from havilering.compiled.cards import in_suit, seat_at, suit_of
from havilering.rules.house import STANDARD, Rules
from havilering.runtime.bits import bit, has_bit
from havilering.runtime.intrinsics import highest_bit, popcount
from havilering.runtime.jit import inline
from havilering.runtime.records import Record, layout, new_record
from havilering.search.analysis.duel.deal_tables import hand_of

_NOBODY = 4
# Where each group of features starts.
_OWNERS = 0  # the owners of the top three cards, and the holders
_TRUMPS = _OWNERS + 5**3 * 16  # the top card's owner, the holders, and the holders of the suit that trumps it
_CYCLE = _TRUMPS + 5 * 16 * 16  # the holders of this suit and of the next two
_LENGTHS = _CYCLE + 16**3  # each place's length, up to 3, and the top card's owner
_JACK = _LENGTHS + 4**4 * 5  # its owner, the dealer's place, its suit's holders, and the top card's owner
FEATURE_COUNT = _JACK + 5 * 4 * 16 * 5
FEATURES_A_POSITION = 17
WEIGHT_UNIT = 32  # weights are whole numbers of 1/32 points
_SCALE_UNIT = 256
EVALUATION = layout(
    jack=np.int64,
    dealer=np.int64,
    scale=(np.int64, 14),  # by tricks left
    offset=(np.int64, 14),
    features=(np.int64, FEATURES_A_POSITION),
    weights=(np.int16, FEATURE_COUNT),
)
Hands = tuple[int, int, int, int]


def _mean_points(rules: Rules) -> float:
    points = patterns(rules).points
    return float(points[points >= 0].mean())


@functools.cache
def _fitted() -> dict[str, list[float]]:
    return dict(json.loads(resources.files(__package__).joinpath("weights.json").read_bytes()))


def new_evaluation(rules: Rules) -> Record:
    """The fit is to the standard rules. Under others it is only scaled, by the mean points of a trick."""
    evaluation = new_record(EVALUATION)
    fitted = _fitted()
    stakes = _SCALE_UNIT * _mean_points(rules) / _mean_points(STANDARD)
    evaluation.weights[:] = fitted["weights"]
    evaluation.scale[:] = np.round(stakes * np.array(fitted["scale"]))
    evaluation.offset[:] = (
        np.round(stakes * WEIGHT_UNIT * (np.array(fitted["offset"]))) + _SCALE_UNIT * WEIGHT_UNIT // 2
    )
    return evaluation


@inline
def _holders(hands: Hands, suit: int) -> int:
    holders = 0
    for place in range(4):
        holders |= bit(place) * (in_suit(hands[place], suit % 4) != 0)
    return holders


@inline
def _owner(hands: Hands, cards: int) -> int:
    """Of the one card in a set, or _NOBODY if it is empty."""
    return (hands[1] & cards != 0) + 2 * (hands[2] & cards != 0) + 3 * (hands[3] & cards != 0) + _NOBODY * (cards == 0)


@inline
def _top_card(cards: int) -> int:
    """As a set."""
    return cards & bit(highest_bit(cards | 1))


@inline
def find_features(evaluation: Record, tables: Record, packed_hands: int, leader: int) -> None:
    hands = (
        tables.cards[leader, hand_of(packed_hands, leader)],
        tables.cards[seat_at(leader, 1), hand_of(packed_hands, seat_at(leader, 1))],
        tables.cards[seat_at(leader, 2), hand_of(packed_hands, seat_at(leader, 2))],
        tables.cards[seat_at(leader, 3), hand_of(packed_hands, seat_at(leader, 3))],
    )
    everything = hands[0] | hands[1] | hands[2] | hands[3]
    features = evaluation.features
    for suit in range(4):
        cards = in_suit(everything, suit)
        top_owner = _owner(hands, _top_card(cards))
        owners = 0
        for _ in range(3):
            owners = 5 * owners + _owner(hands, _top_card(cards))
            cards ^= _top_card(cards)
        lengths = 0
        for place in range(4):
            lengths = 4 * lengths + min(3, popcount(in_suit(hands[place], suit)))
        with_trumps = 16 * _holders(hands, suit) + _holders(hands, suit + 1)
        features[4 * suit] = _OWNERS + 16 * owners + _holders(hands, suit)
        features[4 * suit + 1] = _TRUMPS + 256 * top_owner + with_trumps
        features[4 * suit + 2] = _CYCLE + 16 * with_trumps + _holders(hands, suit + 2)
        features[4 * suit + 3] = _LENGTHS + 5 * lengths + top_owner
    jack_suit = suit_of(evaluation.jack)
    about_jack = 4 * _NOBODY * 16 * 5
    if has_bit(everything, evaluation.jack):
        places = 4 * _owner(hands, bit(evaluation.jack)) + seat_at(evaluation.dealer, -leader)
        about_jack = 5 * (16 * places + _holders(hands, jack_suit)) + _owner(
            hands, _top_card(in_suit(everything, jack_suit))
        )
    features[16] = _JACK + about_jack


@inline
def evaluate(evaluation: Record, tables: Record, hands: int, leader: int, tricks: int) -> int:
    """In whole points."""
    find_features(evaluation, tables, hands, leader)
    total = 0
    for index in range(FEATURES_A_POSITION):
        total += evaluation.weights[evaluation.features[index]]
    return int((total * evaluation.scale[tricks] + evaluation.offset[tricks]) // (_SCALE_UNIT * WEIGHT_UNIT))
