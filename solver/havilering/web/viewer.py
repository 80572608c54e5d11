"""The viewer's questions."""

import io
from dataclasses import replace
from typing import Any

from havilering.errors import HavileringError, UsageError
from havilering.files.sources import Source
from havilering.formats.json_lines import json_text
from havilering.formats.reader import entries
from havilering.formats.source import Defaults
from havilering.play.dealing import new_number
from havilering.results.goals import goal_named
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.position import Position
from havilering.rules.referee import as_partition, checked
from havilering.views.replay import replay_data
from havilering.web.asking import SEARCH_SECONDS, Question

MOST_RECORDS = 200
_MOST_CHARACTERS = 16 << 20
_CONSTRAINTS = ("pinned", "holds", "play", "at", "wins")


def open_source(source: Source, season: str | None, rules: Rules | None) -> dict[str, Any]:
    records: list[dict[str, Any]] = []
    problems: list[str] = []
    assumed: list[str] = []
    size = 0
    for index, entry in enumerate(entries(source, replace(Defaults.parse(season, rules), tell=assumed.append))):
        if index == MOST_RECORDS or size > _MOST_CHARACTERS:
            problems.append(f"Only the first {index} records are shown.")
            break
        shown = entry.then(lambda record: replay_data(checked(record))).value
        if isinstance(shown, HavileringError):
            problems.append(str(shown))
        else:
            records.append(shown)
            size += len(json_text(shown))
    return {"records": records, "problems": problems + assumed}


def open_bytes(body: bytes, name: str | None, season: str | None, rules: Rules | None) -> dict[str, Any]:
    file = io.BytesIO(body)
    file.name = (name or "the pasted text")[:100]
    return open_source(file, season, rules)


def _constraints(question: Question) -> dict[str, Any]:
    """Each field may hold several, between semicolons."""
    given = {key: question.text(key).split(";") for key in _CONSTRAINTS if question.has(key)}
    return {key: [text for text in texts if text.strip()] for key, texts in given.items()}


def solve(question: Question) -> dict[str, Any]:
    from havilering import solving

    (game,) = solving.solve(
        seed=new_number(),
        season=question.text("season"),
        rules=question.rules or STANDARD,
        seconds=SEARCH_SECONDS,
        **_constraints(question),
    )
    return replay_data(game)


def rebuild(question: Question) -> dict[str, Any]:
    from havilering.search.rebuild import all_games

    return replay_data(
        all_games.rebuild(as_partition(question.record()), season=question.text("season"), seconds=SEARCH_SECONDS)
    )


def _playable(question: Question) -> Game | Deal:
    if not isinstance(record := question.record(), Game | Deal):
        raise UsageError("only a game or a deal can be played on")
    return record


def follow(question: Question) -> dict[str, Any]:
    return replay_data(_playable(question), question.cards("line"))


def analyse(question: Question) -> dict[str, Any]:
    from havilering.search.analysis import analyser

    record = _playable(question)
    position = Position(record.deal if isinstance(record, Game) else record, question.cards("line"))
    if position.finished:
        raise UsageError("the game is over; step back to ask about it")
    goal = goal_named(question.text("goal")[:40])
    analysis = analyser.analyse(position.as_deal(), goal.name, cards=True, seconds=SEARCH_SECONDS)
    return {
        "goal": goal.name,
        "seat": position.turn,
        "scored": goal.value_of(position.scores),
        "lower": analysis.lower,
        "upper": analysis.upper,
        "estimate": analysis.estimate,
        "cards": analysis.card_bounds,
        "card_estimates": analysis.card_estimates,
        "line": analysis.line,
    }
