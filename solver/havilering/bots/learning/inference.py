"""Sampling deals by how well the policy explains the cards that the other seats have played.

Technique: the Metropolis algorithm, whose step swaps two unseen cards. A seat's *fit* is the logarithm of the chance
that it would have played as it did with the hand that it is given. Any card keeps some chance, and so does a seat that
plays wholly at random, so odd play weakens the inference and cannot mislead it for long.
"""

import math
from typing import Annotated

from havilering.bots.kernels.world import InformationSet, World, copy_public, legal_in, play, turn_of
from havilering.bots.learning.networks import POINTS_AN_OUTPUT
from havilering.bots.learning.policy import Brain, rate_options
from havilering.compiled.cards import random_card, seat_at, suit_of
from havilering.compiled.scoring import Scoring
from havilering.compiled.voids import is_void
from havilering.jit import (
    Float64s,
    Int64s,
    Layout,
    Records,
    as_int64,
    bit,
    has_bit,
    has_several,
    helper,
    inline,
    popcount,
    small_below,
)

_TEMPERATURE = 0.25  # in points under the standard rules
_ODD_CARD = 0.15
_RANDOM_PLAYER = 0.05
_SWAPS_A_SAMPLE = 6
_FIRST_SWAPS = 60


class Chain(Layout):
    """One thread's."""

    before: Annotated[Records[World], 53]  # by move: what was public before it
    fits: Annotated[Float64s, 4]  # by seat


@inline
def _replay(scoring: Scoring, known: InformationSet, chain: Chain) -> None:
    start = chain.before[0]
    copy_public(known, start)
    start.voids = 0
    start.leader = known.first_leader
    start.place = 0
    start.trick = 0
    for move in range(known.moves):
        start.left |= bit(known.played[move])
    for move in range(known.moves):
        copy_public(chain.before[move], chain.before[move + 1])
        play(scoring, chain.before[move + 1], known.played[move])


@inline
def _chance_of(brain: Brain, state: World, hand: int, card: int) -> float:
    options = brain.thinking.options
    best = options.ratings[rate_options(brain, state, hand, options)]
    total = 0.0
    own = 0.0
    for index in range(options.count):
        weight = math.exp((options.ratings[index] - best) * (POINTS_AN_OUTPUT / _TEMPERATURE))
        total += weight
        own += weight * (options.cards[index] == card)
    return (1 - _ODD_CARD) * own / total + _ODD_CARD / options.count


@helper
def _fit(brain: Brain, known: InformationSet, chain: Chain, seat: int, hand: int) -> float:
    by_policy = 1.0
    at_random = 1.0
    for move in range(known.moves - 1, -1, -1):
        state = chain.before[move]
        if turn_of(state) == seat:
            card = as_int64(known.played[move])
            hand |= bit(card)
            if has_several(legal_in(state, hand)):
                by_policy *= _chance_of(brain, state, hand, card)
                at_random /= popcount(legal_in(state, hand))
    return math.log((1 - _RANDOM_PLAYER) * by_policy + _RANDOM_PLAYER * at_random)


@inline
def _holder(world: World, card: int) -> int:
    return has_bit(world.hands[1], card) + 2 * has_bit(world.hands[2], card) + 3 * has_bit(world.hands[3], card)


@inline
def _try_a_swap(brain: Brain, known: InformationSet, chain: Chain, world: World, generator: Int64s) -> None:
    unseen = known.left & ~known.hand
    first_card = random_card(unseen, generator)
    second_card = random_card(unseen, generator)
    first = _holder(world, first_card)
    second = _holder(world, second_card)
    if first == second or is_void(known.voids, first, suit_of(second_card)):
        return
    if is_void(known.voids, second, suit_of(first_card)):
        return

    swapped = bit(first_card) | bit(second_card)
    first_fit = _fit(brain, known, chain, first, world.hands[first] ^ swapped)
    second_fit = _fit(brain, known, chain, second, world.hands[second] ^ swapped)
    odds = math.exp(first_fit + second_fit - chain.fits[first] - chain.fits[second])
    if small_below(generator, 2**24) < odds * 2**24:
        world.hands[first] ^= swapped
        world.hands[second] ^= swapped
        chain.fits[first] = first_fit
        chain.fits[second] = second_fit


@helper
def _swap(brain: Brain, known: InformationSet, chain: Chain, world: World, generator: Int64s, times: int) -> None:
    for _ in range(times if known.left != known.hand else 0):
        _try_a_swap(brain, known, chain, world, generator)


@inline
def start_chain(brain: Brain, known: InformationSet, chain: Chain, world: World, generator: Int64s) -> None:
    """From any world that fits the information set."""
    _replay(brain.sight.scoring, known, chain)
    for later in range(1, 4):
        seat = seat_at(turn_of(known), later)
        chain.fits[seat] = _fit(brain, known, chain, seat, world.hands[seat])
    _swap(brain, known, chain, world, generator, _FIRST_SWAPS)


@inline
def next_world(brain: Brain, known: InformationSet, chain: Chain, world: World, generator: Int64s) -> None:
    _swap(brain, known, chain, world, generator, _SWAPS_A_SAMPLE)
