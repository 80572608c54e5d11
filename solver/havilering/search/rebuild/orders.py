"""What the 24 playing orders of a trick do to the voids, looked up by its suiting.

Here seats are counted from the leader, so a seat is also a place. A set of orders has a bit for each, and a *mix* is
a trick's suits without their order; there are 35.

An entry of `by_seat`:   bits 47-24: the orders in which the seat shows a new void | 23-0: the orders that it allows
"""

import functools
from itertools import permutations
from typing import Annotated

import numpy as np

from havilering.compiled.suitings import SUITINGS, SUITS_OF_SUITING
from havilering.compiled.voids import VOID_SETS, void_bit, voids_of
from havilering.jit import Array, Int8s, Int32s, Int64s, Layout, bits_below, has_bit, inline

ORDERS = 24
MOST_NEW_VOIDS = 3


class OrderTables(Layout):
    """Filled once, and then only read."""

    order: Annotated[Int8s, ORDERS, 4]  # which of the trick's cards each place plays
    mix: Annotated[Int64s, SUITINGS]  # as a set of one mix
    playable_mixes: Annotated[
        Int64s, VOID_SETS
    ]  # Hall's condition: the mixes that seats with these voids can share out
    by_seat: Annotated[Int64s, SUITINGS, 4, 16]  # by suiting, seat and that seat's voids
    voids_shown: Annotated[Int32s, SUITINGS, ORDERS]
    suits_used: Annotated[Int32s, SUITINGS, ORDERS]  # as voids: an order is legal only if none of these has been shown


def by_voids(by_suits_used: Array) -> Array:
    """From sets indexed by the suits that the seats must have, the union of those that each set of voids allows."""
    for index in range(16):  # pass each on to every superset, a bit at a time
        halves = by_suits_used.reshape(-1, 2, 2**index)
        halves[:, 1] |= halves[:, 0]
    return by_suits_used[::-1]  # the voids are the complement


def _playable_mixes(mixes: Array) -> Array:
    by_suits_used = np.zeros(VOID_SETS, np.int64)
    by_suits_used[void_bit(np.arange(4), SUITS_OF_SUITING).sum(axis=1)] = mixes  # type: ignore[arg-type,attr-defined]
    return by_voids(by_suits_used)


@functools.cache
def order_tables() -> OrderTables:
    tables = OrderTables()
    tables.order[:] = list(permutations(range(4)))
    played = SUITS_OF_SUITING[:, tables.order]  # by suiting, order and seat
    led = played[:, :, :1]
    suit_is_void = np.arange(16)[:, None] >> np.arange(4) & 1  # by a seat's voids and a suit
    allowed = 1 - suit_is_void[:, played]
    shows_new_void = (played != led) * allowed[..., :1]
    entries = (allowed | shows_new_void << ORDERS) << np.arange(ORDERS)[:, None]
    tables.by_seat[:] = entries.sum(axis=2).transpose(1, 2, 0)
    tables.voids_shown[:] = ((played != led) * void_bit(np.arange(4), led)).sum(axis=2)  # type: ignore[arg-type]
    tables.suits_used[:] = void_bit(np.arange(4), played).sum(axis=2)  # type: ignore[arg-type,attr-defined]
    tables.mix[:] = 2 ** np.unique((5**SUITS_OF_SUITING).sum(axis=1), return_inverse=True)[1]
    tables.playable_mixes[:] = _playable_mixes(tables.mix)
    return tables


@inline
def legal_orders(tables: OrderTables, suiting: int, voids: int) -> int:
    orders = bits_below(ORDERS)
    for seat in range(4):
        orders &= tables.by_seat[suiting, seat, voids_of(voids, seat)]
    return orders


@inline
def orders_showing(tables: OrderTables, suiting: int, voids: int, new_voids: int) -> int:
    """The legal orders that show just so many new voids."""
    second = tables.by_seat[suiting, 1, voids_of(voids, 1)] >> ORDERS
    third = tables.by_seat[suiting, 2, voids_of(voids, 2)] >> ORDERS
    fourth = tables.by_seat[suiting, 3, voids_of(voids, 3)] >> ORDERS
    # A full adder counts the new voids of all 24 orders at once, as two binary digits.
    ones = second ^ third ^ fourth
    twos = (second & third) | (fourth & (second | third))
    if not has_bit(new_voids, 0):
        ones = ~ones
    if not has_bit(new_voids, 1):
        twos = ~twos
    return int(legal_orders(tables, suiting, voids) & ones & twos)
