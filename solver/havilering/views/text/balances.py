"""Sets of rules side by side, in the terminal."""

import textwrap
from collections.abc import Sequence

from havilering.results.balances import Balance
from havilering.results.tunings import Tuning
from havilering.views.text import verdicts
from havilering.views.text.terminal import Terminal, printable

_ABREAST = 3  # variants in one table


def verdicts_text(terminal: Terminal, rows: Sequence[Balance]) -> str:
    lines = [printable(verdicts.title_of(rows[0])), ""]
    if len(rows) - 1 > verdicts.MOST_IN_DETAIL:
        return "\n".join([*lines, terminal.table(*verdicts.overview(rows))])
    for index, row in enumerate(rows):
        name = terminal.styled(printable(verdicts.name_of(row)), "bold")
        lines += [name, *map(printable, verdicts.verdict(rows, index)), ""]
    return "\n".join(lines)


def balances_text(terminal: Terminal, rows: Sequence[Balance]) -> str:
    first, *variants = rows
    lines, tables = [verdicts_text(terminal, rows)], []
    if len(variants) <= verdicts.MOST_IN_DETAIL:
        groups = [variants[start : start + _ABREAST] for start in range(0, len(variants), _ABREAST)] or [[]]
        tables = [table for group in groups for table in verdicts.side_by_side([first, *group])]
    notes = [*[verdicts.LEGEND] * bool(variants), *verdicts.cautions(rows)]
    lines += [terminal.table(*table) for table in tables]
    return "\n".join(lines + [textwrap.fill(note, terminal.width, break_on_hyphens=False) for note in notes])


def tuning_text(terminal: Terminal, tuning: Tuning) -> str:
    return "\n\n".join([balances_text(terminal, tuning.balances), wants_text(terminal, tuning)])


def wants_text(terminal: Terminal, tuning: Tuning) -> str:
    headline, effort = map(printable, verdicts.tuning_verdict(tuning))
    return "\n".join([terminal.styled(headline, "bold"), effort, terminal.table(*verdicts.wants_table(tuning))])
