"""Comparisons of bots and of rules, as text for a person."""

from havilering.results.comparisons import MEASURE_TITLES, SCALE_FREE_TITLES, Balance, Comparison, Ranking
from havilering.results.measures import Measure
from havilering.rules.house import STANDARD
from havilering.views.text.records import counted, house_note
from havilering.views.text.terminal import Terminal, printable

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


def ranking_text(terminal: Terminal, ranking: Ranking) -> str:
    rows = [[place, name, _interval(lead, "+.2f")] for place, (name, lead) in enumerate(ranking.bots, 1)]
    title = f"Ranking, from {counted(ranking.deals, 'duplicate deal')}"
    return "\n" + terminal.table(title, ["", "bot", "mean lead over the others (95% interval)"], rows)


def _style_of(key: str) -> str:
    return ".1%" if key in SCALE_FREE_TITLES and key != "choices" else ".2f"


def _row(title: str, measure: Measure, change: Measure, style: str) -> list[str]:
    if not any(change):
        return [title, _interval(measure, style), "", ""]
    return [title, _interval(measure, style), _interval(change, "+" + style), "clear" if change.clear else "noise"]


def balance_sections(balance: Balance) -> dict[str, list[list[str]]]:
    """Tables by heading. Those that do not depend on the scale of the points come first."""
    rows = {
        key: _row(MEASURE_TITLES[key], each, balance.change[key], _style_of(key))
        for key, each in balance.measures.items()
    }
    return {
        "How it plays": [row for key, row in rows.items() if key in SCALE_FREE_TITLES],
        "On the scale of its points, so these move even if all the points are just doubled": [
            row for key, row in rows.items() if key not in SCALE_FREE_TITLES
        ],
        "Each category's share of the points": [
            _row(key, each, balance.share_changes[key], ".1%")
            for key, each in balance.shares.items()
            if any(each) or any(balance.share_changes[key])  # or it belongs only to another row's rules
        ],
    }


def balance_title(balance: Balance) -> str:
    return f"{balance.name}: {counted(balance.deals, 'deal')}, played by {balance.bots}; skill is over {balance.weaker}"


def clear_changes(balance: Balance) -> list[str]:
    """Of the measures that do not depend on the scale of the points."""
    changes = []
    for key, title in SCALE_FREE_TITLES.items():
        if (change := balance.change[key]).clear:
            now, style = balance.measures[key].mean, _style_of(key)
            changes.append(
                f"{title}: {'up' if change.mean > 0 else 'down'} from {now - change.mean:{style}} to {now:{style}}"
            )
    return changes


def balance_verdict(balance: Balance) -> list[str]:
    pointless = {
        True: "A pointless game exists.",
        False: "No pointless game exists: proven.",
        None: "A short search found no pointless game, and no proof that there is none.",
    }[balance.pointless_game]
    if balance.rules == STANDARD:
        return [pointless, *_retraining_note(balance)]
    changes = [f"{change}." for change in clear_changes(balance)]
    return [*(changes or ["No clear change in how it plays."]), pointless]


def _retraining_note(balance: Balance) -> list[str]:
    if not balance.retraining:
        return []
    gaps = (
        f"{title.lower()} {abs(balance.retraining[key].mean):{_style_of(key)}}"
        for key, title in SCALE_FREE_TITLES.items()
    )
    return [f"Two trainings of these rules differ by: {'; '.join(gaps)}. Each change's interval is wider by as much."]


def balance_text(terminal: Terminal, balance: Balance) -> str:
    title = terminal.styled(printable(balance_title(balance)), "bold")
    tables = [terminal.table(heading, BALANCE_COLUMNS, rows) for heading, rows in balance_sections(balance).items()]
    return "\n".join([title, *house_note(balance.rules), *balance_verdict(balance), "", *tables])
