"""Move generation for `min`: the legal tricks that fit within a slack, each with a priority.

A trick's *cost* is its points, less what every trick scores and the least that Jack Havel must. Suits are
chosen before cards, so that a choice of suits which forces too many flushes is dropped whole.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import in_suit, rank_of, seat_at, set_of, tricks_in
from havilering.compiled.play import Trumps, possible_winners, winning_place
from havilering.compiled.rank_counts import count_of, rank_counts
from havilering.compiled.scoring import jack_points, rank_sequence, trick_points
from havilering.compiled.suitings import is_flush, suit_at, suiting_of
from havilering.compiled.tricks import pack_trick
from havilering.jit import Int64s, Layout, each_bit, has_bit, helper, inline, mix, popcount
from havilering.rules.house import DEALERS_JACK, JACK, Rules
from havilering.search.analysis.least.flush_bound import forced_flushes
from havilering.search.analysis.moves import MOST_MOVES, pack_cheap_move
from havilering.search.analysis.root import Node, Root, Search, hand_at
from havilering.search.analysis.transposition import INFINITY
from havilering.search.shared.rank_bound import PatternCosts
from havilering.search.shared.suit_lengths import after_trick, led_by, playable_suits, suit_lengths, suits_held
from havilering.search.shared.threshold_memo import ThresholdMemo

# What adds to a move's priority, beside the scarcity of its ranks. Cards that are hard to place should go first.
_FOR_EACH_OF_THE_RANK_LEFT = 6
_FOR_THE_JACK = 16
_FOR_EACH_SUIT_STILL_HELD = -8  # voids leave more choice later
_FOR_EACH_POINT = -64
_NOISE = 16


class CheapMoves(Layout):
    """One thread's."""

    jack_least: int
    noise_seed: int  # 0 for none; each restart has another
    flush_points: Annotated[Int64s, 4]  # for the present suiting, by winning place: what flushes force after the trick
    priority: Annotated[Int64s, 52]
    count: Annotated[Int64s, 13]  # by depth
    moves: Annotated[Int64s, 13, MOST_MOVES]
    flush_memo: ThresholdMemo


class _Suits(NamedTuple):
    """One choice of suits for a trick."""

    suiting: int
    most_points: int  # that a trick can score and still leave room for the flushes to come
    priority: int


def least_for_jack(rules: Rules) -> int:
    return min(rules[JACK], rules[DEALERS_JACK])


@inline
def jack_cost(search: Search, lists: CheapMoves, cards: int, winner: int) -> int:
    if not has_bit(cards, search.root.jack):
        return 0
    return int(jack_points(search.scoring, cards, search.root.jack, winner == search.root.dealer) - lists.jack_least)


@inline
def _add_tricks(search: Search, costs: PatternCosts, lists: CheapMoves, node: Node, suits: _Suits, slack: int) -> None:
    firsts = in_suit(hand_at(search.root, node, 0), suit_at(suits.suiting, 0))
    seconds = in_suit(hand_at(search.root, node, 1), suit_at(suits.suiting, 1))
    thirds = in_suit(hand_at(search.root, node, 2), suit_at(suits.suiting, 2))
    fourths = in_suit(hand_at(search.root, node, 3), suit_at(suits.suiting, 3))
    size = lists.count[node.depth]
    for a in each_bit(firsts):
        for b in each_bit(seconds):
            for c in each_bit(thirds):
                if costs.after_three[rank_sequence(a, b, c)] > suits.most_points:
                    continue
                for d in each_bit(fourths):
                    points = trick_points(search.scoring, a, b, c, d)
                    if points > suits.most_points:
                        continue
                    cards = set_of(a, b, c, d)
                    place = winning_place(search.root.trumps, a, b, c, d)
                    flush_points = lists.flush_points[place]
                    committed = points + jack_cost(search, lists, cards, seat_at(node.leader, place)) + flush_points
                    if committed > slack:
                        continue
                    priority = suits.priority + _FOR_EACH_POINT * committed
                    priority += lists.priority[a] + lists.priority[b] + lists.priority[c] + lists.priority[d]
                    if lists.noise_seed:
                        priority += mix(cards ^ lists.noise_seed) % _NOISE
                    lists.moves[node.depth, size] = pack_cheap_move(priority, flush_points, pack_trick(a, b, c, d))
                    size += 1
    lists.count[node.depth] = size


@inline
def _prioritise_cards(root: Root, costs: PatternCosts, lists: CheapMoves, cards: int) -> None:
    counts = rank_counts(cards)
    for card in each_bit(cards):
        rank = rank_of(card)
        lists.priority[card] = costs.scarcity[rank] + _FOR_EACH_OF_THE_RANK_LEFT * count_of(counts, rank)
        if card == root.jack:
            lists.priority[card] += _FOR_THE_JACK


@inline
def _weigh_flushes(
    trumps: Trumps, costs: PatternCosts, lists: CheapMoves, node: Node, rest: int, suiting: int, slack: int
) -> int:
    """Fill `flush_points` for the lengths `rest` that this suiting leaves, and return the least of them."""
    least = INFINITY
    for place in each_bit(possible_winners(trumps, suiting)):
        points = 0
        if costs.flush and tricks_in(node.cards) > 2:
            points = costs.flush * forced_flushes(trumps, lists.flush_memo, led_by(rest, place), slack // costs.flush)
        lists.flush_points[place] = points
        least = min(least, points)
    return least


@helper
def generate_moves(search: Search, costs: PatternCosts, lists: CheapMoves, node: Node, slack: int) -> int:
    """Fill the list of the node's depth with cheap moves, and return how many."""
    _prioritise_cards(search.root, costs, lists, node.cards)
    lengths = suit_lengths(search.root.hands, node.cards, node.leader)
    held = suits_held(lengths)
    lists.count[node.depth] = 0
    for led in range(4):
        if not in_suit(hand_at(search.root, node, 0), led):
            continue
        for second in each_bit(playable_suits(held, 1, led)):
            for third in each_bit(playable_suits(held, 2, led)):
                for fourth in each_bit(playable_suits(held, 3, led)):
                    suiting = suiting_of(led, second, third, fourth)
                    slack_after = slack - costs.flush * is_flush(suiting)
                    if slack_after < 0:
                        continue
                    rest = after_trick(lengths, suiting)
                    flush_points = _weigh_flushes(search.root.trumps, costs, lists, node, rest, suiting, slack_after)
                    if flush_points <= slack_after:
                        priority = _FOR_EACH_SUIT_STILL_HELD * popcount(suits_held(rest))
                        _add_tricks(search, costs, lists, node, _Suits(suiting, slack - flush_points, priority), slack)
    return int(lists.count[node.depth])
