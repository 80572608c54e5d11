"""Every way to play each trick of a partition, under constraints. Seats are absolute here."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from havilering.compiled.play import winning_places
from havilering.compiled.voids import VOID_SETS
from havilering.runtime.records import Array
from havilering.search.rebuild.domains import Domains
from havilering.search.rebuild.orders import by_voids


class Plays(NamedTuple):
    """The arrays are by trick, leader and playing order, apart from `cards`, which is by trick, order and place."""

    cards: Array
    winners: Array
    suits_used: Array  # as voids: the play is legal only if none of these has been shown
    voids_shown: Array
    allowed: Array  # by turn first


def plays_of(tricks: Array, domains: Domains, jack: int, jack_winners: int) -> Plays:
    count = len(tricks)
    cards = tricks.astype(np.int64)[:, list(permutations(range(4)))]
    places = winning_places(cards.reshape(-1, 4)).reshape(count, 1, 24)
    leaders = np.arange(4)[None, :, None]
    winners = (leaders + places) % 4
    seats = (leaders[..., None] + np.arange(4)) % 4
    suits = cards[:, None] % 4
    led = suits[..., :1]
    suits_used = (2 ** (4 * seats + suits)).sum(axis=3)
    voids_shown = ((suits != led) * 2 ** (4 * seats + led)).sum(axis=3)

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
