"""Constraints as the searches see them: for each turn, the cards that each place may take and the seats that may win.

A *turn* is a trick's number, counted from 0. Every card must be played somewhere, so barring a card from all other
places is enough to put it in its own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from havilering.compiled.cards import ALL_CARDS, card_set
from havilering.errors import NoSolutionError
from havilering.jit import Int64s, bit
from havilering.rules.constraints import Constraints
from havilering.rules.requests import Request, Want

_ALL_SEATS = 0b1111
_MOST_NAMED = 4


class Domains(NamedTuple):
    cards: Int64s  # by turn, leader and place
    required: Int64s  # by turn: the cards that its trick must hold
    winners: Int64s  # by turn
    held: Int64s  # by seat: the cards that it must be dealt


def domains_of(constraints: Constraints) -> Domains:
    by_seat = np.full(4, ALL_CARDS)
    by_place = np.full((13, 4), ALL_CARDS)
    required = np.zeros(13, np.int64)
    winners = np.full(13, _ALL_SEATS)
    held = np.zeros(4, np.int64)
    for constraint in constraints:
        cards = card_set(constraint.cards)
        turns = [number - 1 for number in constraint.tricks]
        if constraint.option == "holds":
            held[constraint.seat] |= cards
            by_seat[np.arange(4) != constraint.seat] &= ~cards
        elif constraint.option == "wins":
            winners[turns] &= sum(map(bit, constraint.seats))
        elif constraint.option in ("play", "at"):
            required[turns] |= cards
            by_place[np.arange(13) != turns[0]] &= ~cards
        if constraint.option == "play":
            by_place[turns[0], : len(constraint.cards)] &= [card_set([card]) for card in constraint.cards]
    seats = (np.arange(4)[:, None] + np.arange(4)) % 4  # by leader and place
    return Domains(by_place[:, None, :] & by_seat[seats], required, winners, held)


def culprits(wants: tuple[Want, ...], is_plainly_impossible: Callable[[tuple[Want, ...]], bool]) -> tuple[Want, ...]:
    """Return a few of the wants that are impossible by themselves, if a quick test can show that; or else them all.

    Each is dropped in turn, and stays dropped if the rest are still impossible.
    """
    kept = wants
    if len(wants) > 1 and is_plainly_impossible(wants):
        for want in wants:
            if is_plainly_impossible(rest := tuple(other for other in kept if other != want)):
                kept = rest
    return kept


def no_such_game(request: Request, at_fault: tuple[Want, ...], reason: str | None = None) -> NoSolutionError:
    *others, last = map(str, at_fault) if 0 < len(at_fault) <= _MOST_NAMED else ["these constraints"]
    named = f"{', '.join(others)} together with {last}" if others else last
    claim = f"no {request.kind} meets {named}" if at_fault else f"there is no {request.kind}"
    return NoSolutionError(f"proven: {claim}" + (f": {reason}" if reason else ""))
