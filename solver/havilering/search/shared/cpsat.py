"""Running CP-SAT repeatably, within a budget, and so that Ctrl-C stops it."""

import math
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model

from havilering.errors import CheckError, StoppedError
from havilering.runtime.limits import UNLIMITED, Budget, cancellation
from havilering.runtime.threads import interruptible


class Visitor(cp_model.CpSolverSolutionCallback):
    """Shows each solution to `visit`, which is given a way to read values, until it returns True."""

    def __init__(self, visit: Callable[[Callable[[Any], int]], bool]) -> None:
        super().__init__()
        self._visit = visit
        self.has_enough = False

    def on_solution_callback(self) -> None:
        if not self.has_enough and self._visit(self.value):
            self.has_enough = True
            self.stop_search()


def _run(
    model: cp_model.CpModel, budget: Budget, callback: Visitor | None, parameters: dict[str, Any]
) -> tuple[cp_model.CpSolver, Any]:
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
    budget.charge(solver.num_conflicts + 1)
    if status == cp_model.MODEL_INVALID:
        raise CheckError(f"CP-SAT refused the model: {model.validate()}")
    return solver, status


def greatest_possible(
    model: cp_model.CpModel, value: Any, budget: Budget, **parameters: Any
) -> tuple[int, bool] | None:
    """Return a bound on the value, and whether some solution reaches it; or None if the model has no solution."""
    model.maximize(value)
    solver, status = _run(model, budget, None, parameters)
    if status == cp_model.UNKNOWN:
        raise StoppedError("a limit came before CP-SAT had an answer")
    return (
        None
        if status == cp_model.INFEASIBLE
        else (math.floor(solver.best_objective_bound + 1e-6), status == cp_model.OPTIMAL)
    )


def solved(
    model: cp_model.CpModel, budget: Budget, callback: Visitor | None = None, **parameters: Any
) -> cp_model.CpSolver | None:
    """The solver with its optimal answer, or None if the model is proven infeasible. A node is a conflict."""
    solver, status = _run(model, budget, callback, parameters)
    if status == cp_model.OPTIMAL or (status == cp_model.FEASIBLE and callback and callback.has_enough):
        return solver
    if status == cp_model.INFEASIBLE:
        return None
    raise StoppedError("a limit came before CP-SAT had an answer")
