"""Whether some rules allow a pointless game, by a short search."""

import functools
from dataclasses import replace
from typing import Any

from havilering.errors import NoSolutionError
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import Rules, categories_of, in_lowest_terms, with_points
from havilering.rules.position import Position
from havilering.runtime.limits import Limits
from havilering.runtime.threads import interruptible

_LIMITS = Limits(nodes=5_000_000)


@functools.lru_cache(maxsize=256)
def _search(rules: Rules, suit: str) -> Game | bool | None:
    from havilering.search.pointless import pointless_games

    setting: dict[str, Any] = {"suit": suit, "limits": _LIMITS, "rules": rules}
    try:
        games = interruptible(lambda: pointless_games(0, 1, seed=0, method="backtrack", uniform=False, **setting))
    except NoSolutionError:
        return False
    return next(iter(games), None)


def pointless_game(rules: Rules, season: str) -> Game | bool | None:
    """A game; False if it is proven that there is none; or None. Only whether a category scores can matter."""
    scoring = with_points(rules, {category: min(1, rules[category]) for category in categories_of(rules)})
    found = _search(in_lowest_terms(scoring), seasonal_suit(season))
    return Position(replace(found.deal, rules=rules), found.line).as_game() if isinstance(found, Game) else found


def has_a_pointless_game(rules: Rules, season: str) -> bool | None:
    found = pointless_game(rules, season)
    return True if isinstance(found, Game) else found
