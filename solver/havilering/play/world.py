"""What a bot's kernels work on: what its seat can see, and imagined worlds that fit it."""

from math import comb

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, followers, jack_points, trick_points, trick_winner
from havilering.runtime.bits import below, lowest_bit, nth_bit, popcount, small_below
from havilering.runtime.jit import Array, Record, helper, inline, layout

COMPETITIVE, MISERE, MOST = range(3)
_PUBLIC = {
    "left": np.int64,  # every card not yet played
    "voids": np.int64,  # four bits a seat, as shown so far
    "leader": np.int64,
    "place": np.int64,  # how many cards this trick has
    "trick": np.int64,  # six bits each
    "dealer": np.int64,
    "jack": np.int64,
}
SIGHT = layout(hand=np.int64, **_PUBLIC)
WORLD = layout(hands=(np.int64, 4), scores=(np.int64, 2), **_PUBLIC)
SAMPLER = layout(
    sizes=(np.int64, 3),  # of the hidden hands, from the next seat on
    count=(np.int64, 4),
    cards=(np.int64, 4, 13),
    binomial=(np.int64, 14, 14),
    ways=(np.int64, 5, 14, 14),  # to share out this suit and the later ones, by what the first two hands lack
)
BINOMIALS = [[comb(n, k) for k in range(14)] for n in range(14)]


@inline
def turn_of(state: Record) -> int:
    return int((state.leader + state.place) & 3)


@inline
def legal_in(state: Record, hand: int) -> int:
    return followers(hand, state.trick & 63) if state.place else hand


@inline
def random_card(cards: int, generator: Array) -> int:
    return nth_bit(cards, small_below(generator, popcount(cards)))


@inline
def copy_public(source: Record, target: Record) -> None:
    target.left, target.voids, target.leader, target.place = source.left, source.voids, source.leader, source.place
    target.trick, target.dealer, target.jack = source.trick, source.dealer, source.jack


@inline
def _outcome(scoring: Record, state: Record, leader: int, a: int, b: int, c: int, d: int) -> tuple[int, int]:
    winner, has_jack = (leader + trick_winner(a, b, c, d)) & 3, (1 << a | 1 << b | 1 << c | 1 << d) >> state.jack & 1
    return trick_points(scoring, a, b, c, d) + has_jack * jack_points(scoring, winner == state.dealer), winner


@inline
def completed(scoring: Record, state: Record, d: int) -> tuple[int, int]:
    """The points and the winner of this trick if `d` is its fourth card."""
    trick = state.trick
    points, winner = _outcome(scoring, state, state.leader, trick & 63, trick >> 6 & 63, trick >> 12 & 63, d)
    return points + scoring.last * (state.left == 1 << d), winner


@inline
def play(scoring: Record, world: Record, card: int) -> None:
    seat, place = turn_of(world), world.place
    world.voids |= (place > 0) * (card & 3 != world.trick & 3) << 4 * seat + (world.trick & 3)
    if place == 3:
        points, winner = completed(scoring, world, card)
        world.scores[winner & 1] += points
        world.leader, world.place, world.trick = winner, 0, 0
    else:
        world.trick, world.place = world.trick | card << 6 * place, place + 1
    world.hands[seat] ^= 1 << card
    world.left ^= 1 << card


@inline
def _random_follower(hand: int, led: int, generator: Array) -> int:
    return random_card(followers(hand, led), generator)


@inline
def play_at_random(scoring: Record, world: Record, generator: Array) -> None:
    """Play to the end, for the scores alone. Whole tricks keep their state in registers."""
    while world.place:
        play(scoring, world, random_card(legal_in(world, world.hands[turn_of(world)]), generator))
    left, leader, hands = world.left, world.leader, world.hands
    while left:
        a = random_card(hands[leader & 3] & left, generator)
        b = _random_follower(hands[(leader + 1) & 3] & left, a, generator)
        c = _random_follower(hands[(leader + 2) & 3] & left, a, generator)
        d = _random_follower(hands[(leader + 3) & 3] & left, a, generator)
        left ^= 1 << a | 1 << b | 1 << c | 1 << d
        points, leader = _outcome(scoring, world, leader, a, b, c, d)
        world.scores[leader & 1] += points + scoring.last * (left == 0)


@inline
def payoff(world: Record, seat: int, reward: int) -> int:
    ours, theirs = world.scores[seat & 1], world.scores[~seat & 1]
    return int(ours - theirs if reward == COMPETITIVE else -ours - theirs if reward == MISERE else ours + theirs)


@inline
def _room(sight: Record, other: int, suit: int, lacking: int) -> int:
    return 0 if sight.voids >> 4 * ((turn_of(sight) + 1 + other) & 3) + suit & 1 else lacking


@inline
def _split_ways(sampler: Record, suit: int, first: int, second: int, a: int, b: int) -> int:
    count = sampler.count[suit]
    return int(
        sampler.binomial[count, a] * sampler.binomial[count - a, b] * sampler.ways[suit + 1, first - a, second - b]
    )


@helper
def prepare_sampler(sight: Record, sampler: Record) -> None:
    """Count the ways to give the unseen cards to the other seats, with none going to a seat void in its suit."""
    for other in range(3):
        sampler.sizes[other] = popcount(sight.hand) - (sight.place + 1 + other > 3)
    for first in range(14):
        for second in range(14):
            sampler.ways[4, first, second] = first == second == 0
    for suit in range(3, -1, -1):
        cards = sight.left & ~sight.hand & DIAMONDS << suit
        sampler.count[suit] = count = popcount(cards)
        for index in range(count):
            sampler.cards[suit, index], cards = lowest_bit(cards), cards & cards - 1
        for first in range(sampler.sizes[0] + 1):
            for second in range(sampler.sizes[1] + 1):
                ways = 0
                for a in range(min(count, _room(sight, 0, suit, first)) + 1):
                    least = count - a - _room(sight, 2, suit, count - a)
                    for b in range(least, min(count - a, _room(sight, 1, suit, second)) + 1):
                        ways += _split_ways(sampler, suit, first, second, a, b)
                sampler.ways[suit, first, second] = ways


@inline
def _draw_split(
    sight: Record, sampler: Record, generator: Array, suit: int, first: int, second: int
) -> tuple[int, int]:
    count, ticket = sampler.count[suit], below(generator, sampler.ways[suit, first, second])
    for a in range(min(count, _room(sight, 0, suit, first)) + 1):
        for b in range(count - a - _room(sight, 2, suit, count - a), min(count - a, _room(sight, 1, suit, second)) + 1):
            ticket -= _split_ways(sampler, suit, first, second, a, b)
            if ticket < 0:
                return a, b
    return 0, 0


@helper
def imagine(sight: Record, sampler: Record, generator: Array, world: Record) -> None:
    """A world drawn uniformly from those that fit what has been seen."""
    copy_public(sight, world)
    first, second, firsts, seconds = sampler.sizes[0], sampler.sizes[1], 0, 0
    for suit in range(4):
        a, b = _draw_split(sight, sampler, generator, suit, first, second) if suit < 3 else (first, second)
        first, second, cards = first - a, second - b, sampler.cards[suit]
        for index in range(a + b):
            other = index + small_below(generator, sampler.count[suit] - index)
            cards[index], cards[other] = cards[other], cards[index]
            firsts, seconds = firsts | (index < a) << cards[index], seconds | (index >= a) << cards[index]
    seat = turn_of(sight)
    world.hands[seat], world.hands[(seat + 1) & 3], world.hands[(seat + 2) & 3] = sight.hand, firsts, seconds
    world.hands[(seat + 3) & 3] = sight.left ^ sight.hand ^ firsts ^ seconds
    world.scores[0] = world.scores[1] = 0
