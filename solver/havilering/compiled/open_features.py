"""What a network is told of four open hands at the start of a trick: the numbers of the features that they have.

The duel's evaluation and the bots' value network both read these, so a change here needs both to be trained again.
Places are counted from the leader. The *holders* of some cards are the set of places that have one of them.
"""

from typing import NamedTuple

from havilering.compiled.cards import in_rank, in_suit, suit_of
from havilering.jit import Array, bit, each_bit, has_bit, highest_bit, inline, popcount

_NOBODY = 4
# Where each group starts.
_CARDS = 0  # by place and card
_SUIT_HOLDERS = _CARDS + 4 * 52  # by suit and its holders
_TOP_OWNERS = _SUIT_HOLDERS + 4 * 16  # by suit and the places with its top three cards
_LENGTHS = _TOP_OWNERS + 4 * 5**3  # by suit and each place's length, up to 3
_RANK_HOLDERS = _LENGTHS + 4 * 4**4  # by rank and its holders
_JACK = _RANK_HOLDERS + 13 * 16  # by its suit, its owner and the dealer's place
_TRICKS = _JACK + 4 * 4 * 4  # by how many are left
FEATURE_COUNT = _TRICKS + 14
MOST_FEATURES = 52 + 3 * 4 + 13 + 2  # of one position
Hands = tuple[int, int, int, int]


class Placed(NamedTuple):
    hands: Hands
    jack: int  # the card Jack Havel
    dealer: int


@inline
def _holders(hands: Hands, cards: int) -> int:
    holders = 0
    for place in range(4):
        holders |= bit(place) * (hands[place] & cards != 0)
    return holders


@inline
def _owner(hands: Hands, cards: int) -> int:
    """Of the one card in a set, or _NOBODY if it is empty."""
    return (hands[1] & cards != 0) + 2 * (hands[2] & cards != 0) + 3 * (hands[3] & cards != 0) + _NOBODY * (cards == 0)


@inline
def _top_owners(hands: Hands, cards: int) -> int:
    owners = 0
    for _ in range(3):
        top = cards & bit(highest_bit(cards | 1))
        owners = 5 * owners + _owner(hands, top)
        cards ^= top
    return owners


@inline
def _lengths(hands: Hands, cards: int) -> int:
    lengths = 0
    for place in range(4):
        lengths = 4 * lengths + min(3, popcount(hands[place] & cards))
    return lengths


@inline
def find_features(position: Placed, features: Array) -> int:
    """Returns how many."""
    hands, jack, dealer = position
    everything = hands[0] | hands[1] | hands[2] | hands[3]
    features[0] = _TRICKS + popcount(hands[0])
    count = 1
    for place in range(4):
        for card in each_bit(hands[place]):
            features[count] = _CARDS + 52 * place + card
            count += 1
    for suit in range(4):
        cards = in_suit(everything, suit)
        features[count] = _SUIT_HOLDERS + 16 * suit + _holders(hands, cards)
        features[count + 1] = _TOP_OWNERS + 5**3 * suit + _top_owners(hands, cards)
        features[count + 2] = _LENGTHS + 4**4 * suit + _lengths(hands, cards)
        count += 3
    for rank in range(13):
        holders = _holders(hands, in_rank(everything, rank))
        features[count] = _RANK_HOLDERS + 16 * rank + holders
        count += holders != 0  # kept or overwritten, without a branch
    if has_bit(everything, jack):
        features[count] = _JACK + 16 * suit_of(jack) + 4 * _owner(hands, bit(jack)) + dealer
        count += 1
    return count
