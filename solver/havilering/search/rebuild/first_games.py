"""One game for each of many partitions, where any game will do."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import checked_batch, dealer_wins_jack, require_same_tricks
from havilering.errors import CheckError, HavileringError, NoSolutionError
from havilering.jit import Array
from havilering.rules.house import Rules
from havilering.runtime.limits import Budget, Limits, cancellation
from havilering.search.rebuild.backtracking import JACK_WINNERS, JackWinner
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import NO, STOPPED, YES, undecided


class Terms(NamedTuple):
    """What the rebuilt games have in common."""

    jack: JackWinner
    suit: str
    ranks: str
    rules: Rules

    @property
    def jack_clause(self) -> str:
        """Words to follow "these tricks cannot be played"."""
        if self.jack == "dealer":
            return " with the dealer winning Jack Havel"
        return " without the dealer winning Jack Havel" if self.jack == "other" and "J" in self.ranks else ""

    def unplayable(self) -> NoSolutionError:
        return NoSolutionError(f"proven: these tricks cannot be played{self.jack_clause}")

    def checked(self, cards: Array, leaders: Array, partitions: Array, dealers: Array | int) -> GameBatch:
        batch = checked_batch(cards, leaders, self.suit, self.rules)
        require_same_tricks(batch, partitions)
        if self.jack != "any" and (dealer_wins_jack(batch) != (self.jack == "dealer")).any():
            raise CheckError("the search gave Jack Havel to the wrong seat")
        if (batch.dealers != dealers).any():
            raise CheckError("the search had another dealer than it was given")
        return batch


def first_games(
    partitions: Array, dealers: Array, terms: Terms, limits: Limits
) -> Iterator[tuple[int, GameBatch | HavileringError]]:
    """Yield batches of games, and an error for each partition that has none. Each comes with its first row.

    The limits are those of one partition. Many share a budget, and the one that it stops begins again with a new one.
    """
    if terms.jack == "dealer" and "J" not in terms.ranks:
        yield from ((row, terms.unplayable()) for row in range(len(partitions)))
        return
    done, at_once = 0, len(partitions)
    while done < len(partitions):
        budget, rest = Budget(limits), partitions[done : done + at_once]
        cards, leaders, statuses = rebuild_array(rest, terms.suit, JACK_WINNERS[terms.jack], budget, rules=terms.rules)
        decided = int(np.append(statuses == STOPPED, True).argmax())
        edges = np.flatnonzero(np.diff(statuses[:decided], prepend=-1, append=-1)).tolist() if decided else []
        for start, stop in pairwise(edges):
            if statuses[start] == NO:
                yield from ((done + row, terms.unplayable()) for row in range(start, stop))
            elif statuses[start] == YES:
                rows, seats = slice(start, stop), dealers[done + start : done + stop]
                yield (
                    done + start,
                    terms.checked(cards[rows], (leaders[rows] + seats[:, None] + 1) % 4, rest[rows], seats),
                )
        if not decided:
            yield done, undecided(budget)
            if cancellation().requested:
                return
        done += max(decided, 1)
        at_once = 2 * decided + 1
