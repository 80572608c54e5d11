"""Running CP-SAT repeatably, within a budget, and so that Ctrl-C stops it."""

import math
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

from havilering.errors import CheckError, StoppedError, WriteError
from havilering.files.atomic import replacing
from havilering.runtime.limits import UNLIMITED, Budget, cancellation
from havilering.runtime.threads import interruptible
from havilering.search.shared.exports import MODEL_SUFFIXES, export_suffix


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


def model_of_clauses(variables: int, clauses: Iterable[Iterable[int]]) -> cp_model.CpModel:
    """Clauses are as in DIMACS. CP-SAT counts its variables from 0, and so calls "not variable 0" -1 too."""
    lists = (str([literal - (literal > 0) for literal in clause]) for clause in clauses)
    model = cp_model.CpModel()
    model.proto.parse_text_format(
        "variables{domain:[0,1]}" * variables
        + "".join([f"constraints{{bool_or{{literals:{each}}}}}" for each in lists])
    )
    return model


def export_model(model: Callable[[], cp_model.CpModel], path: Path) -> None:
    """OR-Tools writes only to a name, and takes the format from it."""
    suffix = export_suffix(path, MODEL_SUFFIXES)
    with replacing(path) as file, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "model" + suffix)
        if not model().export_to_file(str(draft)):
            raise WriteError(f"cannot write {path}: OR-Tools could not export the model")
        file.write(draft.read_bytes())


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
