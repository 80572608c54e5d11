"""What the methods of one search share.

A *method* is a generator. It yields games as it finds them, and None at the end of each turn. It returns when it has no
more to offer, and raises `NoMoreGames` if it proves that no method has.
"""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from havilering.base.splitmix import derive
from havilering.errors import StoppedError
from havilering.jit import Array, Int8s, each_bit
from havilering.runtime.limits import Budget
from havilering.search.constrained.annealing import HOT, anneal, new_annealer, sieve
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.seen import with_room_for

Answer = TypeVar("Answer")

NODES_A_SECOND = 300_000  # of CP-SAT's deterministic time. Every method counts nodes that take about as long


class Plays(NamedTuple):
    """Unchecked games."""

    cards: Int8s  # (n, tricks, 4), in playing order
    leaders: Int8s


Turns = Iterator[Plays | None]


class NoMoreGames(Exception):
    """`refutes` tries the same proof, briefly, on other wishes. That shows which wants are at fault."""

    def __init__(self, reason: str | None = None, refutes: Callable[[Wish], bool] | None = None) -> None:
        self.reason, self.refutes = reason, refutes


def luby(restart: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, …: restart limits that waste little, whatever the best fixed limit would have been."""
    while restart != 2 ** restart.bit_length() - 1:
        restart -= 2 ** (restart.bit_length() - 1) - 1
    return (restart + 1) // 2


class Search:
    def __init__(self, wish: Wish, seed: int, start: Plays | None = None) -> None:
        """`start` is a game that nearly meets the wish."""
        self.wish, self.seed, self.start = wish, seed, start
        self.budget = Budget()
        self.allowance = 0  # nodes for the present turn
        self.found: list[Plays] = []
        self.annealer = new_annealer(wish, derive("constrained", seed))
        self._seen, self._seen_count = np.zeros(1021, np.int64), 0
        self._chance = np.random.Generator(np.random.PCG64(derive("start", seed)))
        self._deck = np.array(list(each_bit(wish.deck)), np.int8)
        self._turn_ends = 0

    def begin_turn(self, allowance: int) -> None:
        self.allowance, self._turn_ends = allowance, self.budget.nodes + allowance

    @property
    def has_time(self) -> bool:
        """Whether the present turn goes on."""
        return self.budget.nodes < self._turn_ends and not self.budget.spent

    def seen(self, more: int = 1) -> Array:
        """Return the hash set of the games so far, with room for so many more."""
        self._seen = with_room_for(self._seen, self._seen_count + more + 1)
        return self._seen

    def kept(self, cards: Array, leaders: Array) -> Plays:
        """Note games that a kernel has added to the hash set."""
        self.found.append(Plays(cards.astype(np.int8), leaders.astype(np.int8)))
        self._seen_count += len(cards)
        return self.found[-1]

    def sieved(self, cards: Array, leaders: Array, is_a_game: Array | bool = True) -> Plays | None:
        """Return those of some legal games that are new and meet the wish."""
        cards, leaders, is_kept = np.array(cards, np.int8), np.array(leaders, np.int8), np.full(len(cards), is_a_game)
        self.annealer.grid.keeps_tricks = False
        sieve(self.annealer, self.seen(len(cards)), cards, leaders, is_kept)
        return self.kept(cards[is_kept], leaders[is_kept]) if is_kept.any() else None

    def annealed(
        self, nodes: int, *, tricks: Array | None = None, start: Plays | None = None, hottest: float = HOT
    ) -> Plays | None:
        """Cool once: from a game, or from random cards, or keeping just these tricks."""
        if start:
            cards, leaders = start.cards[0].copy(), start.leaders[0].copy()
        else:
            shuffled = self._chance.permutation(self._deck if tricks is None else tricks.astype(np.int8))
            cards, leaders = shuffled.reshape(-1, 4), np.zeros(self.wish.tricks, np.int8)
        self.annealer.grid.keeps_tricks = tricks is not None
        self.budget.allow(nodes)
        is_found = anneal(self.annealer, hottest, self.budget.meter, self.seen(), cards, leaders)
        return self.kept(cards[None], leaders[None]) if is_found else None

    def answer_of(self, ask: Callable[..., Answer]) -> Generator[None, None, Answer]:
        """Put a question to CP-SAT at each turn, with that turn's time, until it answers."""
        while True:
            try:
                return ask(self.budget, max_deterministic_time=self.allowance / NODES_A_SECOND)
            except StoppedError:
                self.budget.charge(self.allowance)
                yield None
