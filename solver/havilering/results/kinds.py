"""Every kind of result, as the types that readers, writers and views pass along."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

from havilering.catalogue.trick_batches import TrickBatch
from havilering.checking.batches import Interleaved, RecordBatch
from havilering.results.analyses import Analysis
from havilering.results.balances import Balance
from havilering.results.comparisons import Comparison, Ranking
from havilering.results.counts import Count, DealCount, Estimate, GameCount
from havilering.results.extremes import Extreme
from havilering.results.hints import Hint
from havilering.results.matches import Match
from havilering.results.puzzles import Puzzle
from havilering.results.reports import Report
from havilering.results.reviews import Review
from havilering.results.rows import Rows, Statistics
from havilering.results.rule_sheets import RuleSheet
from havilering.results.trainings import Training
from havilering.results.tunings import Tuning
from havilering.results.verdicts import Verdicts
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.referee import Verdict
from havilering.rules.tricks import Trick

Playable = Game | Deal | Partition
Answer = (
    Analysis
    | Review
    | Count
    | GameCount
    | DealCount
    | Estimate
    | Extreme
    | Hint
    | Report
    | Comparison
    | Ranking
    | Balance
    | Training
    | Tuning
    | RuleSheet
)
Single = Playable | Puzzle | Trick | Verdict | Match | Answer


class Several:
    """Single results that travel together, which is quicker."""

    def __init__(self, items: Sequence[Single]) -> None:
        self.items = items

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Single]:
        return iter(self.items)


ArrayBatch = RecordBatch | TrickBatch | Verdicts  # which writers take a column at a time
Batch = ArrayBatch | Interleaved | Several | Rows | Statistics
Result = Single | Batch


@runtime_checkable
class Exportable(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Item = Exportable | dict[str, Any]
Writable = Item | Batch  # every result, and whatever else of a user's looks like one


def each(result: Writable) -> Iterator[Item]:
    return iter(result if isinstance(result, Batch) else [result])


def size_of(result: Writable) -> int:
    return len(result) if isinstance(result, Batch) else 1


def as_json(item: Item) -> dict[str, Any]:
    return item if isinstance(item, dict) else item.to_json()
