"""Many quick questions about one ending, for the goal `side`. Every answer is exact, and the tables serve them all."""

from collections.abc import Sequence

from havilering.compiled.cards import seat_at, side_of
from havilering.jit import bit, bits_below
from havilering.rules.cards import DECK, in_deck_order
from havilering.rules.deal import Deal
from havilering.rules.position import Position
from havilering.search.analysis.duel.alpha_beta import null_window
from havilering.search.analysis.duel.deal_tables import ALL_HANDS, gain_of, hands_of_size, in_hands, place_of
from havilering.search.analysis.duel.nodes import Context, Node
from havilering.search.analysis.transposition import INFINITY, cleared


class Oracle:
    """Lines are cards played from the deal, and points are those of the side on lead there, over the whole line."""

    def __init__(self, deal: Deal, context: Context, horizon: int = 0) -> None:
        self._horizon = horizon
        self._deal = deal
        self._context = context
        cards = context.tables.card[:, : deal.tricks_left].tolist()
        self._index = {DECK[card]: index for hand in cards for index, card in enumerate(hand)}

    def looking_ahead(self, tricks: int) -> "Oracle":
        """One that counts only the points of the first so many."""
        if tricks == self._deal.tricks_left:
            return self
        context = self._context._replace(table=cleared(self._context.table))
        return Oracle(self._deal, context, self._deal.tricks_left - tricks)

    def _is_ours(self, seat: int) -> bool:
        return side_of(seat) == side_of(self._deal.first_seat)

    def _after(self, line: Sequence[str]) -> tuple[Node, int, int]:
        """The position at the start of the line's last trick, the cards that trick may use, and the points so far."""
        hands, leader, tricks = hands_of_size(self._deal.tricks_left), self._deal.first_seat, self._deal.tricks_left
        indices = [self._index[card] for card in line]
        points = 0
        while len(indices) > 4:
            outcome = int(self._context.tables.outcome[leader, *indices[:4]])
            points += abs(gain_of(outcome))
            for place in range(4):
                hands ^= in_hands(bit(indices.pop(0)), seat_at(leader, place))
            leader = seat_at(leader, place_of(outcome))
            tricks -= 1
        choices = ALL_HANDS
        for place, index in enumerate(indices):
            choices ^= in_hands(bits_below(13) ^ bit(index), seat_at(leader, place))
        return Node(hands, leader, tricks), choices, points

    def makes(self, line: Sequence[str], target: int) -> bool:
        node, choices, points = self._after(line)
        need = target - points if self._is_ours(node.leader) else points - target + 1
        tables = self._context.tables
        mean_ratio = int(tables.mean_ratio)
        self._context.worker.horizon = self._horizon
        tables.mean_ratio = 0 if self._horizon else mean_ratio  # so that what lies beyond a horizon is worth nothing
        value = null_window(self._context, node, need, choices)
        tables.mean_ratio = mean_ratio
        return (value >= need) == self._is_ours(node.leader)

    def value(self, line: Sequence[str], guess: int = 0) -> int:
        """By steps that double, and then by halving."""
        lower, upper, step = 0, INFINITY, 1
        while lower < upper:
            target = min(max(guess, lower + 1), upper)
            if self.makes(line, target):
                lower, guess = target, min(target + step, (target + upper + 1) // 2)
            else:
                upper, guess = target - 1, max(target - step, (lower + target) // 2)
            step *= 2
        return lower

    def best_cards(self, position: Position, value: int) -> list[str]:
        """Those that keep the position's value, in deck order."""
        legal = in_deck_order(position.legal_cards)
        if len(legal) == 1:
            return list(legal)
        if self._is_ours(position.turn):
            return [card for card in legal if self.makes((*position.line, card), value)]
        return [card for card in legal if not self.makes((*position.line, card), value + 1)]
