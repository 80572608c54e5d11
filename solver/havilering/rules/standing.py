"""How a match ends, and how it stood when a hand began."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from havilering.errors import UsageError, require_choice, require_range
from havilering.rules.house import MOST_TARGET, TARGET, Rules

Finish = Literal["trick", "hand"]
FINISHES: tuple[Finish, ...] = get_args(Finish)
Scores = tuple[int, int]
STANDING_KEYS = ("match_scores", "target", "finish")


@dataclass(frozen=True)
class Ending:
    """`trick` is the game's rule: the trick that takes a side to the target ends the match.

    With `hand`, the hand is played out, a side must pass the target, and a tie goes on.
    """

    target: int = TARGET
    finish: Finish = "trick"

    def __post_init__(self) -> None:
        require_range("the target", self.target, 1, MOST_TARGET)
        require_choice("the finish", self.finish, FINISHES)

    def winner(self, scores: Scores, hand_is_over: bool) -> int | None:
        """0 for seats 0 and 2, 1 for seats 1 and 3, or None while the match goes on."""
        if self.finish == "trick":
            is_over = max(scores) >= self.target
        else:
            is_over = hand_is_over and max(scores) > self.target and scores[0] != scores[1]
        return scores.index(max(scores)) if is_over else None


def added(one: Scores, other: Scores) -> Scores:
    return one[0] + other[0], one[1] + other[1]


@dataclass(frozen=True, kw_only=True)
class InMatch:
    """Of a deal, a game or a view. `match_scores` are the points of seats 0 and 2, and of seats 1 and 3, before this
    hand, if they are known. `target` is None where it is that of the rules.
    """

    # The same cards are the same hand, wherever in a match they come.
    match_scores: Scores | None = field(default=None, compare=False)
    target: int | None = field(default=None, compare=False)
    finish: Finish = field(default="trick", compare=False)


def standing_of(record: InMatch) -> dict[str, Any]:
    """To pass on to another record of the same hand."""
    return {key: getattr(record, key) for key in STANDING_KEYS}


def ending_of(record: InMatch, rules: Rules) -> Ending:
    return Ending(rules.target if record.target is None else record.target, record.finish)


def standing(scores: Scores, ending: Ending, rules: Rules) -> dict[str, Any]:
    """The fields of a hand that begins at these scores."""
    if not isinstance(scores, tuple | list) or len(scores) != 2:
        raise UsageError(f"match_scores must be two numbers, not {scores!r:.60}")
    checked = tuple(require_range("a match's score", score, 0) for score in scores)
    return {
        "match_scores": checked,
        "target": None if ending.target == rules.target else ending.target,
        "finish": ending.finish,
    }


def standing_fields(record: InMatch) -> dict[str, Any]:
    """For JSON, which has `target` and `finish` only if they are not the usual ones."""
    if record.match_scores is None:
        return {}
    target = {} if record.target is None else {"target": record.target}
    return {
        "match_scores": list(record.match_scores),
        **target,
        **({} if record.finish == "trick" else {"finish": record.finish}),
    }
