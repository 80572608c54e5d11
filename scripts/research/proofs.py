"""Least totals, proven again by another solver: CaDiCaL, on the formulas that `analyse --export` writes."""

import subprocess
import tempfile
import time
from pathlib import Path

import havilering
from havilering.proofs.least_total import LeastTotalFormula
from research.setting import ROOT, published_games

_SATISFIABLE, _UNSATISFIABLE = 10, 20  # the exit codes of a SAT solver


def cadical_on(deal, at_most):
    """Return whether some line totals so much or less, and the solver's seconds."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "question.cnf")).write_text(LeastTotalFormula(deal, at_most).dimacs())
        started = time.perf_counter()
        code = subprocess.run(["cadical", "-q", "-n", path], capture_output=True).returncode
        return {_SATISFIABLE: True, _UNSATISFIABLE: False}[code], time.perf_counter() - started


def proofs(setting):
    deals = {f"game {number}": game.deal for number, game in enumerate(published_games(), 1)}
    deals["the record"] = next(havilering.read(ROOT / "data/records/max-min.json")).deal

    def proven(deal):
        least = havilering.analyse(deal).value
        (is_reached, finding), (is_beaten, refuting) = (cadical_on(deal, least - below) for below in (0, 1))
        return {
            "least": least,
            "confirmed": is_reached and not is_beaten,
            "seconds_to_find": round(finding, 2),
            "seconds_to_refute": round(refuting, 2),
        }

    names = setting.size(list(deals), ["game 6"])
    version = subprocess.run(["cadical", "--version"], capture_output=True, text=True).stdout.strip()
    return {"cadical": version, **{name: proven(deals[name]) for name in names}}
