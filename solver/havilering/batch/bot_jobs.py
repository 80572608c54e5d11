"""The jobs in which bots play."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from havilering.base.wording import wording
from havilering.batch.jobs import Job, JobResult, Task
from havilering.bots.given_deals import GivenDeals
from havilering.bots.levels import BuiltIn, names_a_file
from havilering.bots.players import ERRING, Player, all_compiled, playouts_of
from havilering.bots.simulation import NumberedDeals, numbered_deals, simulated_games
from havilering.checking.batches import Interleaved
from havilering.dealing.to_order import DealOrder
from havilering.results.games import Games
from havilering.rules.game import Game
from havilering.rules.house import Rules

_MOST_IN_A_CHUNK = 2**16


def _games_a_chunk(playouts: int, style: str) -> int:
    """About a tenth of a second's work. A table style deals in plain Python, which takes longer than most bots."""
    return max(1, min(8192 if style == "random" else 128, 200_000 // max(1, playouts)))


@dataclass(frozen=True)
class Simulate(Job):
    """Row k is hand k of the deal number, or else is played on the given deals in turn."""

    command = "simulate"
    number: int
    deals: GivenDeals
    style: str
    bots: tuple[Player, ...]
    reward: str
    suit: str
    rules: Rules
    bots_by_rules: Mapping[Rules, tuple[Player, ...]] = field(default_factory=dict)  # in place of `bots`, for `deals`
    order: DealOrder | None = None

    @property
    def chunk_size(self) -> int:
        return _games_a_chunk(sum(map(playouts_of, self.bots)), self.style)

    def options(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "deals": [deal.to_json() for deal in self.deals],
            "style": self.style,
            "bots": [bot.name for bot in self.bots],
            "reward": self.reward,
            "suit": self.suit,
            "rules": self.rules.to_json(),
            **(self.order.options() if self.order else {}),
        }

    def engines(self) -> dict[str, int | str]:
        rules = self.deals.rules[0] if self.deals else self.rules
        return {bot.name: bot.version_under(rules) for bot in self.bots}

    def how_to_match(self, key: str, stored: dict[str, Any]) -> str:
        if key == "bots":
            return wording().given(
                "bots", ",".join(stored["bots"][:1] if len(set(stored["bots"])) == 1 else stored["bots"])
            )
        if key == "deals" and any(isinstance(deal, Game) for deal in self.deals):
            return wording().name("no_play_on")
        return ""

    def results(self, task: Task) -> Iterable[JobResult]:
        return simulated_games(task.row_numbers, **vars(self))


class Seating(NamedTuple):
    """The bot of seats 0 and 2, that of seats 1 and 3, and their rules."""

    even: Player
    odd: Player
    rules: Rules

    @property
    def players(self) -> tuple[Player, ...]:
        return self.even, self.odd, self.even, self.odd


@dataclass(frozen=True)
class Duplicate(Job):
    """Each hand of the deal number is played by every seating in turn, so that a run cut short has whole deals."""

    command = "duplicate"

    number: int
    seatings: tuple[Seating, ...]
    style: str
    suit: str

    @property
    def chunk_size(self) -> int:
        playouts = sum(2 * (playouts_of(each.even) + playouts_of(each.odd)) for each in self.seatings)
        deals = -(-_games_a_chunk(playouts // self.turns, self.style) // min(self.turns, 3))
        return min(deals * self.turns, _MOST_IN_A_CHUNK)

    @property
    def turns(self) -> int:
        return len(self.seatings)

    def options(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "bots": [[each.even.name, each.odd.name] for each in self.seatings],
            "rule_sets": [each.rules.to_json() for each in self.seatings],
            "versions": self.engines(),
            "style": self.style,
            "suit": self.suit,
        }

    def engines(self) -> dict[str, int | str]:
        versions: dict[str, dict[int | str, None]] = {}  # bots that were trained for different rules share a name
        for even, odd, rules in self.seatings:
            for bot in (even, odd):
                versions.setdefault(bot.name, {})[bot.version_under(rules)] = None
        return {name: " ".join(map(str, found)) for name, found in versions.items()}

    def essentials(self, description: dict[str, Any]) -> dict[str, Any]:
        """A user's edited bot, or a file with other weights, is another bot. One of ours that has improved is not."""
        versions = dict(description.get("versions") or {})
        for bot in (bot for each in self.seatings for bot in each.players if isinstance(bot, BuiltIn)):
            if bot.name in versions:
                digests = re.findall(r"\(\w+\)", str(versions[bot.name]))
                versions[bot.name] = " ".join(dict.fromkeys(digests)) if names_a_file(bot.name) else ""
        return description | {"versions": versions}

    def how_to_match(self, key: str, stored: dict[str, Any]) -> str:
        """For a store of `balance` or `tune`, which begins with one bot alone and then against a weaker one."""
        match key, stored.get("bots"):
            case "bots", [[str(bot), partner], [_, str(weaker)], _, *_] if bot == partner:
                taught = re.fullmatch(r"trained on ([0-9,]+) games", bot)
                first = wording().given("train", taught[1].replace(",", "")) if taught else wording().given("bots", bot)
                return f"{first} and {wording().given('weaker', 'erring' if weaker == bot + ERRING else weaker)}"
        return ""

    def _shares(self, task: Task) -> Iterator[tuple[Seating, range]]:
        """Each seating's hand numbers in the task, starting from the seating of its first row."""
        rows = task.row_numbers
        for first in range(min(self.turns, len(rows))):
            before, seating = divmod(rows[first] - 1, self.turns)
            yield self.seatings[seating], range(before + 1, before + 1 + len(rows[first :: self.turns]))

    def _in_bulk(self, task: Task) -> Iterator[Interleaved]:
        dealt: dict[object, NumberedDeals] = {}
        batches = []
        for seating, hands in self._shares(task):
            same_cards = hands, seating.rules.ranks if self.style == "random" else seating.rules
            if same_cards not in dealt:
                dealt[same_cards] = numbered_deals(self.number, hands, self.style, self.suit, seating.rules)
            batches.append(dealt[same_cards].under(seating.rules).played_by(all_compiled(seating.players) or ()))
            if len(batches[-1]) < len(hands):
                return  # cancelled
        yield Interleaved(tuple(batches))

    def _one_by_one(self, task: Task) -> Iterator[Game]:
        played = []
        for seating, hands in self._shares(task):
            job = Simulate(
                self.number, GivenDeals(), self.style, seating.players, "competitive", self.suit, seating.rules
            )
            played.append(Games(simulated_games(hands, **vars(job))))
        for row in range(task.wanted):
            if (game := next(played[row % len(played)], None)) is None:
                return  # cancelled
            yield game

    def results(self, task: Task) -> Iterable[JobResult]:
        is_compiled = all(all_compiled(seating.players) for seating in self.seatings)
        return self._in_bulk(task) if is_compiled else self._one_by_one(task)
