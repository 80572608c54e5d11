"""Any result as text for a person."""

from collections.abc import Sequence
from typing import assert_never

from havilering.catalogue.trick_batches import TrickBatch
from havilering.checking.batches import DealBatch, GameBatch, Interleaved, PartitionBatch
from havilering.results.analyses import Analysis
from havilering.results.balances import Balance
from havilering.results.comparisons import Comparison, Ranking
from havilering.results.counts import Count, DealCount, Estimate, GameCount
from havilering.results.extremes import Extreme
from havilering.results.hints import Hint
from havilering.results.kinds import Result, Several
from havilering.results.matches import Match
from havilering.results.puzzles import EndingPuzzle, RebuildPuzzle
from havilering.results.reports import Report
from havilering.results.reviews import Review
from havilering.results.rows import Rows, Statistics
from havilering.results.rule_sheets import RuleSheet
from havilering.results.trainings import Training
from havilering.results.tunings import Tuning
from havilering.results.verdicts import Verdicts
from havilering.rules.cards import SEAT_NUMBERS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house_words import house_sentence
from havilering.rules.partition import Partition
from havilering.rules.referee import Verdict
from havilering.rules.tricks import Trick
from havilering.views.text import answers, balances, comparisons, counts, records
from havilering.views.text.puzzles import puzzle_text
from havilering.views.text.rule_sentences import rules_text
from havilering.views.text.terminal import Terminal, printable


def _rows_text(terminal: Terminal, rows: Rows) -> str:
    return terminal.table("", rows.batch.schema.names, [list(row.values()) for row in rows.values()])


def _statistics_text(terminal: Terminal, statistics: Statistics) -> str:
    tables = [
        terminal.table(name.capitalize(), [key.replace("_", " ") for key in rows[0]], [list(r.values()) for r in rows])
        for name, rows in statistics.tables.items()
        if rows
    ]
    return "\n".join(house_sentence(statistics.rules) + tables)


def failures_text(terminal: Terminal, result: Result) -> str:
    """A line for each invalid record, and for each search that was stopped."""
    match result:
        case Several():
            return "\n".join(filter(None, (failures_text(terminal, item) for item in result)))
        case Verdict(valid=False) | Verdict(claim="stopped"):
            return records.verdict_text(terminal, result)
        case Analysis(status="stopped"):
            origin = [f"{key} {result.deal.origin[key]}" for key in ("number", "hand") if key in result.deal.origin]
            deal = ", ".join(origin) or f"in which seat 1 holds {' '.join(result.deal.hands[1])}"
            return f"Deal {deal}: stopped, from {result.lower} to {result.upper}"
    return ""


def as_text(terminal: Terminal, result: Result, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    """`seats` are what the result's record calls them."""
    match result:
        case Several(items=[Balance(), *_]):
            return balances.balances_text(terminal, [row for row in result if isinstance(row, Balance)])
        case GameBatch() | DealBatch() | PartitionBatch() | TrickBatch() | Interleaved() | Verdicts() | Several():
            return "\n".join([as_text(terminal, item, seats) for item in result])
        case Rows():
            return _rows_text(terminal, result)
        case Statistics():
            return _statistics_text(terminal, result)
        case Game():
            return records.game_text(terminal, result, seats)
        case Deal():
            return records.deal_text(terminal, result, seats)
        case Partition():
            return records.partition_text(terminal, result)
        case Trick():
            return records.trick_text(terminal, result)
        case Verdict():
            return records.verdict_text(terminal, result)
        case Analysis():
            return answers.analysis_text(terminal, result, seats)
        case Review():
            return answers.review_text(terminal, result, seats)
        case Count():
            return counts.count_text(terminal, result)
        case GameCount():
            return f"{records.counted(result.count, 'game')} of this partition. `count FILE` counts a deal's."
        case DealCount():
            return counts.deal_count_text(terminal, result, seats)
        case Estimate():
            return counts.estimate_text(terminal, result)
        case Extreme():
            return answers.extreme_text(terminal, result)
        case Match():
            return answers.match_text(terminal, result)
        case Hint():
            return answers.hint_text(terminal, result, seats)
        case Report():
            return answers.report_text(terminal, result)
        case Comparison():
            return comparisons.comparison_text(terminal, result)
        case RebuildPuzzle() | EndingPuzzle():
            return puzzle_text(terminal, result)
        case Ranking():
            return comparisons.ranking_text(terminal, result)
        case Training():
            return f"Wrote {printable(result.path)}, a bot that learnt from {records.counted(result.games, 'game')}"
        case Balance():
            return balances.balances_text(terminal, [result])
        case RuleSheet():
            return rules_text(terminal, result.rules, result.seasonal_suit)
        case Tuning():
            return balances.tuning_text(terminal, result)
        case _:
            assert_never(result)
