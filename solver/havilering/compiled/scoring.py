"""What a trick scores, by looking it up in the catalogue's points."""

import functools
from typing import Annotated

from havilering.catalogue.tables import SHAPES, points_by_shape, suit_shapes
from havilering.compiled.cards import rank_of, set_of
from havilering.compiled.play import Trumps, trumps_for
from havilering.compiled.suitings import SUITINGS, suiting_of
from havilering.jit import Int8s, Int16s, Layout, has_bit, inline
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules


class Scoring(Layout):
    """Filled once for a set of rules and a season, and then only read."""

    jack: int
    dealers_jack: int
    last: int
    each_trick: int
    trumps: Trumps
    shape_of: Annotated[Int8s, SUITINGS]
    points: Annotated[Int16s, SHAPES, 16**4]  # by shape, then by a rank sequence


@functools.lru_cache(maxsize=8)
def scoring_for(rules: Rules, season: str) -> Scoring:
    scoring = Scoring()
    scoring.jack = rules[JACK]
    scoring.dealers_jack = rules[DEALERS_JACK]
    scoring.last = rules[LAST]
    scoring.each_trick = rules[TRICK]
    scoring.trumps = trumps_for(rules.trumps, season)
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
def trick_points(scoring: Scoring, a: int, b: int, c: int, d: int) -> int:
    """Combination points of four cards in any order."""
    shape = scoring.shape_of[suiting_of(a, b, c, d)]
    return int(scoring.points[shape, append_rank(rank_sequence(a, b, c), d)])


@inline
def jack_points(scoring: Scoring, cards: int, jack: int, dealer_won: bool) -> int:
    """What Jack Havel adds to a trick of this set of cards."""
    return has_bit(cards, jack) * int(scoring.dealers_jack if dealer_won else scoring.jack)


@inline
def points_in_play(scoring: Scoring, cards: tuple[int, int, int, int], jack: int, dealer_won: bool) -> int:
    """All that a trick scores, but for Last."""
    a, b, c, d = cards
    extras = scoring.each_trick + jack_points(scoring, set_of(a, b, c, d), jack, dealer_won)
    return trick_points(scoring, a, b, c, d) + extras
