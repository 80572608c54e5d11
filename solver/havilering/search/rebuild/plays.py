"""Every way to play each trick of a partition, under constraints. Seats are absolute here."""

from typing import Any, NamedTuple

import numpy as np

from havilering.compiled.play import Trumps, winning_places
from havilering.compiled.suitings import suiting_of
from havilering.compiled.voids import VOID_SETS, counted_from
from havilering.jit import Array, Bools, Int64s
from havilering.search.rebuild.orders import ORDERS, by_voids, order_tables
from havilering.search.shared.domains import Domains


class Plays(NamedTuple):
    """The arrays are by trick, leader and playing order, apart from `cards`, which is by trick, order and place."""

    cards: Int64s
    winners: Int64s
    suits_used: Int64s  # as voids: the play is legal only if none of these has been shown
    voids_shown: Int64s
    allowed: Bools  # by turn first


def _for_each_leader(voids: Array) -> Array:
    """Voids by trick and order, with seats counted from the leader, as absolute ones by trick, leader and order."""
    wide: Any = voids.astype(np.int64)
    return np.stack([counted_from(wide, -leader % 4) for leader in range(4)], axis=1)


def plays_of(trumps: Trumps, tricks: Array, domains: Domains, jack: int, jack_winners: int) -> Plays:
    count = len(tricks)
    tables = order_tables()
    cards = tricks.astype(np.int64)[:, tables.order]
    places = winning_places(trumps, cards.reshape(-1, 4)).reshape(count, 1, ORDERS)
    winners = (np.arange(4)[:, None] + places) % 4
    suitings = [suiting_of(*trick) for trick in tricks.tolist()]
    suits_used = _for_each_leader(tables.suits_used[suitings])
    voids_shown = _for_each_leader(tables.voids_shown[suitings])
    as_sets = 2**cards
    whole = as_sets[:, 0].sum(axis=1)[:, None, None]
    jack_is_right = (whole & 2**jack == 0) | (jack_winners & 2**winners != 0)
    allowed = np.zeros((count, count, 4, 24), bool)
    for turn in range(count):
        cards_fit = (as_sets[:, None] & domains.cards[turn][None, :, None] != 0).all(axis=3)
        has_required = whole & domains.required[turn] == domains.required[turn]
        allowed[turn] = jack_is_right & cards_fit & has_required & (domains.winners[turn] & 2**winners != 0)
    return Plays(cards, winners, suits_used, voids_shown, allowed)


def playable_tricks(plays: Plays) -> Array:
    """By voids: the set of tricks that can still be played in some allowed way. This is Hall's condition."""
    by_suits_used = np.zeros(VOID_SETS, np.int16)
    for trick, allowed in enumerate(np.asarray(plays.allowed.any(axis=0))):
        by_suits_used[plays.suits_used[trick][allowed]] |= 2**trick
    return by_voids(by_suits_used)
