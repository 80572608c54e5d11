"""The table's one question. The page holds the options and the cards played; the person is seat 0.

No answer has an unplayed card of another seat in it.
"""

import datetime
from typing import Any
from urllib.parse import urlencode

from havilering.errors import IllegalPlayError, UsageError
from havilering.formats.details import details_text
from havilering.play.dealing import LAST_NUMBER, STYLES, new_number, todays_number
from havilering.play.matches import TARGET, winning_side
from havilering.play.table_matches import MatchOptions, replayed_hands
from havilering.play.view import view_of
from havilering.results.matches import match_scores
from havilering.rules.cards import in_hand_order, seasonal_suit
from havilering.rules.position import Position
from havilering.views.replay import trick_rows
from havilering.web.asking import Question

_LEVELS = ("easy", "standard", "expert")
_ACTIONS = ("resume", "play", "next", "undo", "hint", "reveal")


def _options(question: Question) -> MatchOptions:
    try:
        date = datetime.date.fromisoformat(question.text("date")) if question.has("date") else None
    except ValueError:
        raise UsageError("the date must be like 2026-12-25") from None
    if question.has("deal"):
        number = question.number("deal", 1, LAST_NUMBER)
    else:
        number = todays_number(date) if date else new_number()
    levels = (question.choice(key, _LEVELS) for key in ("opponents", "partner"))
    return MatchOptions(number, seasonal_suit(question.text("season"), date), question.choice("style", STYLES), *levels)


def _last_decision(position: Position) -> int | None:
    """How many cards had been played when the person last had a choice."""
    again, found = Position(position.start), None
    for moves, card in enumerate(position.as_game().line):
        if again.turn == 0 and len(again.legal_cards) > 1:
            found = moves
        again.play(card)
    return found


def answer(question: Question) -> dict[str, Any]:
    from havilering.play.bots import chance_key, choose

    options, action = _options(question), question.choice("action", _ACTIONS)
    lines = (question.card_lists("moves") or [()]) + [()] * (action == "next")
    positions = list(replayed_hands(options, lines))
    position, key = positions[-1], chance_key(options.number, len(positions))
    if action in ("play", "hint") and (position.turn != 0 or position.finished):
        raise IllegalPlayError("it is not your turn")
    if action == "reveal" and not position.finished:
        raise UsageError("the hands are shown when the hand has ended")
    if action == "play":
        position.play("".join(question.cards("card")))
    elif action == "undo" and (moves := _last_decision(position)) is not None:
        position = positions[-1] = Position(position.start, lines[-1][:moves])
    while position.turn != 0 and not position.finished:
        position.play(choose(options.players[position.turn], view_of(position), key))
    lines[-1], shared = position.as_game().line, {"deal": options.number} | options._asdict()
    del shared["number"]
    link = f"{question.text('address')[:200]}?{urlencode(shared)}"
    return {
        "options": shared,
        "moves": lines,
        "dealer": position.start.dealer,
        "hand": in_hand_order(position.hands[0]),
        "legal": [] if position.finished else position.legal_cards,
        "tricks": trick_rows(position),
        "finished": position.finished,
        "before": match_scores(positions[:-1]),
        "target": TARGET,
        "winner": winning_side(match_scores(positions)) if position.finished else None,
        "can_undo": _last_decision(position) is not None,
        "hint": choose("expert", view_of(position), key) if action == "hint" else None,
        "all_hands": position.start.hands if action == "reveal" else None,
        "link": link,
        "details": details_text(options, link, lines),
    }
