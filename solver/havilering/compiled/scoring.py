"""What a trick scores, by looking it up in the catalogue's points."""

import functools

import numpy as np

from havilering.catalogue.tables import SHAPES, points_by_shape, suit_shapes
from havilering.compiled.cards import rank_of
from havilering.compiled.suitings import SUITINGS, suiting_of
from havilering.rules.house import DEALERS_JACK, JACK, LAST, Rules
from havilering.runtime.jit import inline
from havilering.runtime.records import Record, layout, new_record

_SCORING = layout(
    jack=np.int64,
    dealers_jack=np.int64,
    last=np.int64,
    shape_of=(np.int8, SUITINGS),
    points=(np.int16, SHAPES, 16**4),  # by shape, then by a rank sequence
)


@functools.lru_cache(maxsize=8)
def scoring_for(rules: Rules) -> Record:
    scoring = new_record(_SCORING)
    scoring.jack = rules[JACK]
    scoring.dealers_jack = rules[DEALERS_JACK]
    scoring.last = rules[LAST]
    scoring.shape_of[:] = suit_shapes()
    scoring.points[:] = points_by_shape(rules)
    return scoring


@inline
def append_rank(sequence: int, card: int) -> int:
    """A rank sequence is the ranks of some cards as base-16 digits, the first card's highest. It starts from 0."""
    return (sequence << 4) | rank_of(card)


@inline
def rank_sequence(a: int, b: int, c: int) -> int:
    return append_rank(append_rank(rank_of(a), b), c)


@inline
def trick_points(scoring: Record, a: int, b: int, c: int, d: int) -> int:
    """Combination points of four cards in any order."""
    shape = scoring.shape_of[suiting_of(a, b, c, d)]
    return int(scoring.points[shape, append_rank(rank_sequence(a, b, c), d)])


@inline
def jack_points(scoring: Record, dealer_won: bool) -> int:
    return int(scoring.dealers_jack if dealer_won else scoring.jack)
