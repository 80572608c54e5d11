"""Our linker beside Numba's own pipeline, each with an empty cache."""

import os
import subprocess
import tempfile

from benchmarks.timing import HAVILERING, Row, one_core, seconds

DEAL = "data/published/game-6-highest-misere.json"
COMMANDS = [["solve", "-n", "100"], ["analyse", DEAL, "--goal", "min"], ["simulate", "-n", "1", "--bots", "network"]]


def _first_run(command, uses_stock_numba):
    with tempfile.TemporaryDirectory() as cache, one_core():
        environment = os.environ | {"HAVILERING_CACHE": cache, "HAVILERING_STOCK_NUMBA": str(int(uses_stock_numba))}
        return seconds(
            lambda: subprocess.run([*HAVILERING, *command], env=environment, capture_output=True, check=True)
        )


def linker():
    for command in COMMANDS:
        ours, stock = _first_run(command, False), _first_run(command, True)
        yield Row(
            f"the first `{command[0]}`, which compiles", f"{ours:.1f} s", f"stock Numba: {stock:.1f} s", stock / ours
        )
