"""Which changes are worth a headline: those that a player could notice, and that chance cannot explain."""

from collections.abc import Callable

from havilering.measuring.table import MEASURES
from havilering.results.measures import TAIL, Measure

LENGTH = "match_hands"
_OTHER_LENGTH = 0.05  # of a match, from which its other measures say little


def headline_keys(change: Callable[[str, float], Measure], usual_length: float, variants: int) -> tuple[str, ...]:
    """`change` gives a measure's change, with a given chance on each side of its interval.

    Bonferroni's allowance: over all the measures and variants, there is one chance in twenty of a false headline.
    """
    sizes = {key: each.noticeable for key, each in MEASURES.items() if each.noticeable is not None}
    sizes[LENGTH] = _OTHER_LENGTH * usual_length
    changes = {key: change(key, TAIL / (len(sizes) * max(1, variants))) for key in sizes}
    noticeable = [key for key, size in sizes.items() if abs(changes[key].mean) >= size]
    if LENGTH in noticeable:
        noticeable = [key for key in noticeable if key == LENGTH or not MEASURES[key].kind.is_of_matches]
    return tuple(key for key in noticeable if changes[key].clear)
