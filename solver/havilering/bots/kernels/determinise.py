"""Sampling a world, uniformly from those that fit an information set.

Technique: count by dynamic programming over the suits, and then sample in proportion to the counts. The three hidden
hands are numbered 0 to 2, from the next seat on. A *split* says how many cards of a suit go to hands 0 and 1, and
*room* is how many cards those two still lack; hand 2 takes the rest.
"""

from math import comb
from typing import Annotated

import numpy as np

from havilering.bots.kernels.world import InformationSet, World, copy_public, turn_of
from havilering.compiled.cards import in_suit, seat_at
from havilering.compiled.voids import is_void
from havilering.jit import Int64s, Layout, below, bit, each_bit, helper, inline, popcount, small_below

_BINOMIAL = np.array([[comb(n, k) for k in range(14)] for n in range(14)])


class Sampler(Layout):
    """One thread's, prepared for each decision."""

    sizes: Annotated[Int64s, 3]
    count: Annotated[Int64s, 4]  # of the unseen cards, by suit
    cards: Annotated[Int64s, 4, 13]
    ways: Annotated[Int64s, 5, 14, 14]  # to share out this suit and the later ones, by room


@inline
def _most_for(known: InformationSet, hand: int, suit: int, most: int) -> int:
    return 0 if is_void(known.voids, seat_at(turn_of(known), 1 + hand), suit) else most


@inline
def _shares_of_first(known: InformationSet, sampler: Sampler, suit: int, room: tuple[int, int]) -> range:
    return range(_most_for(known, 0, suit, min(sampler.count[suit], room[0])) + 1)


@inline
def _shares_of_second(known: InformationSet, suit: int, room: tuple[int, int], rest: int) -> range:
    return range(rest - _most_for(known, 2, suit, rest), _most_for(known, 1, suit, min(rest, room[1])) + 1)


@inline
def _ways_with_split(sampler: Sampler, suit: int, room: tuple[int, int], first: int, second: int) -> int:
    count = sampler.count[suit]
    choices = _BINOMIAL[count, first] * _BINOMIAL[count - first, second]
    return int(choices * sampler.ways[suit + 1, room[0] - first, room[1] - second])


@helper
def prepare_sampler(known: InformationSet, sampler: Sampler) -> None:
    """Count the ways to give the unseen cards to the other seats, with none going to a seat void in its suit."""
    for hand in range(3):
        has_played = known.place + 1 + hand > 3
        sampler.sizes[hand] = popcount(known.hand) - has_played
    for first_room in range(14):
        for second_room in range(14):
            sampler.ways[4, first_room, second_room] = first_room == second_room == 0
    for suit in range(3, -1, -1):
        sampler.count[suit] = 0
        for card in each_bit(in_suit(known.left & ~known.hand, suit)):
            sampler.cards[suit, sampler.count[suit]] = card
            sampler.count[suit] += 1
        for first_room in range(sampler.sizes[0] + 1):
            for second_room in range(sampler.sizes[1] + 1):
                room = (first_room, second_room)
                ways = 0
                for first in _shares_of_first(known, sampler, suit, room):
                    for second in _shares_of_second(known, suit, room, sampler.count[suit] - first):
                        ways += _ways_with_split(sampler, suit, room, first, second)
                sampler.ways[suit, first_room, second_room] = ways


@inline
def _draw_split(
    known: InformationSet, sampler: Sampler, generator: Int64s, suit: int, room: tuple[int, int]
) -> tuple[int, int]:
    if suit == 3:
        return room
    ticket = below(generator, sampler.ways[suit, room[0], room[1]])
    for first in _shares_of_first(known, sampler, suit, room):
        for second in _shares_of_second(known, suit, room, sampler.count[suit] - first):
            ticket -= _ways_with_split(sampler, suit, room, first, second)
            if ticket < 0:
                return first, second
    return room  # not reached: the tickets add up to the ways


@inline
def _draw_cards(cards: Int64s, count: int, start: int, stop: int, generator: Int64s) -> int:
    """Steps `start` to `stop` of a Fisher–Yates shuffle of `count` cards. Returns the set that they drew."""
    drawn = 0
    for index in range(start, stop):
        other = index + small_below(generator, count - index)
        cards[index], cards[other] = cards[other], cards[index]
        drawn |= bit(cards[index])
    return drawn


@helper
def determinise(known: InformationSet, sampler: Sampler, generator: Int64s, world: World) -> None:
    """Fill `world`. The sampler must have been prepared for this information set."""
    copy_public(known, world)
    room = (sampler.sizes[0], sampler.sizes[1])
    first_hand = 0
    second_hand = 0
    for suit in range(4):
        first, second = _draw_split(known, sampler, generator, suit, room)
        room = (room[0] - first, room[1] - second)
        first_hand |= _draw_cards(sampler.cards[suit], sampler.count[suit], 0, first, generator)
        second_hand |= _draw_cards(sampler.cards[suit], sampler.count[suit], first, first + second, generator)
    seat = turn_of(known)
    world.hands[seat] = known.hand
    world.hands[seat_at(seat, 1)] = first_hand
    world.hands[seat_at(seat, 2)] = second_hand
    world.hands[seat_at(seat, 3)] = known.left ^ known.hand ^ first_hand ^ second_hand
    world.scores[0] = 0
    world.scores[1] = 0
