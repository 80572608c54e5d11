"""The table's questions. The page holds the options and the cards played; the person is seat 0.

No answer has an unplayed card of another seat in it.
"""

from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from havilering.base.splitmix import derive
from havilering.base.wording import wording
from havilering.bots.advice import adviser_for, card_of
from havilering.bots.hints import hint_for
from havilering.bots.learning.master import MASTER_DEALS
from havilering.bots.learning.trained import shipped
from havilering.bots.levels import BuiltIn, built_in, from_file, learner, names_a_file
from havilering.bots.players import warn_of_other_rules
from havilering.bots.playing import chance_key
from havilering.bots.suited import suited
from havilering.dealing.names import STYLE_NAMES
from havilering.dealing.shuffles import LAST_NUMBER, new_number, todays_number
from havilering.dealing.table_matches import MatchOptions, hand_is_over, play_in_match, replayed_hands
from havilering.errors import IllegalPlayError, UsageError
from havilering.formats.text.details import details_text
from havilering.results.hints import Hint
from havilering.rules.cards import Cards, seasonal_suit
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.standing import FINISHES
from havilering.web.asking import Question, Setting, rules_in_a_link
from havilering.web.felt import InTheHand, InTheOpen, in_the_hand, in_the_open, reviewed
from havilering.web.working import stop_if_abandoned

_LEVELS = ("easy", "standard", "expert", "master")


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


def level_labels(setting: Setting) -> dict[str, str]:
    return {level: level for level in _LEVELS} | {level: Path(bot.name).name for level, bot in setting.bots.items()}


def level_options(setting: Setting) -> str:
    labels = level_labels(setting) | {level: level.capitalize() for level in _LEVELS}
    return "".join(f'<option value="{level}">{escape(label)}</option>' for level, label in labels.items())


def _level(question: Question, key: str) -> str:
    if question.text(key).startswith("trained_") and question.text(key) not in question.setting.bots:
        if question.text("action") == "replay":  # which only checks the cards, and so needs no bot
            return question.text(key)
        raise UsageError("this match is with a trained bot that the server was not started with; the match is kept")
    return question.choice(key, (*_LEVELS, *question.setting.bots))


def _adviser(question: Question) -> BuiltIn:
    """A trained bot that has learnt these very house rules advises better than any other. It is not yet `suited`."""
    for bot in question.setting.bots.values():
        if bot.trained and bot.trained.knows(question.rules) and not shipped().knows(question.rules):
            return learner("trained bot", bot.trained, MASTER_DEALS)
    return built_in("master")


def _options(question: Question) -> MatchOptions:
    date = question.date("date")
    if question.has("deal"):
        number = question.number("deal", 1, LAST_NUMBER)
    else:
        number = todays_number(date) if date else new_number()
    finish = question.choice("finish", FINISHES)
    opponents, partner = (_level(question, key) for key in ("opponents", "partner"))
    return MatchOptions(
        number,
        seasonal_suit(question.text("season"), date or question.date("today")),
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


def _link(address: str, options: MatchOptions) -> str:
    """It starts a new match, so it has no finish."""
    chosen = {key: getattr(options, key) for key in ("season", "style", "opponents", "partner")}
    return f"{address[:200]}?{urlencode({'deal': options.number, **chosen, 'rules': rules_in_a_link(options.rules)})}"


class Reply(InTheOpen, InTheHand):
    """A match as it stands."""

    options: dict[str, Any]
    moves: list[Cards]  # by hand
    labels: dict[str, str]
    is_todays: bool
    adviser: str
    can_undo: bool
    hint: str | None
    why: str | None
    all_hands: tuple[Cards, ...] | None
    link: str
    details: str


class _Match:
    """Replayed from a question. Each action is a method, and `reply` says where that left it."""

    def __init__(self, question: Question, starts_a_hand: bool) -> None:
        self._question = question
        self._options = _options(question)
        lines = (question.card_lists("moves") or [()]) + [()] * starts_a_hand
        self._hands = list(replayed_hands(self._options, lines))
        self._hint: Hint | None = None
        self._is_revealed = False

    @property
    def _position(self) -> Position:
        return self._hands[-1]

    @property
    def _is_over(self) -> bool:
        return hand_is_over(self._options, self._hands)

    def _require_own_turn(self) -> None:
        if self._position.turn != 0 or self._is_over:
            raise IllegalPlayError("it is not your turn")

    def replay(self) -> None:
        """Only check the cards."""

    def resume(self) -> None:
        """The bots play until it is the person's turn."""
        key = chance_key(self._options.number, len(self._hands))
        while self._position.turn != 0 and not self._is_over:
            stop_if_abandoned()
            level = self._options.players[self._position.turn]
            bot = self._question.setting.bots.get(level) or suited(built_in(level), self._options.rules)
            self._position.play(card_of(bot, self._position.view(), key))

    def play(self) -> None:
        self._require_own_turn()
        play_in_match(self._options, self._hands, "".join(self._question.cards("card")))
        self.resume()

    def undo(self) -> None:
        if (moves := _last_decision(self._position)) is not None:
            self._hands[-1] = Position(self._position.deal, self._position.line[:moves])
        self.resume()

    def hint(self) -> None:
        self._require_own_turn()
        self._hint = hint_for(self._position.view(), _adviser(self._question), seed=None, cards=False)

    def reveal(self) -> None:
        if not self._is_over:
            raise UsageError("the hands are shown when the hand has ended")
        self._is_revealed = True

    def reply(self) -> Reply:
        options, position, rules = self._options, self._position, self._options.rules
        lines = [hand.line for hand in self._hands]
        link = _link(self._question.text("address"), options)
        today = self._question.date("today")
        chosen = {key: value for key, value in options._asdict().items() if key != "number"}
        shown = in_the_open(options, self._hands)
        return Reply(
            options={"deal": options.number, **chosen, "rules": rules.to_json()},
            moves=lines,
            **shown,
            **in_the_hand(position, 0, shown["turn"]),
            labels=level_labels(self._question.setting),
            is_todays=today is not None and options.number == todays_number(today),
            adviser=_adviser(self._question).name,
            can_undo=_last_decision(position) is not None,
            hint=self._hint.card if self._hint else None,
            why=self._hint.why if self._hint else None,
            all_hands=position.deal.hands if self._is_revealed else None,
            link=link,
            details=details_text(options, link, lines),
        )


_ACTIONS: dict[str, Callable[[_Match], None]] = {
    "replay": _Match.replay,
    "resume": _Match.resume,
    "play": _Match.play,
    "next": _Match.resume,
    "undo": _Match.undo,
    "hint": _Match.hint,
    "reveal": _Match.reveal,
}


def answer(question: Question) -> Reply:
    action = question.choice("action", tuple(_ACTIONS))
    match = _Match(question, starts_a_hand=action == "next")
    _ACTIONS[action](match)
    return match.reply()


def review(question: Question) -> dict[str, Any]:
    """Review the last of the hands that the page sends."""
    *earlier, position = replayed_hands(_options(question), question.card_lists("moves") or [()])
    return reviewed(position.as_game(), 0, adviser_for(question.rules, _adviser(question)), None) | {
        "hand": len(earlier) + 1
    }
