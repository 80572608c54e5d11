"""Dealing out unseen cards uniformly, with none going to a seat that is void in its suit.

Suit by suit, a *split* says how many cards go to each seat. It is drawn in proportion to the deals that it allows.
"""

import functools
import operator
import random
from itertools import accumulate
from math import comb, factorial, prod

from havilering.rules.cards import SUITS, Cards

BySeat = tuple[int, ...]
Suits = tuple[tuple[int, tuple[bool, ...]], ...]  # for each: how many cards, and which seats are void


def _less(room: BySeat, split: BySeat) -> BySeat:
    return tuple(map(operator.sub, room, split))


@functools.lru_cache(maxsize=4096)
def _shares(count: int, most: BySeat) -> list[tuple[BySeat, int]]:
    """Each way to share out a number, with how many ways there are to pick the cards for it."""
    if not most:
        return [((), 1)]
    firsts = range(max(0, count - sum(most[1:])), min(count, most[0]) + 1)
    return [
        ((first, *rest), comb(count, first) * picks)
        for first in firsts
        for rest, picks in _shares(count - first, most[1:])
    ]


@functools.lru_cache(maxsize=4096)
def _deals(suits: Suits, room: BySeat) -> int:
    if not any(space and is_void for _, voids in suits for space, is_void in zip(room, voids, strict=True)):
        return factorial(sum(room)) // prod(map(factorial, room))  # any card may go anywhere
    _, running_totals = _splits(suits, room)
    return running_totals[-1] if running_totals else 0


@functools.lru_cache(maxsize=4096)
def _splits(suits: Suits, room: BySeat) -> tuple[list[BySeat], list[int]]:
    """The first suit's splits, and the running total of their deals."""
    count, voids = suits[0]
    most = tuple(0 if is_void else min(count, space) for space, is_void in zip(room, voids, strict=True))
    options = _shares(count, most)
    ways = (orders * _deals(suits[1:], _less(room, split)) for split, orders in options)
    splits = [split for split, _ in options]
    return splits, list(accumulate(ways))


def _suits_of(unseen: Cards, voids: tuple[frozenset[str], ...]) -> Suits:
    return tuple((sum(card[1] == suit for card in unseen), tuple(suit in shown for shown in voids)) for suit in SUITS)


def count_deals(unseen: Cards, room: BySeat, voids: tuple[frozenset[str], ...]) -> int:
    return _deals(_suits_of(unseen, voids), room)


def deal_out(unseen: Cards, room: BySeat, voids: tuple[frozenset[str], ...], rng: random.Random) -> list[list[str]]:
    """Four hands, of the sizes `room`."""
    by_suit = [[card for card in unseen if card[1] == suit] for suit in SUITS]
    suits = _suits_of(unseen, voids)
    hands: list[list[str]] = [[], [], [], []]
    for index, cards in enumerate(by_suit):
        splits, running_totals = _splits(suits[index:], room)
        (split,) = rng.choices(splits, cum_weights=running_totals)
        room = _less(room, split)
        rng.shuffle(cards)
        for hand, share in zip(hands, split, strict=True):
            hand.extend(cards.pop() for _ in range(share))
    return hands
