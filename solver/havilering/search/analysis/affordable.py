"""The tricks that a position can afford within a slack, each with how promising it looks."""

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, trick_points, trick_winner
from havilering.runtime.bits import lowest_bit, mix, popcount
from havilering.runtime.jit import Record, helper, inline, layout
from havilering.search.analysis.floors import (
    MEMO_BITS,
    after_trick,
    forced_flushes,
    led_by,
    playable_suits,
    possible_winners,
    rank_counts,
    suits_held,
)
from havilering.search.analysis.state import (
    FAR,
    MOST_TRICKS,
    jack_bonus,
    packed_trick,
    suit_lengths,
)

SEARCH = layout(
    jack_floor=np.int64,  # the least that Jack Havel can score. Costs count only what is above it
    noise=np.int64,
    ahead=(np.int64, 4),  # by winning place: the points that flushes will force after this trick
    appeal=(np.int64, 52),
    moves=(np.int64, 13, MOST_TRICKS),
    flush_memo=(np.int64, 2 << MEMO_BITS),
    rank_memo=(np.int64, 2 << MEMO_BITS),
)


@inline
def cost_of(scoring: Record, position: Record, search: Record, points: int, trick: int, winner: int) -> int:
    floor = search.jack_floor if trick >> position.jack & 1 else 0
    return points + jack_bonus(scoring, position, trick, winner) - floor


@helper
def _list_tricks(
    scoring: Record, costs: Record, position: Record, search: Record, level: int, size: int,
    leader: int, options: tuple[int, int, int, int], slack: int, room: int, favour: int,
) -> int:  # fmt: skip
    """Add the affordable tricks of one choice of suits. A move is its appeal, its flushes to come, and its cards."""
    firsts = options[0]
    while firsts:
        a, firsts, seconds = lowest_bit(firsts), firsts & firsts - 1, options[1]
        while seconds:
            b, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, options[2]
            while thirds:
                c, thirds = lowest_bit(thirds), thirds & thirds - 1
                fourths = options[3] if costs.three[(a >> 2) << 8 | (b >> 2) << 4 | c >> 2] <= room else 0
                while fourths:
                    d, fourths = lowest_bit(fourths), fourths & fourths - 1
                    points = trick_points(scoring, a, b, c, d)
                    if points > room:
                        continue
                    place = trick_winner(a, b, c, d)
                    trick, ahead = 1 << a | 1 << b | 1 << c | 1 << d, search.ahead[place]
                    spent = cost_of(scoring, position, search, points, trick, (leader + place) & 3) + ahead
                    if spent <= slack:
                        appeal = search.appeal[a] + search.appeal[b] + search.appeal[c] + search.appeal[d]
                        appeal += favour - 64 * spent + (mix(trick ^ search.noise) & 15 if search.noise else 0)
                        search.moves[level, size] = appeal << 40 | ahead << 24 | packed_trick(a, b, c, d)
                        size += 1
    return size


@helper
def list_moves(
    scoring: Record, costs: Record, position: Record, search: Record, level: int, cards: int, leader: int, slack: int
) -> int:
    """Suits first, so that a choice of suits which forces too many flushes is dropped whole."""
    lengths, counts, size = suit_lengths(position, cards, leader), rank_counts(cards), 0 * level
    held, rest = suits_held(lengths), cards
    while rest:
        card, rest = lowest_bit(rest), rest & rest - 1
        search.appeal[card] = (
            costs.awkwardness[card >> 2] + 6 * (counts >> (card & 60) & 7) + 16 * (card == position.jack)
        )
    hands = (
        position.hands[leader] & cards & (position.choices[0] | -(level > 0)),
        position.hands[(leader + 1) & 3] & cards & (position.choices[1] | -(level > 0)),
        position.hands[(leader + 2) & 3] & cards & (position.choices[2] | -(level > 0)),
        position.hands[(leader + 3) & 3] & cards & (position.choices[3] | -(level > 0)),
    )
    look_ahead = costs.flush and popcount(cards) > 8
    for led in range(4):
        seconds = playable_suits(held, 1, led) if hands[0] & DIAMONDS << led else 0
        while seconds:
            second, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, playable_suits(held, 2, led)
            while thirds:
                third, thirds, fourths = lowest_bit(thirds), thirds & thirds - 1, playable_suits(held, 3, led)
                while fourths:
                    fourth, fourths = lowest_bit(fourths), fourths & fourths - 1
                    spare = slack - costs.flush * (led == second == third == fourth)
                    if spare < 0:
                        continue
                    rest = after_trick(lengths, led, second, third, fourth)
                    winners, least = possible_winners(led, second, third, fourth), FAR
                    for place in range(4):
                        if winners >> place & 1:
                            search.ahead[place] = 0
                            if look_ahead:
                                most = spare // costs.flush
                                search.ahead[place] = costs.flush * forced_flushes(
                                    search.flush_memo, led_by(rest, place), most
                                )
                            least = min(least, search.ahead[place])
                    if least <= spare:
                        options = (
                            hands[0] & DIAMONDS << led, hands[1] & DIAMONDS << second,
                            hands[2] & DIAMONDS << third, hands[3] & DIAMONDS << fourth,
                        )  # fmt: skip
                        favour = -8 * popcount(suits_held(rest))  # voids leave more choice later
                        size = _list_tricks(
                            scoring, costs, position, search, level, size, leader, options, slack, slack - least, favour
                        )
    return size
