"""Two bots on duplicate deals: each deal is played from both sides, so that the luck of the cards cancels."""

from collections.abc import Iterator
from dataclasses import dataclass

from havilering.errors import require_choice, require_range
from havilering.play.choices import STYLE_NAMES, StyleName
from havilering.play.dealing import number_from_seed
from havilering.play.players import BotLike, Player, name_of, parse_player
from havilering.results.comparisons import Comparison
from havilering.results.games import Games
from havilering.results.measures import measure_of
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.studies.jobs import Simulate
from havilering.studies.runner import run

_MOST_DEALS = 1_000_000


@dataclass(frozen=True)
class Series:
    """Hands 1 to `n` of a deal number, and where to play them."""

    n: int
    seed: int
    style: str
    season: str
    workers: int | None
    scheduler: str | None

    def __post_init__(self) -> None:
        require_range("n, since an interval needs two deals,", self.n, 2, _MOST_DEALS)
        require_choice("the style", self.style, STYLE_NAMES)

    def games(self, even: Player, odd: Player, rules: Rules) -> Iterator[Game]:
        number, suit = number_from_seed(self.seed), seasonal_suit(self.season)
        job = Simulate(number, (), self.style, (even, odd, even, odd), "competitive", suit, rules)
        return Games(run(job, self.n, self.workers, None, self.scheduler))

    def leads(self, first: Player, second: Player, rules: Rules) -> list[float]:
        """By deal: the first bot's lead, averaged over its two sides."""
        as_even = [margin(game) for game in self.games(first, second, rules)]
        as_odd = [-margin(game) for game in self.games(second, first, rules)]
        return [(even + odd) / 2 for even, odd in zip(as_even, as_odd, strict=True)]


def margin(game: Game) -> int:
    even, odd = game.scores
    return even - odd


def compare(
    first: BotLike,
    second: BotLike,
    n: int = 1000,
    *,
    seed: int = 1,
    style: StyleName = "random",
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Comparison:
    """The first bot's lead over the second, a hand, on `n` deals that are each played from both sides."""
    series, house = Series(n, seed, style, season, workers, scheduler), as_rules(rules)
    one, other = parse_player(first), parse_player(second)
    return Comparison((name_of(one), name_of(other)), n, measure_of(series.leads(one, other, house)), seed, house)
