"""What the exports of problems for other solvers share."""

import os
from collections.abc import Iterable
from pathlib import Path

from havilering.errors import UsageError

ExportPath = str | os.PathLike[str] | None
MODEL_SUFFIXES = (".pb", ".pb.txt")


def export_suffix(path: Path, allowed: Iterable[str]) -> str:
    for suffix in allowed:
        if path.name.lower().endswith(suffix):
            return suffix
    raise UsageError(f"cannot export to {path}: the extension must be one of {', '.join(allowed)}")
