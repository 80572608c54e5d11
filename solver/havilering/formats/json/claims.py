"""What a result says beside its game or deal, checked as far as a replay can check it.

`studies/verifying.py` tests more.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from havilering.errors import IllegalPlayError, ReadError, UsageError, require_choice
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.analyses import analysis_from, require_stated
from havilering.formats.json.records import playable_from
from havilering.results.analyses import Analysis
from havilering.results.extremes import Certificate, Extreme, aim_of
from havilering.results.goals import GOALS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.position import Position
from havilering.rules.referee import as_game, checked
from havilering.rules.requests import JACK_CHOICES, Request, parse_request

Object = dict[str, Any]


def _game_in(value: Object, defaults: Defaults) -> Game:
    return checked(as_game(playable_from(value.get("game"), defaults), "checked"))


def request_in(value: Object, game: Game) -> Request:
    """Return an extreme's own request. One that records none is of any game with its deck, season and dealer."""
    given = value.get("request") or {}
    if not isinstance(given, dict):
        raise fields.wrong("request", "an object", given)
    texts: dict[str, Any] = {
        name: [fields.text(text, f"request.{key}") for text in fields.items(given.get(key, []), f"request.{key}")]
        for key, name in {
            "with": "pinned",
            "want": "want",
            "holds": "holds",
            "play": "play",
            "at": "at",
            "wins": "wins",
        }.items()
    }
    try:
        return replace(
            parse_request(
                game.rules, given.get("seasonal_suit", game.seasonal_suit), str(given.get("ranks", game.ranks)), **texts
            ),
            is_pointless=fields.flag(given.get("pointless", False), "request.pointless"),
            where=None if given.get("where") is None else fields.text(given["where"], "request.where"),
            partition=tuple(
                fields.cards(trick, "request.partition")
                for trick in fields.items(given.get("partition", []), "request.partition")
            ),
            jack=require_choice("request.jack", given.get("jack", "any"), JACK_CHOICES),
            dealer=fields.seat(given.get("dealer", game.dealer), "request.dealer"),
        )
    except UsageError as error:
        raise ReadError(f"request: {error}") from None


def _certificate_in(value: Object) -> Certificate | None:
    if (given := value.get("certificate")) is None:
        return None
    if not isinstance(given, dict) or not isinstance(given.get("weights"), dict):
        raise fields.wrong("certificate", "an object with a denominator and weights", given)
    weights = {
        fields.card(card, "certificate.weights"): fields.integer(weight, f"certificate.weights.{card}")
        for card, weight in given["weights"].items()
    }
    return Certificate(fields.integer(given.get("denominator"), "certificate.denominator"), weights)


def _record_analysis(value: Object, game: Game) -> Analysis | None:
    """Return what a record deal's extreme claims of that deal."""
    if value["name"] not in ("max-min", "min-max"):
        return None
    lower, upper = sorted((game.total, fields.integer(value.get("deal_bound", game.total), "deal_bound")))
    return Analysis(game.deal, "min" if value["name"] == "max-min" else "max", game.total, lower, upper, game.line)


def _check_extreme(value: Object, defaults: Defaults) -> Extreme:
    game, bound = _game_in(value, defaults), fields.integer(value.get("bound"), "bound")
    name = fields.text(value.get("name"), "name")
    try:
        figure, sign = aim_of(name, game.rules)
    except UsageError as error:
        raise ReadError(f"name: {error}") from None
    if not game.complete or (found := figure.of(game)) is None:
        raise IllegalPlayError(f"its own game has no {figure}")
    if fault := (request := request_in(value, game)).unmet_by(game):
        raise IllegalPlayError(f"its own game does not meet {fault}")
    require_stated(value, "value", found)
    for key, direction in (("bound", sign), ("deal_bound", 1 if name.endswith("max") else -1)):
        if value.get(key) is not None and (fields.integer(value[key], key) - found) * direction < 0:
            raise IllegalPlayError(f"its own game, with a {figure} of {found}, passes its {key} of {value[key]}")
    is_settled = value.get("deal_bound", found) == found
    require_stated(value, "deal_status", "proven" if is_settled else "stopped")
    require_stated(value, "status", "proven" if is_settled and bound == found else "stopped")
    return Extreme(name, bound, game, _record_analysis(value, game), request, _certificate_in(value))


def _check_move(move: Object, before: Position) -> None:
    require_stated(move, "seat", before.turn)
    require_stated(move, "trick", len(before.tricks) + 1)
    if move.get("better") not in (None, *before.legal_cards):
        raise IllegalPlayError(f"the better card, {move['better']}, could not have been played")
    if move.get("status") == "proven":
        best, worth = (fields.integer(move.get(key), key) for key in ("best", "value"))
        require_stated(move, "loss", abs(best - worth))


def _check_review(value: Object, defaults: Defaults) -> None:
    game = _game_in(value, defaults)
    for index, move in enumerate(fields.items(value.get("moves"), "moves")):
        if not isinstance(move, dict):
            raise fields.wrong(f"moves[{index}]", "an object", move)
        try:
            if move.get("card") not in game.line:
                raise IllegalPlayError(f"{move.get('card')} was not played")
            before = Position(game.deal, game.line[: game.line.index(move["card"])])
            _check_move(move, before)
            if value.get("goal") in ("min", "max") and move.get("status") == "proven" and game.complete:
                _check_within_reach(GOALS[value["goal"]].sign_for(0), move["value"], game.total - sum(before.scores))
        except IllegalPlayError as error:
            raise IllegalPlayError(f"moves[{index}]: {error}") from None


def _check_within_reach(sign: int, claimed: int, played: int) -> None:
    if sign * played > sign * claimed:
        raise IllegalPlayError(f"its value of {claimed} is passed by the game itself, which goes on to score {played}")


def _check_problem(value: Object, defaults: Defaults) -> None:
    solution = fields.cards(value.get("solution"), "solution")
    start = playable_from(value, defaults)
    if isinstance(start, Game):
        require_stated({"solution": solution}, "solution", start.line)
        plays = {
            (number, *play)
            for number, trick in enumerate(start.tricks, 1)
            for play in zip(trick.seats, trick.cards, strict=True)
        }
        for clue in fields.items(value.get("clues"), "clues"):
            if not isinstance(clue, dict) or [clue.get(key) for key in ("trick", "seat", "card")] not in map(
                list, plays
            ):
                raise IllegalPlayError(f"the game does not fit the clue {clue}")
    elif isinstance(start, Deal):
        gained = Position(start, solution).scores[start.turn % 2]
        if gained < fields.integer(value.get("target"), "target"):
            raise IllegalPlayError(f"the solution gains {gained}, which is short of the target of {value['target']}")


_CHECKS: dict[str, Callable[[Object, Defaults], object]] = {
    "havilering.analysis/1": analysis_from,
    "havilering.extreme/1": _check_extreme,
    "havilering.review/1": _check_review,
    "havilering.problem/1": _check_problem,
}


def makes_claims(value: Object) -> bool:
    return str(value.get("format")) in _CHECKS


def checked_claims(value: Object, defaults: Defaults) -> Analysis | Extreme | None:
    """Raise IllegalPlayError at a claim that a replay shows to be false. Return a result that claims to be best."""
    result = _CHECKS[value["format"]](value, defaults)
    return result if isinstance(result, Analysis | Extreme) else None
