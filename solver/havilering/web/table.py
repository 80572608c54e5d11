"""The table's one question. The page holds the options and the cards played; the person is seat 0.

No answer has an unplayed card of another seat in it.
"""

import datetime
from typing import Any
from urllib.parse import urlencode

from havilering.errors import IllegalPlayError, UsageError
from havilering.formats.details import details_text
from havilering.play.advice import advise, adviser_for
from havilering.play.choices import STYLE_NAMES
from havilering.play.dealing import LAST_NUMBER, new_number, todays_number
from havilering.play.levels import built_in
from havilering.play.table_matches import MatchOptions, play_in_match, replayed_hands, winning_side
from havilering.rules.cards import in_hand_order, seasonal_suit
from havilering.rules.house import STANDARD, TARGET
from havilering.rules.match import FINISHES, Finish, match_scores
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
    # The first release's pages send no finish.
    finish: Finish = question.choice("finish", FINISHES) if question.has("finish") else "hand"
    opponents, partner = (question.choice(key, _LEVELS) for key in ("opponents", "partner"))
    return MatchOptions(
        number,
        seasonal_suit(question.text("season"), date),
        question.choice("style", STYLE_NAMES),
        opponents,
        partner,
        finish,
    )


def _last_decision(position: Position) -> int | None:
    """How many cards had been played when the person last had a choice."""
    again, found = Position(position.deal), None
    for moves, card in enumerate(position.as_game().line):
        if again.turn == 0 and len(again.legal_cards) > 1:
            found = moves
        again.play(card)
    return found


def answer(question: Question) -> dict[str, Any]:
    from havilering.play.bots import chance_key, choose

    options = _options(question)
    action = question.choice("action", _ACTIONS)
    lines = (question.card_lists("moves") or [()]) + [()] * (action == "next")
    hands = list(replayed_hands(options, lines))
    key = chance_key(options.number, len(hands))

    def is_over() -> bool:
        return hands[-1].finished or winning_side(options, hands) is not None

    if action in ("play", "hint") and (hands[-1].turn != 0 or is_over()):
        raise IllegalPlayError("it is not your turn")
    if action == "reveal" and not is_over():
        raise UsageError("the hands are shown when the hand has ended")
    if action == "play":
        play_in_match(options, hands, "".join(question.cards("card")))
    elif action == "undo" and (moves := _last_decision(hands[-1])) is not None:
        hands[-1] = Position(hands[-1].deal, lines[-1][:moves])
    position = hands[-1]
    while position.turn != 0 and not is_over():
        position.play(choose(built_in(options.players[position.turn]), position.view(), key))
    lines[-1] = position.as_game().line
    shared = {"deal": options.number, **{name: value for name, value in options._asdict().items() if name != "number"}}
    linked = {name: value for name, value in shared.items() if name != "finish"}  # a link starts a new match
    link = f"{question.text('address')[:200]}?{urlencode(linked)}"
    return {
        "options": shared,
        "moves": lines,
        "dealer": position.deal.dealer,
        "hand": in_hand_order(position.hands[0]),
        "legal": [] if is_over() else position.legal_cards,
        "tricks": trick_rows(position),
        "finished": is_over(),
        "before": match_scores(hands[:-1]),
        "target": TARGET,
        "winner": winning_side(options, hands),
        "can_undo": _last_decision(position) is not None,
        "hint": advise(adviser_for(STANDARD), position.view()).card if action == "hint" else None,
        "all_hands": position.deal.hands if action == "reveal" else None,
        "link": link,
        "details": details_text(options, link, lines),
    }


def review(question: Question) -> dict[str, Any]:
    """The person's cards of the latest hand, each judged by what they could see when they played it."""
    from havilering.studies import reviews

    *_, position = replayed_hands(_options(question), question.card_lists("moves") or [()])
    made = reviews.review(position, "seen", seat=0)
    return {"cards": len(made.moves), "blamed": [move._asdict() for move in made.moves if move.better]}
