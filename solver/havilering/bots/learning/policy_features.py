"""What the policy network is told of one seat's view, and of each card that it may play.

A feature is a number, and each group of features has a range of its own. Suits are counted in a *frame* that starts
from the led suit and follows the trumps, so that what is learnt for one suit serves for all.

Trained files depend on these numbers. A change here needs a new version of their format.
"""

import functools
from itertools import combinations_with_replacement, permutations
from typing import Annotated, NamedTuple

import numpy as np

from havilering.bots.kernels.heuristic import ExpectedPoints, winning_so_far
from havilering.bots.kernels.world import Public, completed, legal_in, turn_of
from havilering.bots.learning.replies import last_reply, two_replies
from havilering.compiled.cards import above, card_of, for_side_of, in_rank, in_suit, rank_of, seat_at, suit_of
from havilering.compiled.play import Trumps
from havilering.compiled.scoring import Scoring, append_rank
from havilering.compiled.tricks import card_at, with_card
from havilering.compiled.voids import is_void, voids_of
from havilering.jit import (
    Array,
    Float32s,
    Int8s,
    Int16s,
    Int64s,
    Layout,
    bit,
    each_bit,
    fill,
    has_bit,
    inline,
    popcount,
)
from havilering.rules.cards import SUITS
from havilering.rules.trumps import contending_suits


class _Group(NamedTuple):
    """A range of features, one for each combination of up to four small numbers. The first number counts most."""

    start: int
    second_values: int
    third_values: int
    fourth_values: int


_group_sizes: list[int] = []


def _group(first_values: int, second_values: int = 1, third_values: int = 1, fourth_values: int = 1) -> _Group:
    """The next range, given how many values each of its numbers can take."""
    start = sum(_group_sizes)
    _group_sizes.append(first_values * second_values * third_values * fourth_values)
    return _Group(start, second_values, third_values, fourth_values)


@inline
def _feature(group: _Group, first: int, second: int = 0, third: int = 0, fourth: int = 0) -> int:
    return (
        group.start
        + ((first * group.second_values + second) * group.third_values + third) * group.fourth_values
        + fourth
    )


# Of the view.
_IN_PLAY = _group(2, 13, 4)  # whether a card is held or unseen, its rank and its suit
_TURN = _group(4, 14)  # the place, and the size of the hand
_LENGTHS = _group(4, 8, 14)  # a suit, and how many of it are held and unseen
_VOIDS = _group(4, 8, 4)  # a suit, which other seats are void in it, and the place
_JACK = _group(4, 4, 4, 4)  # where it is, its suit, the dealer, and the place
# Of a card.
_CARD = _group(4, 13, 4)  # the place, and the card's rank and suit
_HIGHER = _group(6, 3, 4, 4)  # higher cards of its suit unseen and held, the suit, and the place
_SUIT_LEFT = _group(8, 11, 4)  # cards of its suit held and unseen, and the suit
_RANK_LEFT = _group(4, 4, 13)  # the same for its rank
_NEIGHBOURS = _group(3**4, 2)  # where the two cards on each side of it are, and whether it leads
_IS_JACK = _group(2, 4, 4)  # with the dealer, and the place
_SEASON = _group(4, 4, 4, 3)  # the suit in season, the card's suit, the place, and how high the card is
_GAIN = _group(33)  # of a trick that it completes
_WINNER = _group(4, 14)  # of that trick, and the size of the hand
_STANDING = _group(3, 16, 3, 4)  # the place, the trick's suits, who is winning, and the higher cards unseen
_RANKS_SO_FAR = _group(13 + 91 + 455)  # as a multiset
_IF_FOLLOWED = _group(41, 4)  # what the last seat's reply should bring, and the chance that it cannot follow
_IF_NOT_FOLLOWED = _group(41, 4)
_AFTER_TWO_REPLIES = _group(25, 2, 2, 3)  # the same from second place, the later seats' voids, and the cards unseen
_LEAD_STAKE = _group(24, 5)  # what a trick with this lead should score, and the higher cards unseen
POLICY_FEATURES = sum(_group_sizes)

_MOST_OF_A_VIEW = 52 + 10
_OF_A_CARD = 11


class Frames(Layout):
    """Filled once for a set of rules and a season, and then only read."""

    suit: Annotated[Int64s, 4, 4]  # by the led suit and a suit: its number in that frame


class Options(Layout):
    """A turn's legal cards, with their features and ratings."""

    count: int
    cards: Annotated[Int8s, 13]
    led: Annotated[Int8s, 13]  # the suit that is led, if this card is played
    ratings: Annotated[Float32s, 13]
    shared_size: Annotated[Int8s, 4]  # by the led suit; 0 if no option has it
    shared: Annotated[Int16s, 4, _MOST_OF_A_VIEW]  # the features of the view
    own_size: Annotated[Int8s, 13]
    own: Annotated[Int16s, 13, _OF_A_CARD]


class Sight(NamedTuple):
    """What features are made from. `point_size` is the points that count as one."""

    scoring: Scoring
    expected: ExpectedPoints
    frames: Frames
    point_size: float


@functools.cache
def frames_for(kind: str, season: str) -> Frames:
    """After the led suit come those that trump it, and last those that it trumps."""

    def trumps(high: str, low: str) -> bool:
        return contending_suits(kind, season, low + high) == high

    frames = Frames()
    for index, led in enumerate(SUITS):
        others = sorted(SUITS[index + 1 :] + SUITS[:index], key=lambda suit: trumps(led, suit) - trumps(suit, led))
        frames.suit[index] = [[led, *others].index(suit) for suit in SUITS]
    return frames


def _multiset_numbers() -> Array:
    """By the place, and the rank sequence up to and including it."""
    numbers = np.zeros((3, 16**3), np.int16)
    multisets = (ranks for size in (1, 2, 3) for ranks in combinations_with_replacement(range(13), size))
    for number, ranks in enumerate(multisets):
        for order in permutations(ranks):
            numbers[len(ranks) - 1, sum(rank * 16**digit for digit, rank in enumerate(order))] = number
    return numbers


_MULTISET_NUMBERS = _multiset_numbers()


@inline
def _bucket(value: float, half: int) -> int:
    """The nearest whole number from -half to half, counted from 0."""
    return int(max(0.0, min(2.0 * half, value + half + 0.5)))


@inline
def _dealer_from_turn(state: Public) -> int:
    return seat_at(state.dealer, -turn_of(state))


@inline
def _jack_whereabouts(state: Public, hand: int) -> int:
    """Gone, unseen, held, or in this trick."""
    for place in range(state.place):
        if card_at(state.trick, place) == state.jack:
            return 3
    return has_bit(state.left, state.jack) + has_bit(hand, state.jack)


@inline
def _describe_view(frame: Int64s, state: Public, hand: int, features: Int16s) -> int:
    """Returns how many."""
    unseen = state.left & ~hand
    size = 0
    for card in each_bit(state.left):
        features[size] = _feature(_IN_PLAY, not has_bit(hand, card), rank_of(card), frame[suit_of(card)])
        size += 1
    for suit in range(4):
        voids = 0
        for later in range(1, 4):
            voids = 2 * voids + is_void(state.voids, seat_at(turn_of(state), later), suit)
        held = min(7, popcount(in_suit(hand, suit)))
        features[size] = _feature(_LENGTHS, frame[suit], held, popcount(in_suit(unseen, suit)))
        features[size + 1] = _feature(_VOIDS, frame[suit], voids, state.place)
        size += 2
    jack_suit = frame[suit_of(state.jack)]
    features[size] = _feature(_JACK, _jack_whereabouts(state, hand), jack_suit, _dealer_from_turn(state), state.place)
    features[size + 1] = _feature(_TURN, state.place, popcount(hand))
    return size + 2


@inline
def _describe_card_alone(frame: Int64s, state: Public, hand: int, card: int, features: Int16s) -> None:
    """The first seven features."""
    kept = hand ^ bit(card)
    unseen = state.left & ~hand
    rank = rank_of(card)
    suit = frame[suit_of(card)]
    place = state.place
    kept_in_suit = in_suit(kept, suit_of(card))
    unseen_in_suit = in_suit(unseen, suit_of(card))
    higher = min(5, popcount(above(unseen_in_suit, card)))
    neighbours = 0
    for step in (11, 12, 1, 2):
        other = card_of((rank + step) % 13, suit_of(card))
        neighbours = 3 * neighbours + has_bit(unseen, other) + 2 * has_bit(kept, other)

    features[0] = _feature(_CARD, place, rank, suit)
    features[1] = _feature(_HIGHER, higher, min(2, popcount(above(kept_in_suit, card))), suit, place)
    features[2] = _feature(_SUIT_LEFT, min(7, popcount(kept_in_suit)), min(10, popcount(unseen_in_suit)), suit)
    features[3] = _feature(_RANK_LEFT, popcount(in_rank(unseen, rank)), popcount(in_rank(kept, rank)), rank)
    features[4] = _feature(_NEIGHBOURS, neighbours, place == 0)
    features[5] = _feature(_IS_JACK, card == state.jack, _dealer_from_turn(state), place)
    features[6] = _feature(_SEASON, frame[suit_of(state.jack)], suit, place, (higher + 1) // 3)


@inline
def _standing(trumps: Trumps, frame: Int64s, state: Public, unseen: int, trick: int) -> int:
    suits = 0
    for place in range(1, state.place + 1):
        suits = 4 * suits + frame[suit_of(card_at(trick, place))]
    top, holder = winning_so_far(trumps, trick, state.place)
    higher = min(3, popcount(above(in_suit(unseen, suit_of(top)), top)))
    return _feature(_STANDING, state.place, suits, holder, higher)


@inline
def _lead_stake(sight: Sight, unseen: int, card: int) -> int:
    followers = in_suit(unseen, suit_of(card))
    sixteenths = 0
    for other in each_bit(followers):
        sixteenths += sight.expected.points[1, append_rank(rank_of(card), other)]
    quarters = sixteenths / (4 * sight.point_size * max(1, popcount(followers)))
    return _feature(_LEAD_STAKE, min(23, int(quarters)), min(4, popcount(above(followers, card))))


@inline
def _reply_feature(sight: Sight, group: _Group, outlook: tuple[float, float]) -> int:
    gain, chance_of_none = outlook
    return _feature(group, _bucket(2 * gain / sight.point_size, 20), int(3.99 * chance_of_none))


@inline
def _describe_third_card(sight: Sight, state: Public, unseen: int, trick: int, features: Int16s) -> int:
    led = suit_of(card_at(trick, 0))
    last_seat = seat_at(state.leader, 3)
    possible = unseen
    for suit in each_bit(voids_of(state.voids, last_seat)):
        possible ^= in_suit(possible, suit)
    holders = 3 - is_void(state.voids, seat_at(state.leader, 1), led)
    if_followed = last_reply(sight.scoring, state, trick, in_suit(possible, led), holders)
    features[9] = _reply_feature(sight, _IF_FOLLOWED, if_followed)
    if if_followed[1] < 0.1:
        return 10
    gain, _ = last_reply(sight.scoring, state, trick, possible ^ in_suit(possible, led), 3)
    features[10] = _reply_feature(sight, _IF_NOT_FOLLOWED, (gain, if_followed[1]))
    return 11


@inline
def _after_two_replies(sight: Sight, state: Public, unseen: int, trick: int) -> int:
    led = suit_of(card_at(trick, 0))
    followers = in_suit(unseen, led)
    gain = _bucket(2 * two_replies(sight.scoring, state, trick, followers) / sight.point_size, 12)
    third_is_void = is_void(state.voids, seat_at(state.leader, 2), led)
    last_is_void = is_void(state.voids, seat_at(state.leader, 3), led)
    return _feature(_AFTER_TWO_REPLIES, gain, third_is_void, last_is_void, min(2, popcount(followers) // 3))


@inline
def _describe_card(sight: Sight, frame: Int64s, state: Public, hand: int, card: int, features: Int16s) -> int:
    """Returns how many."""
    _describe_card_alone(frame, state, hand, card, features)
    if state.place == 3:
        points, winner = completed(sight.scoring, state, card)
        place = seat_at(winner, -state.leader)
        features[7] = _feature(_GAIN, _bucket(for_side_of(place, points) / sight.point_size, 16))
        features[8] = _feature(_WINNER, place, popcount(hand))
        return 9

    unseen = state.left & ~hand
    trick = with_card(state.trick, state.place, card)
    ranks = 0
    for place in range(state.place + 1):
        ranks = append_rank(ranks, card_at(trick, place))
    features[7] = _standing(sight.scoring.trumps, frame, state, unseen, trick)
    features[8] = _feature(_RANKS_SO_FAR, _MULTISET_NUMBERS[state.place, ranks])
    if state.place == 2:
        return _describe_third_card(sight, state, unseen, trick, features)
    features[9] = _after_two_replies(sight, state, unseen, trick) if state.place else _lead_stake(sight, unseen, card)
    return 10


@inline
def describe_options(sight: Sight, state: Public, hand: int, options: Options) -> None:
    fill(options.shared_size, 4, 0)
    count = 0
    for card in each_bit(legal_in(state, hand)):
        led = suit_of(card_at(state.trick, 0) if state.place else card)
        frame = sight.frames.suit[led]
        if not options.shared_size[led]:
            options.shared_size[led] = _describe_view(frame, state, hand, options.shared[led])
        options.cards[count] = card
        options.led[count] = led
        options.own_size[count] = _describe_card(sight, frame, state, hand, card, options.own[count])
        count += 1
    options.count = count
