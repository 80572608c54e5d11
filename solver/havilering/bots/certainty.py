"""How often something happens, in words. A sample never shows that it is certain; only the rules do."""

from collections.abc import Callable, Iterator
from itertools import islice

from havilering.bots.outcomes import finished_with
from havilering.rules.cards import Cards
from havilering.rules.game import PlayedTrick
from havilering.rules.view import View

_TENTHS = {1: "1 time in 10", 5: "about half the time"}
_MOST_ENDINGS = 2000  # of a trick, that are looked through
Test = Callable[[PlayedTrick], bool]


def roughly(share: float) -> str:
    if share < 0.05:
        return "hardly ever"
    if share >= 0.95:
        return "nearly always"
    tenths = min(9, max(1, round(10 * share)))
    return _TENTHS.get(tenths, f"{tenths} times in 10")


def _replies(view: View, played: Cards) -> Iterator[Cards]:
    """Every way to finish the trick that the voids allow: all that are possible, and perhaps more."""
    if len(view.trick) + len(played) == 4:
        yield played
        return
    voids = view.voids[(view.seat + len(played)) % 4]
    for card in view.unseen:
        if card[1] not in voids and card not in played:
            yield from _replies(view, (*played, card))


def is_certain(view: View, card: str, holds: Test) -> bool:
    """Of this trick, whatever the others hold and play."""
    endings = _replies(view, (card,))
    return (
        all(holds(finished_with(view, ending)) for ending in islice(endings, _MOST_ENDINGS))
        and next(endings, None) is None
    )


def how_often(view: View, card: str, share: float, holds: Test) -> str:
    """`share` is that of the sampled deals in which the test holds of this trick."""
    if share > 1 - 1e-9 and is_certain(view, card, holds):
        return "every time"
    if share < 1e-9 and is_certain(view, card, lambda trick: not holds(trick)):
        return "never"
    return roughly(share)
