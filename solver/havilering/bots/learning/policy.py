"""Playing by the networks: the policy's card, and what a card brings in a world with all four hands."""

from typing import Annotated, NamedTuple

from havilering.bots.kernels.rule_tables import Tables
from havilering.bots.kernels.world import COMPETITIVE, Public, World, copy_world, legal_in, payoff, play, turn_of
from havilering.bots.learning.networks import (
    POINTS_AN_OUTPUT,
    POLICY_WIDTH,
    Networks,
    PolicyNetwork,
    output_of,
    sum_of_rows,
    with_rows,
)
from havilering.bots.learning.policy_features import Options, Sight, describe_options
from havilering.compiled.cards import card_of, in_suit, rank_of, seat_at, side_of, suit_of
from havilering.compiled.open_features import MOST_FEATURES, Placed, find_features
from havilering.jit import (
    Float32s,
    Int16s,
    Layout,
    Vector,
    as_int64,
    has_several,
    helper,
    inline,
    lowest_bit,
    popcount,
    row_of,
    set_row,
)

_PLAYED_OUT = 2  # tricks; so near the end, the policy is more exact than the value network


class Thinking(Layout):
    """One thread's."""

    view_sums: Annotated[Float32s, 4, POLICY_WIDTH]  # by the led suit
    options: Options
    ahead: World
    value_features: Annotated[Int16s, MOST_FEATURES]


class Brain(NamedTuple):
    sight: Sight
    networks: Networks
    thinking: Thinking


def new_brain(tables: Tables, networks: Networks, thinking: Thinking) -> Brain:
    return Brain(Sight(tables.scoring, tables.expected, tables.frames, tables.point_size), networks, thinking)


@inline
def points_an_output(brain: Brain) -> float:
    return POINTS_AN_OUTPUT * brain.sight.point_size


@inline
def option_sums(policy: PolicyNetwork, thinking: Thinking, options: Options, index: int) -> Vector:
    """After `rate_described`."""
    view = row_of(thinking.view_sums, options.led[index])
    return with_rows(policy, view, options.own[index], 0, options.own_size[index])


@inline
def rate_described(policy: PolicyNetwork, thinking: Thinking, options: Options) -> int:
    """Returns the index of the best."""
    for led in range(4):
        if options.shared_size[led]:
            set_row(thinking.view_sums, led, sum_of_rows(policy, options.shared[led], options.shared_size[led]))
    best = 0
    for index in range(options.count):
        options.ratings[index] = output_of(policy, option_sums(policy, thinking, options, index))
        if options.ratings[index] > options.ratings[best]:
            best = index
    return best


@helper
def rate_options(brain: Brain, state: Public, hand: int, options: Options) -> int:
    """Returns the index of the best."""
    describe_options(brain.sight, state, hand, options)
    return rate_described(brain.networks.policy, brain.thinking, options)


@inline
def policy_card(brain: Brain, state: Public, hand: int) -> int:
    legal = legal_in(state, hand)
    if not has_several(legal):
        return lowest_bit(legal)
    options = brain.thinking.options
    return as_int64(options.cards[rate_options(brain, state, hand, options)])


@inline
def _hand_in_diamonds(world: World, place: int) -> int:
    """A place's hand, with the suits turned so that diamonds are in season, as they are in training."""
    hand = world.hands[seat_at(world.leader, place)]
    turned = 0
    for suit in range(4):
        turned |= in_suit(hand, suit) >> suit << suit_of(suit - world.jack)
    return turned


@inline
def describe_hands(world: World, features: Int16s) -> int:
    """For the value network. Returns how many features there are."""
    hands = (
        _hand_in_diamonds(world, 0),
        _hand_in_diamonds(world, 1),
        _hand_in_diamonds(world, 2),
        _hand_in_diamonds(world, 3),
    )
    jack = card_of(rank_of(world.jack), 0)
    return find_features(Placed(hands, jack, seat_at(world.dealer, -world.leader)), features)


@helper
def look_ahead(brain: Brain, world: World, card: int, tricks: int) -> float:
    """The lead in points that a card brings its side: the policy finishes so many tricks, and the rest is valued."""
    ahead = brain.thinking.ahead
    copy_world(world, ahead)
    play(brain.sight.scoring, ahead, card)
    horizon = popcount(world.hands[turn_of(world)]) - tricks
    if horizon <= _PLAYED_OUT:
        horizon = 0
    while popcount(ahead.left) > 4 * horizon:
        play(brain.sight.scoring, ahead, policy_card(brain, ahead, ahead.hands[turn_of(ahead)]))

    lead = float(payoff(ahead, turn_of(world), COMPETITIVE))
    if ahead.left:
        value = brain.networks.value
        features = brain.thinking.value_features
        rest = points_an_output(brain) * output_of(value, sum_of_rows(value, features, describe_hands(ahead, features)))
        lead += rest if side_of(ahead.leader) == side_of(turn_of(world)) else -rest
    return lead
