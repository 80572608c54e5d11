"""Comparisons of bots, as text for a person."""

from havilering.results.comparisons import Comparison, Ranking
from havilering.results.measures import Measure
from havilering.rules.house_words import house_sentence
from havilering.views.text.records import counted
from havilering.views.text.terminal import Terminal, printable


def _interval(measure: Measure, style: str) -> str:
    return f"{measure.mean:{style}} ({measure.low:{style}} to {measure.high:{style}})"


def comparison_text(terminal: Terminal, comparison: Comparison) -> str:
    first, second = map(printable, comparison.bots)
    lead = comparison.lead
    verdict = f"{first if lead.mean > 0 else second} is stronger" if lead.clear else "neither is clearly stronger"
    return "\n".join([
        terminal.styled(f"{first} less {second}: {lead.mean:+.2f} points a hand; {verdict}", "bold"),
        f"95% interval {lead.low:+.2f} to {lead.high:+.2f}, from {counted(comparison.deals, 'duplicate deal')}",
        *house_sentence(comparison.rules),
    ])  # fmt: skip


def ranking_text(terminal: Terminal, ranking: Ranking) -> str:
    rows = [[place, name, _interval(lead, "+.2f")] for place, (name, lead) in enumerate(ranking.bots, 1)]
    title = f"Ranking, from {counted(ranking.deals, 'duplicate deal')}"
    return "\n" + terminal.table(title, ["", "bot", "mean lead over the others (95% interval)"], rows)
