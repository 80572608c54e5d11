"""The viewer's questions."""

import io
from dataclasses import replace
from functools import partial
from typing import Any

from havilering.base.wording import wording
from havilering.dealing.shuffles import new_number
from havilering.errors import HavileringError, NoSolutionError, UsageError
from havilering.files.streams import Source
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Place
from havilering.formats.json import fields
from havilering.formats.json.lines import json_text
from havilering.formats.reader import Saved, entries
from havilering.results.analyses import Analysis, goal_of
from havilering.results.goals import goal_named
from havilering.results.kinds import Playable
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house import Rules
from havilering.rules.notation import parse_trick
from havilering.rules.position import Position
from havilering.rules.referee import as_partition, checked
from havilering.rules.seats import seat_names
from havilering.views.pages.replay import replay_data
from havilering.views.text.answers import analysis_title, sign_for_people
from havilering.web.asking import SEARCH_SECONDS, Question
from havilering.web.working import stop_if_abandoned

MOST_RECORDS = 200
_MOST_CHARACTERS = 16 << 20
_MAX_UNPACKED = 2 << 20  # bytes, so that a small compressed file cannot make more work than a plain one
_CONSTRAINTS = ("pinned", "holds", "play", "at", "wins", "want")  # and never a condition, which would be SQL


def _shown(place: Place, record: Playable | Saved) -> dict[str, Any]:
    seats = seat_names(place.players)
    if isinstance(record, Saved):
        return replay_data(checked(record.record), record.line or None, seats) | {"link": record.link}
    return replay_data(checked(record), seats=seats)


def open_source(source: Source, season: str | None, rules: Rules | None) -> dict[str, Any]:
    records: list[dict[str, Any]] = []
    problems: list[str] = []
    assumed: list[str] = []
    size = 0
    defaults = replace(
        Defaults.parse(season, rules), tell=assumed.append, own_rules_win=True, max_unpacked=_MAX_UNPACKED
    )
    for index, entry in enumerate(entries(source, defaults, also=Saved)):
        stop_if_abandoned()
        if index == MOST_RECORDS or size > _MOST_CHARACTERS:
            problems.append(f"Only the first {index} records are shown.")
            break
        shown = entry.then(partial(_shown, entry.place)).value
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
    from havilering.studies import solving

    (game,) = solving.solve(
        seed=new_number(),
        season=question.text("season"),
        rules=question.rules,
        seconds=SEARCH_SECONDS,
        **_constraints(question),
    )
    return replay_data(game)


def rebuild(question: Question) -> dict[str, Any]:
    from havilering.studies import rebuilding

    partition, constraints = as_partition(question.record()), _constraints(question)
    for trick in constraints.pop("pinned", ()):
        if set(parse_trick(trick)) not in map(set, partition.tricks):
            raise NoSolutionError(
                f"this partition does not have the trick of {wording().given('pinned', trick.strip())}"
            )
    return replay_data(
        rebuilding.rebuild(partition, season=question.text("season"), seconds=SEARCH_SECONDS, **constraints)
    )


def _playable(question: Question) -> Game | Deal:
    if not isinstance(record := question.record(), Game | Deal):
        raise UsageError("only a game or a deal can be played on")
    return record


def _players(question: Question) -> tuple[str, ...]:
    names = question.items("players") or list(NO_PLAYERS)
    return tuple(fields.text(name, "a name") for name in fields.items(names, "players", 4))


def follow(question: Question) -> dict[str, Any]:
    """A line played from a deal. With `players` it is their game."""
    record, line = _playable(question), question.cards("line")
    if question.has("players") and isinstance(record, Deal) and record.is_whole:
        return replay_data(Position(record, line).as_game(_players(question)))
    return replay_data(record, line) if line or isinstance(record, Game) else replay_data(record)


def show(question: Question) -> dict[str, Any]:
    return replay_data(checked(question.record()))


def _proven_best(analysis: Analysis) -> list[str]:
    """The cards that no other can beat, whatever the rest of a stopped search would have found."""
    sign = goal_of(analysis).sign_for(analysis.deal.turn)
    spans = {card: sorted(sign * bound for bound in bounds) for card, bounds in analysis.card_bounds.items()}
    return [card for card in spans if all(spans[card][0] >= spans[other][1] for other in spans if other != card)]


def analyse(question: Question) -> dict[str, Any]:
    from havilering.search.analysis import analyser

    record = _playable(question)
    position = Position(record.deal if isinstance(record, Game) else record, question.cards("line"))
    if position.finished:
        raise UsageError("the game is over; step back to ask about it")
    goal = goal_named(question.text("goal")[:40])
    analysis = analyser.analyse(position.as_deal(), goal.name, cards=True, seconds=SEARCH_SECONDS)
    scored = goal.for_turn(position.turn).value_of(position.scores)
    return {
        "goal": goal.name,
        "title": analysis_title(analysis, seat_names(_players(question))),
        "seat": position.turn,
        "sign": sign_for_people(analysis),
        "scored": scored,
        "lower": analysis.lower,
        "upper": analysis.upper,
        "estimate": analysis.estimate,
        "cards": analysis.card_bounds,
        "card_estimates": analysis.card_estimates,
        "best": _proven_best(analysis),
        "line": analysis.line,
    }
