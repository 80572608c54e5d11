"""The table's one question. The page holds the options and the cards played; the person is seat 0.

No answer has an unplayed card of another seat in it.
"""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from havilering.base.splitmix import derive
from havilering.base.wording import wording
from havilering.bots.advice import advise, adviser_for, seen_move
from havilering.bots.learning.master import MASTER_DEALS
from havilering.bots.learning.trained import shipped
from havilering.bots.levels import BuiltIn, built_in, from_file, learner, names_a_file
from havilering.bots.players import warn_of_other_rules
from havilering.bots.playing import chance_key, choose
from havilering.dealing.names import STYLE_NAMES
from havilering.dealing.shuffles import LAST_NUMBER, new_number, todays_number
from havilering.dealing.table_matches import MatchOptions, play_in_match, replayed_hands, winning_side
from havilering.errors import IllegalPlayError, UsageError
from havilering.formats.text.details import details_text
from havilering.rules.cards import in_hand_order, seasonal_suit
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_text import changes_text
from havilering.rules.match import FINISHES, Finish, match_scores
from havilering.rules.position import Position
from havilering.runtime.threads import ordered_map
from havilering.studies.reviews import before_each_card
from havilering.views.pages.replay import trick_rows
from havilering.web.asking import Question, Setting

_LEVELS = ("easy", "standard", "expert", "master")
_LEAST_CLEAR_LOSS = 0.15  # points beyond its margin; a smaller loss would round to no more than that
_ACTIONS = ("replay", "resume", "play", "next", "undo", "hint", "reveal")


def trained_levels(files: Iterable[str], rules: Rules) -> dict[str, BuiltIn]:
    """A level goes by the weights, so that a saved match finds the same bot again, and no other."""
    levels = {}
    for name in files:
        if not names_a_file(name):
            raise UsageError(f"{wording().name('bots')} takes a trained bot, FILE.npz or FILE.npz:N, not {name!r}")
        bot = from_file(name)
        levels[f"trained_{derive(bot.version, bot.iterations) % 16**8:08x}"] = bot
    warn_of_other_rules(levels.values(), rules)
    return levels


def _labels(setting: Setting) -> dict[str, str]:
    return {level: level for level in _LEVELS} | {level: Path(bot.name).name for level, bot in setting.bots.items()}


def level_options(setting: Setting) -> str:
    labels = _labels(setting) | {level: level.capitalize() for level in _LEVELS}
    if not shipped().knows(setting.rules or STANDARD):
        labels["master"] += " (of the standard rules)"
    return "".join(f'<option value="{level}">{escape(label)}</option>' for level, label in labels.items())


def _level(question: Question, key: str) -> str:
    if question.text(key).startswith("trained_") and question.text(key) not in question.setting.bots:
        if question.text("action") == "replay":  # which only checks the cards, and so needs no bot
            return question.text(key)
        raise UsageError("this match is with a trained bot that the server was not started with; the match is kept")
    return question.choice(key, (*_LEVELS, *question.setting.bots))


def _adviser(question: Question) -> BuiltIn:
    """A trained bot that knows the rules advises better than the expert."""
    usual = adviser_for(question.rules)
    for bot in question.setting.bots.values():
        if usual.name == "expert" and bot.trained and bot.trained.knows(question.rules):
            return learner("trained bot", bot.trained, MASTER_DEALS)
    return usual


def _options(question: Question) -> MatchOptions:
    date = question.date("date")
    if question.has("deal"):
        number = question.number("deal", 1, LAST_NUMBER)
    else:
        number = todays_number(date) if date else new_number()
    # The first release's pages send no finish.
    finish: Finish = question.choice("finish", FINISHES) if question.has("finish") else "hand"
    opponents, partner = (_level(question, key) for key in ("opponents", "partner"))
    return MatchOptions(
        number,
        seasonal_suit(question.text("season"), date),
        question.choice("style", STYLE_NAMES),
        opponents,
        partner,
        finish,
        question.rules,
    )


def _last_decision(position: Position) -> int | None:
    """How many cards had been played when the person last had a choice."""
    again, found = Position(position.deal), None
    for moves, card in enumerate(position.as_game().line):
        if again.turn == 0 and len(again.legal_cards) > 1:
            found = moves
        again.play(card)
    return found


def _link(question: Question, options: MatchOptions) -> str:
    """It starts a new match, so it has no finish."""
    linked = {
        "deal": options.number,
        **{key: getattr(options, key) for key in ("season", "style", "opponents", "partner")},
    }
    if {options.rules, question.setting.rules or STANDARD} != {STANDARD}:
        linked["rules"] = json.dumps(options.rules.to_json(), separators=(",", ":"))
    return f"{question.text('address')[:200]}?{urlencode(linked)}"


def answer(question: Question) -> dict[str, Any]:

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
    while action != "replay" and position.turn != 0 and not is_over():
        level = options.players[position.turn]
        position.play(choose(question.setting.bots.get(level) or built_in(level), position.view(), key))
    lines[-1] = position.as_game().line
    shared = {"deal": options.number, **options._asdict(), "rules": options.rules.to_json()}
    del shared["number"]
    link = _link(question, options)
    today = question.date("today")
    adviser = _adviser(question)
    return {
        "options": shared,
        "moves": lines,
        "dealer": position.deal.dealer,
        "hand": in_hand_order(position.hands[0]),
        "legal": [] if is_over() else position.legal_cards,
        "tricks": trick_rows(position),
        "finished": is_over(),
        "before": match_scores(hands[:-1]),
        "last_hand": hands[-2].scores if len(hands) > 1 else None,
        "target": options.rules.target,
        "hand_size": len(options.rules.ranks),
        "house": changes_text(options.rules),
        "labels": _labels(question.setting),
        "is_todays": today is not None and options.number == todays_number(today),
        "adviser": adviser.name,
        "winner": winning_side(options, hands),
        "can_undo": _last_decision(position) is not None,
        "hint": advise(adviser, position.view()).card if action == "hint" else None,
        "all_hands": position.deal.hands if action == "reveal" else None,
        "link": link,
        "details": details_text(options, link, lines),
    }


def review(question: Question) -> dict[str, Any]:
    """The person's cards of the latest hand, each judged by what they could see when they played it."""
    *_, position = replayed_hands(_options(question), question.card_lists("moves") or [()])
    adviser = _adviser(question)
    turns = [(at.view(), card) for at, card in before_each_card(position.as_game()) if at.turn == 0]
    moves = list(ordered_map(lambda turn: seen_move(adviser, *turn), turns, None))
    blamed = sorted(
        (move for move in moves if move.loss - move.margin >= _LEAST_CLEAR_LOSS), key=lambda move: -move.loss
    )
    return {"cards": len(moves), "adviser": adviser.name, "blamed": [move._asdict() for move in blamed]}
