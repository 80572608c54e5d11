"""One game for each of many partitions, where any game will do."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import checked_batch, dealer_wins_jack, require_same_tricks
from havilering.errors import CheckError, HavileringError, NoSolutionError
from havilering.jit import Array
from havilering.rules.requests import Request
from havilering.runtime.limits import Budget, Limits, cancellation
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import NO, STOPPED, YES, undecided


def unplayable(request: Request) -> NoSolutionError:
    return NoSolutionError(f"proven: these tricks cannot be played{request.jack_clause}")


def checked_rebuilds(
    request: Request, cards: Array, leaders: Array, partitions: Array, dealers: Array | int
) -> GameBatch:
    batch = checked_batch(cards, leaders, request.suit, request.rules)
    require_same_tricks(batch, partitions)
    if request.jack != "any" and (dealer_wins_jack(batch) != (request.jack == "dealer")).any():
        raise CheckError("the search gave Jack Havel to the wrong seat")
    if (batch.dealers != dealers).any():
        raise CheckError("the search had another dealer than it was given")
    return batch


def first_games(
    partitions: Array, dealers: Array, request: Request, limits: Limits
) -> Iterator[tuple[int, GameBatch | HavileringError]]:
    """Yield batches of games, and an error for each partition that has none. Each comes with its first row.

    `request` is that of any one of them, and has no wants. The limits are those of one partition.
    Many share a budget, and the one that it stops begins again with a new one.
    """
    if request.jack == "dealer" and "J" not in request.ranks:
        yield from ((row, unplayable(request)) for row in range(len(partitions)))
        return
    done, at_once = 0, len(partitions)
    while done < len(partitions):
        budget, rest = Budget(limits), partitions[done : done + at_once]
        cards, leaders, statuses = rebuild_array(
            rest, request.suit, JACK_WINNERS[request.jack], budget, rules=request.rules
        )
        decided = int(np.append(statuses == STOPPED, True).argmax())
        edges = np.flatnonzero(np.diff(statuses[:decided], prepend=-1, append=-1)).tolist() if decided else []
        for start, stop in pairwise(edges):
            if statuses[start] == NO:
                yield from ((done + row, unplayable(request)) for row in range(start, stop))
            elif statuses[start] == YES:
                rows, seats = slice(start, stop), dealers[done + start : done + stop]
                yield (
                    done + start,
                    checked_rebuilds(request, cards[rows], (leaders[rows] + seats[:, None] + 1) % 4, rest[rows], seats),
                )
        if not decided:
            yield done, undecided(budget)
            if cancellation().requested:
                return
        done += max(decided, 1)
        at_once = 2 * decided + 1
