"""A histogram in the terminal."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from havilering.views.text.terminal import Terminal

_MOST_ROWS = 30
_WIDTH = 40


def histogram_text(
    terminal: Terminal,
    counts: Mapping[int, float],
    columns: tuple[str, str],
    written: Callable[[float], str] = "{:,}".format,
) -> str:
    """Neighbouring values share a row where there would be too many. A row with no count is left out."""
    lowest, highest = min(counts), max(counts)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if (highest - lowest) // step < _MOST_ROWS)
    bins: dict[int, float] = defaultdict(int)
    for value, count in sorted(counts.items()):
        bins[value - value % step] += count
    rows = []
    for start, count in bins.items():
        label = start if step == 1 else f"{max(start, lowest)} to {min(start + step - 1, highest)}"
        rows.append([label, written(count), "#" * round(_WIDTH * (count / max(bins.values())))])
    return terminal.table("", [*columns, ""], rows)
