"""How the hand before is played, when a table style deals from its tricks and no game is given.

Deal numbers depend on every choice here, so this policy is frozen. It shares no code with the bots, which may change.
docs/dealing.md states it in words.
"""

import functools
from itertools import combinations_with_replacement, permutations

from havilering.rules.cards import CARD_INDEX, RANKS, SUITS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import JACK, TRICK, Rules
from havilering.rules.position import Position
from havilering.rules.tricks import combination_points, played_categories, points_of, winning_position
from havilering.rules.trumps import contending_suits

_SURE = 16


@functools.lru_cache(maxsize=8)
def _stakes(rules: Rules) -> dict[str, int]:
    """By a trick's first one, two or three ranks: 16 times its mean points, as if all its suits differed."""
    points: dict[str, int] = {}
    ways: dict[str, int] = {}
    for pattern in combinations_with_replacement(rules.ranks, 4):
        scored = combination_points([rank + suit for rank, suit in zip(pattern, SUITS, strict=True)], rules)
        suitings = 1
        for place, rank in enumerate(pattern):
            suitings *= 4 - pattern[:place].count(rank)
        for order in map("".join, set(permutations(pattern))):
            for start in (order[:1], order[:2], order[:3]):
                points[start] = points.get(start, 0) + scored * suitings
                ways[start] = ways.get(start, 0) + suitings
    return {start: round(_SURE * points[start] / ways[start]) for start in ways}


def _edge(position: Position, trick: list[str], voids: set[tuple[int, str]], unseen: list[str]) -> int:
    """From -16 to 16: how surely our side wins a trick that holds our card, last, and is not yet full."""
    led = trick[0][1]
    deal = position.deal
    contending = contending_suits(deal.rules.trumps, deal.seasonal_suit, "".join(card[1] for card in trick))
    top = max((card for card in trick if card[1] in contending), key=CARD_INDEX.__getitem__)
    ours = trick.index(top) % 2 != len(trick) % 2
    higher = 0
    if top[1] == led:
        higher = len([card for card in unseen if card[1] == led and CARD_INDEX[card] > CARD_INDEX[top]])
    next_is_void = ((position.turn + 1) % 4, led) in voids
    last_is_void = ((position.leader + 3) % 4, led) in voids
    if len(trick) == 2:
        return 12 - 6 * next_is_void if ours else -8 + 4 * min(higher, 3) + 4 * last_is_void
    if not ours:
        return -_SURE
    return (13, -1, -5, -9, -13)[min(higher, 4)] - 14 * ((next_is_void or last_is_void) and higher < 2)


def _choice(position: Position, deal: Deal, voids: set[tuple[int, str]]) -> str:
    legal = position.legal_cards
    if len(legal) == 1:
        return legal[0]
    seat = position.turn
    suits_held = [card[1] for card in position.hands[seat]]
    unseen = [card for other, hand in enumerate(position.hands) if other != seat for card in hand]
    stakes = _stakes(deal.rules)
    before = list(position.trick)
    ranks_before = "".join(card[0] for card in before)

    def merit(card: str) -> tuple[int, int]:
        trick = [*before, card]
        if len(trick) == 4:
            winner = (position.leader + winning_position(trick, deal.rules, deal.seasonal_suit)) % 4
            dealer_won = winner == deal.dealer
            names = played_categories(trick, deal.seasonal_suit, dealer_won=dealer_won, last=False, rules=deal.rules)
            stake = _SURE * points_of(names, deal.rules)
            edge = _SURE if winner % 2 == seat % 2 else -_SURE
        else:
            stake = stakes[ranks_before + card[0]] + _SURE * deal.rules[JACK] * ("J" + deal.seasonal_suit in trick)
            stake += _SURE * deal.rules[TRICK]
            edge = _edge(position, trick, voids, unseen)
        return edge * stake - 12 * RANKS.index(card[0]) - 4 * suits_held.count(card[1]), CARD_INDEX[card]

    return max(legal, key=merit)


def played_at_the_table(deal: Deal) -> Game:
    position = Position(deal)
    voids: set[tuple[int, str]] = set()
    while not position.finished:
        card = _choice(position, deal, voids)
        if position.trick and card[1] != position.trick[0][1]:
            voids.add((position.turn, position.trick[0][1]))
        position.play(card)
    return position.as_game()
