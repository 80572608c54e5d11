"""ISMCTS, beside the same algorithm in plain Python."""

import math
import random

import havilering
from benchmarks.timing import Row, best_seconds, one_core
from havilering.bots.levels import built_in
from havilering.bots.playing import EXPLORATION, choose, play_games, starts_from
from havilering.rules.house import STANDARD
from havilering.rules.position import Position
from havilering.rules.tricks import combination_points, legal_cards, winning_position


class Node:
    def __init__(self, seat):
        self.seat = seat
        self.children = {}
        self.visits = 0
        self.available = 1
        self.total = 0

    def ucb(self):
        return self.total / self.visits + EXPLORATION["competitive"] * math.sqrt(math.log(self.available) / self.visits)


def _tree_move(node, seat, legal, generator):
    """The card, its node, and whether that node is new."""
    known = [card for card in legal if card in node.children]
    for card in known:
        node.children[card].available += 1
    if len(known) < len(legal):
        card = generator.choice([card for card in legal if card not in node.children])
        return card, node.children.setdefault(card, Node(seat)), True
    card = max(known, key=lambda card: node.children[card].ucb())
    return card, node.children[card], False


def _iteration(root, hands, dealer, generator):
    seat = 0
    trick = []
    lead = 0
    path = [root]
    in_playout = False
    while hands[seat]:
        legal = legal_cards(hands[seat], trick)
        if in_playout:
            card = generator.choice(legal)
        else:
            card, node, in_playout = _tree_move(path[-1], seat, legal, generator)
            path.append(node)
        hands[seat].remove(card)
        trick.append(card)
        seat = (seat + 1) % 4
        if len(trick) == 4:
            seat = (seat + winning_position(trick, STANDARD, "D")) % 4
            points = combination_points(trick) + ("JD" in trick) * (6 if seat == dealer else 3) + 2 * (not hands[0])
            lead += -points if seat % 2 else points
            trick = []
    for node in path[1:]:
        node.visits += 1
        node.total += -lead if node.seat % 2 else lead


def plain_lead(view, iterations):
    """The first lead, where no void is known and so a shuffle is a uniform world."""
    root = Node(None)
    unseen = list(view.unseen)
    generator = random.Random(1)
    for _ in range(iterations):
        generator.shuffle(unseen)
        _iteration(root, [list(view.hand), unseen[:13], unseen[13:26], unseen[26:]], view.dealer, generator)
    return max(root.children, key=lambda card: root.children[card].visits)


def ismcts():
    deals = list(havilering.deals(40, number=1000))
    view = Position(deals[0]).view()
    with one_core():
        ours = 1000 / best_seconds(lambda: choose(built_in("ismcts:1000"), view, 1), 30)
        plain = 1000 / best_seconds(lambda: plain_lead(view, 1000), 5)
        a_game = best_seconds(
            lambda: [play_games(starts_from([Position(deal)], [1]), [built_in("ismcts:1000")] * 4) for deal in deals], 2
        ) / len(deals)
    yield Row(
        "ISMCTS iterations a second, at the first lead", f"{ours:,.0f}", f"plain Python: {plain:,.0f}", ours / plain
    )
    yield Row("a game of `ismcts:1000`", f"{1000 * a_game:.0f} ms")
