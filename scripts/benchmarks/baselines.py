"""Programs outside this project, which a benchmark runs beside ours if it is told where they are."""

import os
import subprocess


def baseline_output(variable, *arguments, stdin=""):
    """What the program that this environment variable names prints, or None if it names none."""
    if program := os.environ.get(variable):
        return subprocess.run(
            [program, *map(str, arguments)], input=stdin, capture_output=True, text=True, check=True
        ).stdout
    return None
