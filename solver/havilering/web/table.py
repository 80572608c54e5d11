"""The table's one question. The page holds the options and the cards played; the person is seat 0.

No answer has an unplayed card of another seat in it.
"""

import datetime
from typing import Any
from urllib.parse import urlencode

from havilering.errors import IllegalPlayError, UsageError
from havilering.formats.details import MatchOptions, details_text
from havilering.play.dealing import LAST_NUMBER, STYLES, new_number, todays_number
from havilering.play.matches import TARGET, match_scores, replayed_hands, winning_side
from havilering.play.view import view_of
from havilering.rules.cards import in_hand_order, seasonal_suit
from havilering.rules.referee import Table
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


def _last_decision(table: Table) -> int | None:
    """How many cards had been played when the person last had a choice."""
    again, found = Table(table.start), None
    for moves, card in enumerate(table.game().line):
        if again.turn == 0 and len(again.legal_cards()) > 1:
            found = moves
        again.play(card)
    return found


def answer(question: Question) -> dict[str, Any]:
    from havilering.play.bots import chance_key, choose

    options, action = _options(question), question.choice("action", _ACTIONS)
    lines = (question.card_lists("moves") or [()]) + [()] * (action == "next")
    tables = list(replayed_hands(options.number, options.style, options.season, lines))
    table, key = tables[-1], chance_key(options.number, len(tables))
    if action in ("play", "hint") and (table.turn != 0 or table.finished):
        raise IllegalPlayError("it is not your turn")
    if action == "reveal" and not table.finished:
        raise UsageError("the hands are shown when the hand has ended")
    if action == "play":
        table.play("".join(question.cards("card")))
    elif action == "undo" and (moves := _last_decision(table)) is not None:
        table = tables[-1] = Table(table.start, lines[-1][:moves])
    while table.turn != 0 and not table.finished:
        table.play(choose(options.players[table.turn], view_of(table), key))
    lines[-1], shared = table.game().line, {"deal": options.number} | options._asdict()
    del shared["number"]
    link = f"{question.text('address')[:200]}?{urlencode(shared)}"
    return {
        "options": shared,
        "moves": lines,
        "dealer": table.start.dealer,
        "hand": in_hand_order(table.hands[0]),
        "legal": [] if table.finished else table.legal_cards(),
        "tricks": trick_rows(table),
        "finished": table.finished,
        "before": match_scores(tables[:-1]),
        "target": TARGET,
        "winner": winning_side(match_scores(tables)) if table.finished else None,
        "can_undo": _last_decision(table) is not None,
        "hint": choose("expert", view_of(table), key) if action == "hint" else None,
        "all_hands": table.start.hands if action == "reveal" else None,
        "link": link,
        "details": details_text(options, link, lines),
    }
