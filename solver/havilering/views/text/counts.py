"""Counts as text."""

from collections.abc import Sequence
from typing import cast

from havilering.results.counts import Count, Counts, DealCount, Estimate
from havilering.rules.house_words import house_sentence
from havilering.views.text.histograms import histogram_text
from havilering.views.text.records import caption, counted
from havilering.views.text.terminal import Terminal, printable


def count_text(terminal: Terminal, count: Count) -> str:
    return "\n".join([
        terminal.styled(f"The ranks {count.ranks} have {counted(count.count, 'pointless partition')}", "bold"),
        f"At pattern level, without suits: {count.patterns:,}",
        f"All partitions: {count.partitions:,}, of which {count.share:.6g} are pointless",
        *house_sentence(count.rules),
    ])  # fmt: skip


def estimate_text(terminal: Terminal, estimate: Estimate) -> str:
    kind = "pointless partitions" if estimate.where is None else f"partitions where {printable(estimate.where)}"
    headline = f"The ranks {estimate.ranks} have about {estimate.estimate:.6g} {kind}"
    if not estimate.estimate:
        headline = f"No sample found any {kind}. That does not prove that there are none, as `partitions` can"
    detail = f"Standard error {estimate.standard_error:.3g}, from {counted(estimate.samples, 'sample')}"
    return "\n".join([terminal.styled(headline, "bold"), detail, *house_sentence(estimate.rules)])


def _exact_lines(count: DealCount) -> list[str]:
    return [counted(int(count.games), "legal game"), f"Pointless: {count.pointless:,}"]


def _estimated_lines(count: DealCount) -> list[str]:
    errors, low, high = cast(tuple[Counts, Counts, Counts], (count.standard_errors, count.low, count.high))
    if count.pointless is None:
        pointless = "none was met, but there may be some"
    else:
        pointless = (
            f"about {count.pointless:.2g} (95% interval {low.pointless:.2g} to {high.pointless:.2g})"
            if count.pointless
            else "none, proven"
        )
    rough = sum(errors.totals[total] > games / 3 for total, games in count.totals.items())
    of_the_rough = f" {rough} of the rarest are only rough." if rough else ""
    return [
        f"About {count.games:.3g} legal games (95% interval {low.games:.3g} to {high.games:.3g})",
        f"Pointless: {pointless}",
        f"Totals that are not listed were not met, and may still occur.{of_the_rough}",
    ]


def deal_count_text(terminal: Terminal, count: DealCount, seats: Sequence[str]) -> str:
    headline, *details = _exact_lines(count) if count.exact else _estimated_lines(count)
    written = "{:,}".format if count.exact else "{:.2e}".format
    histogram = histogram_text(
        terminal, count.totals, ("total" if count.deal.is_whole else "to come", "games"), written
    )
    about = [caption(count.deal, seats), *house_sentence(count.deal.rules)]
    return "\n".join([*about, terminal.styled(headline, "bold"), *details, histogram])
