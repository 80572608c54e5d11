"""Comparisons of bots and of rules, as text for a person."""

from havilering.results.comparisons import MEASURE_TITLES, Balance, Comparison
from havilering.results.measures import Measure
from havilering.views.records import counted, house_note
from havilering.views.terminal import Terminal, printable

BALANCE_COLUMNS = ("measure", "mean (95% interval)", "change from standard", "verdict")


def _interval(measure: Measure, style: str) -> str:
    return f"{measure.mean:{style}} ({measure.low:{style}} to {measure.high:{style}})"


def comparison_text(terminal: Terminal, comparison: Comparison) -> str:
    first, second = map(printable, comparison.bots)
    lead = comparison.lead
    verdict = f"{first if lead.mean > 0 else second} is stronger" if lead.clear else "neither is clearly stronger"
    return "\n".join([
        terminal.styled(f"{first} less {second}: {lead.mean:+.2f} points a hand; {verdict}", "bold"),
        f"95% interval {lead.low:+.2f} to {lead.high:+.2f}, from {counted(comparison.deals, 'duplicate deal')}",
        *house_note(comparison.rules),
    ])  # fmt: skip


def _row(title: str, measure: Measure, change: Measure, style: str) -> list[str]:
    if not any(change):
        return [title, _interval(measure, style), "", ""]
    return [title, _interval(measure, style), _interval(change, "+" + style), "clear" if change.clear else "noise"]


def balance_rows(balance: Balance) -> list[list[str]]:
    rows = [_row(MEASURE_TITLES[key], each, balance.change[key], ".2f") for key, each in balance.measures.items()]
    return rows + [
        _row(f"Share: {key}", each, balance.share_changes[key], ".1%") for key, each in balance.shares.items()
    ]


def balance_title(balance: Balance) -> str:
    return f"{balance.name}: {counted(balance.deals, 'deal')}, played by {balance.bots}; skill is over {balance.weaker}"


def balance_text(terminal: Terminal, balance: Balance) -> str:
    title = terminal.styled(printable(balance_title(balance)), "bold")
    return "\n".join([title, *house_note(balance.rules), terminal.table("", BALANCE_COLUMNS, balance_rows(balance))])
