"""The two ways to find partitions and games, and how a search that may be stopped answers."""

from typing import TYPE_CHECKING, Literal, get_args

from havilering.errors import StoppedError

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.runtime.limits import Budget

Method = Literal["backtrack", "cpsat"]
METHODS: tuple[Method, ...] = get_args(Method)
NO, YES, STOPPED = range(3)


def undecided(budget: "Budget") -> StoppedError:
    return StoppedError(f"stopped after {budget.nodes:,} nodes, with no game and no proof that there is none")
