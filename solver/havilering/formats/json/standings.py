"""The match's score in a record: as JSON has it, or as it was typed."""

from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from havilering.errors import ReadError, UsageError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.notation import shortened
from havilering.rules.standing import Ending, Scores, standing
from havilering.rules.view import View

Record = TypeVar("Record", bound=Deal | Game | View)
SCORE_KEY = "score as typed"


class TypedScore(NamedTuple):
    """As it stands after the cards played. `order` says whose the first figure is."""

    text: str
    figures: Scores | None
    order: str | None  # "seats": that of seats 0 and 2. "us": that of the view's own side. None: it does not say
    target: int | None = None
    finish: str = "trick"


def _scores_before(record: Deal | Game | View, typed: TypedScore) -> Scores | None:
    if typed.figures is None or typed.order is None or (typed.order == "us" and not isinstance(record, View)):
        return None
    even, odd = (
        typed.figures[::-1] if isinstance(record, View) and typed.order == "us" and record.seat % 2 else typed.figures
    )
    in_hand = (0, 0) if isinstance(record, Deal) else record.scores
    if even < in_hand[0] or odd < in_hand[1]:
        raise ReadError(
            f"{shortened(typed.text)} must be the score after the cards played, "
            f"which alone bring NS {in_hand[0]}, EW {in_hand[1]}"
        )
    return even - in_hand[0], odd - in_hand[1]


def with_standing(record: Record, value: dict[str, Any], defaults: Defaults) -> Record:
    scores, target, finish = value.get("match_scores"), value.get("target"), value.get("finish")
    if isinstance(typed := value.get(SCORE_KEY), TypedScore):
        scores, target, finish = _scores_before(record, typed), typed.target, typed.finish
        if scores is None:
            fault = f"{shortened(typed.text)} does not say whose score is whose"
            if defaults.is_for_advice:
                raise ReadError(f"{fault}; write it as in `Score: NS 118, EW 120`")
            defaults.tell(f"{fault}, so it is not used")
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
