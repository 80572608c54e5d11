"""Any result as text for a person. Results are told apart by class name, so that no search is imported."""

from collections.abc import Callable
from typing import Any

from havilering.formats.results import Rows, Statistics, each
from havilering.views import answers, records
from havilering.views.terminal import Terminal


def _rows_text(terminal: Terminal, rows: Rows) -> str:
    return terminal.table("", rows.batch.schema.names, [list(row.values()) for row in rows.batch.to_pylist()])


def _statistics_text(terminal: Terminal, statistics: Statistics) -> str:
    tables = [
        terminal.table(name.capitalize(), [key.replace("_", " ") for key in rows[0]], [list(r.values()) for r in rows])
        for name, rows in statistics.tables.items()
        if rows
    ]
    return "\n".join(records.house_note(statistics.rules) + tables)


_TEXTS: dict[str, Callable[[Terminal, Any], str]] = {
    "Game": records.game_text,
    "Deal": records.deal_text,
    "Partition": records.partition_text,
    "Trick": records.trick_text,
    "Verdict": records.verdict_text,
    "Rows": _rows_text,
    "Statistics": _statistics_text,
    "Analysis": answers.analysis_text,
    "Review": answers.review_text,
    "Count": answers.count_text,
    "Estimate": answers.estimate_text,
    "Extreme": answers.extreme_text,
    "Match": answers.match_text,
    "Hint": answers.hint_text,
    "Report": answers.report_text,
}


def as_text(terminal: Terminal, result: Any) -> str:
    items = [result] if type(result).__name__ in _TEXTS else each(result)
    return "\n".join([_TEXTS[type(item).__name__](terminal, item) for item in items])
