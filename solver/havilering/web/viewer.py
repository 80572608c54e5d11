"""The viewer's questions."""

import io
from itertools import islice
from typing import Any

from havilering.errors import HavileringError, UsageError
from havilering.formats.reader import entries, singly
from havilering.formats.source import Source
from havilering.play.dealing import new_number
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.referee import Table, checked
from havilering.views.replay import replay_data
from havilering.web.asking import SEARCH_SECONDS, Question

MOST_RECORDS = 200


def open_source(source: Source, season: str | None, rules: Rules | None) -> dict[str, Any]:
    records, problems = [], []
    for index, entry in enumerate(islice(singly(entries(source, season, rules)), MOST_RECORDS + 1)):
        if index == MOST_RECORDS:
            problems.append(f"Only the first {MOST_RECORDS} records are shown.")
        elif isinstance(entry.value, HavileringError):
            problems.append(str(entry.value).replace("with --season", "in the Season menu"))
        else:
            try:
                records.append(replay_data(checked(entry.value)))
            except HavileringError as error:
                problems.append(str(entry.located(error)))
    return {"records": records, "problems": problems}


def open_bytes(body: bytes, season: str | None, rules: Rules | None) -> dict[str, Any]:
    return open_source(io.BytesIO(body), season, rules)


def solve(question: Question) -> dict[str, Any]:
    from havilering.studies import batch

    games = batch.solve(
        seed=new_number(), season=question.text("season"), rules=question.rules or STANDARD, seconds=SEARCH_SECONDS
    )
    (game,) = games
    return replay_data(game)


def rebuild(question: Question) -> dict[str, Any]:
    from havilering.search.rebuild import games

    return replay_data(games.rebuild(question.record(), season=question.text("season"), seconds=SEARCH_SECONDS))


def _playable(question: Question) -> Game | Deal:
    if not isinstance(record := question.record(), Game | Deal):
        raise UsageError("only a game or a deal can be played on")
    return record


def follow(question: Question) -> dict[str, Any]:
    return replay_data(_playable(question), question.cards("line"))


def analyse(question: Question) -> dict[str, Any]:
    from havilering.search.analysis import positions

    table = Table(_playable(question), question.cards("line"))
    if table.finished:
        raise UsageError("the game is over; step back to ask about it")
    analysis = positions.analyse(
        table.position(), question.choice("goal", ("min", "max")), cards=True, seconds=SEARCH_SECONDS
    )
    known = {"lower": analysis.lower, "upper": analysis.upper, "cards": analysis.card_bounds, "line": analysis.line}
    return known | {"goal": analysis.goal, "scored": sum(table.scores), "seat": table.turn}
