"""Running CP-SAT repeatably, within a budget, and so that Ctrl-C stops it."""

from typing import Any

from ortools.sat.python import cp_model

from havilering.errors import CheckError, StoppedError
from havilering.runtime.limits import NODES, UNLIMITED, Budget, cancellation
from havilering.runtime.threads import interruptible


def solved(
    model: cp_model.CpModel, budget: Budget, callback: Any = None, **parameters: Any
) -> cp_model.CpSolver | None:
    """The solver with its optimal answer, or None if the model is proven infeasible. A node is a conflict.

    A callback that ends the search early must set its own `enough`.
    """
    solver = cp_model.CpSolver()
    settings = {"num_workers": 1, "random_seed": 1, "catch_sigint_signal": False} | parameters
    settings["max_time_in_seconds"] = budget.seconds_left
    if budget.node_limit < UNLIMITED:
        settings["max_number_of_conflicts"] = budget.node_limit - budget.nodes
    for name, value in settings.items():
        setattr(solver.parameters, name, value)

    def run() -> Any:
        with cancellation().calling(solver.stop_search):
            if budget.spent or cancellation().requested:
                raise StoppedError("a limit came before CP-SAT had an answer")
            return solver.solve(model, callback)

    status = interruptible(run)
    budget.meter[NODES] += solver.num_conflicts + 1
    if status == cp_model.OPTIMAL or (status == cp_model.FEASIBLE and getattr(callback, "enough", False)):
        return solver
    if status == cp_model.INFEASIBLE:
        return None
    if status in (cp_model.FEASIBLE, cp_model.UNKNOWN):
        raise StoppedError("a limit came before CP-SAT had an answer")
    raise CheckError(f"CP-SAT answered {solver.status_name(status)}: {model.validate()}")
