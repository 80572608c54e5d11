"""What the felt shows of a match, for a person alone or at a shared table."""

from collections.abc import Sequence
from typing import Any, TypedDict

from havilering.bots.advice import seen_move
from havilering.bots.levels import BuiltIn
from havilering.dealing.table_matches import Terms, hand_is_over, winning_side
from havilering.results.reviews import SeenMove, chance_lost_by
from havilering.rules.cards import Cards, in_hand_order
from havilering.rules.game import Game
from havilering.rules.house_words import changes_in_words
from havilering.rules.match import match_scores
from havilering.rules.position import Position
from havilering.rules.trumps import TRUMPS
from havilering.runtime.limits import cancellation
from havilering.runtime.threads import ordered_map
from havilering.studies.reviews import before_each_card
from havilering.views.pages.replay import trick_rows
from havilering.web.working import stop_if_abandoned

_LEAST_CLEAR_LOSS = 0.15  # points beyond its margin; a smaller loss would round to no more than that


class InTheOpen(TypedDict):
    """What anyone may see. Scores are those of seats 0 and 2, and then of seats 1 and 3."""

    dealer: int
    turn: int | None
    tricks: list[dict[str, Any]]
    finished: bool  # the hand
    before: tuple[int, int]  # the scores when it began
    earlier: list[tuple[int, int]]  # what each hand before it scored
    target: int
    hand_size: int
    house: str
    trumps: str
    season: str
    has_jacks: bool
    winner: int | None


class InTheHand(TypedDict):
    hand: Cards
    legal: list[str]


def in_the_open(terms: Terms, hands: Sequence[Position]) -> InTheOpen:
    position, rules, is_over = hands[-1], terms.rules, hand_is_over(terms, hands)
    return InTheOpen(
        dealer=position.deal.dealer,
        turn=None if is_over else position.turn,
        tricks=trick_rows(position),
        finished=is_over,
        before=match_scores(hands[:-1]),
        earlier=[hand.scores for hand in hands[:-1]],
        target=rules.target,
        hand_size=len(rules.ranks),
        house="; ".join(changes_in_words(rules)),
        trumps=TRUMPS[rules.trumps].reminder(position.deal.seasonal_suit),
        season=position.deal.seasonal_suit,
        has_jacks="J" in rules.ranks,
        winner=winning_side(terms, hands),
    )


def in_the_hand(position: Position, seat: int, turn: int | None) -> InTheHand:
    """Another seat's legal cards would give its hand away."""
    return InTheHand(hand=in_hand_order(position.hands[seat]), legal=position.legal_cards if turn == seat else [])


def reviewed(game: Game, seat: int, adviser: BuiltIn, workers: int | None) -> dict[str, Any]:
    """A person's cards, each judged by what they could see when they played it."""
    own = [(at, card) for at, card in before_each_card(game) if at.turn == seat and card not in game.stand_in_cards]
    stopper = cancellation()

    def judged(turn: tuple[Position, str]) -> SeenMove:
        stop_if_abandoned(stopper)
        return seen_move(adviser, turn[0].view(), turn[1])

    moves = list(ordered_map(judged, own, workers))
    blamed = [
        move for move in moves if move.better and (move.chance_loss or move.loss - move.margin >= _LEAST_CLEAR_LOSS)
    ]
    blamed.sort(key=lambda move: (-chance_lost_by(move), -move.loss))
    return {"cards": len(moves), "blamed": [move.to_json() for move in blamed]}
