"""The match's score in a record: as JSON has it, or as it was typed."""

from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from havilering.errors import ReadError, UsageError, at_line
from havilering.formats.json import fields
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.histories import ONLOOKER
from havilering.rules.notation import shortened
from havilering.rules.standing import Ending, Scores, standing
from havilering.rules.view import View

Record = TypeVar("Record", bound=Deal | Game | View)
SCORE_KEY = "score as typed"


class TypedScore(NamedTuple):
    """As it stands after the cards played. `order` says whose the first figure is."""

    text: str
    figures: Scores
    order: str | None  # "seats": that of seats 0 and 2. "us": that of the view's own side. None: it does not say
    target: int | None = None
    finish: str = "trick"
    line: int = 0


def _scores_before(record: Deal | Game | View, typed: TypedScore) -> Scores | None:
    """Return None for figures that only repeat the hand's own points, and do not say whose they are."""
    in_hand = (0, 0) if isinstance(record, Deal) else record.scores
    seat = record.seat if isinstance(record, View) else ONLOOKER
    if typed.order is None or (typed.order == "us" and seat == ONLOOKER):
        if sorted(typed.figures) == sorted(in_hand):
            return None
        raise ReadError(f"{shortened(typed.text)} does not say whose score is whose; write `Score: NS 118, EW 120`")
    even, odd = typed.figures[::-1] if typed.order == "us" and seat % 2 else typed.figures
    if even < in_hand[0] or odd < in_hand[1]:
        raise ReadError(
            f"{shortened(typed.text)} must be the score after the cards played, "
            f"which alone bring NS {in_hand[0]}, EW {in_hand[1]}"
        )
    return even - in_hand[0], odd - in_hand[1]


def with_standing(record: Record, value: dict[str, Any]) -> Record:
    """A typed score gives the standing, unless that is known already."""
    scores, target, finish = value.get("match_scores"), value.get("target"), value.get("finish")
    if isinstance(typed := value.get(SCORE_KEY), TypedScore):
        with at_line(typed.line):
            scores, target, finish = scores or _scores_before(record, typed), typed.target or target, typed.finish
    if scores is None:
        return record
    even, odd = (
        fields.integer(each, "match_scores")
        for each in fields.items(list(scores) if isinstance(scores, tuple) else scores, "match_scores", 2)
    )
    try:
        ending = Ending(record.rules.target if target is None else fields.integer(target, "target"), finish or "trick")
        return replace(record, **standing((even, odd), ending, record.rules))
    except UsageError as error:
        raise ReadError(str(error)) from None
