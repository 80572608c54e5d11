"""Refusing an --out that would overwrite what the command works from."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from havilering.errors import UsageError


def require_outside_store(out: Path | None, store: Path | None) -> None:
    if out and store and store.resolve() in out.resolve().parents and re.fullmatch(r"job\.json|part-.*", out.name):
        raise UsageError(f"{out} is one of the store's own files; write to another")


def require_not_a_source(out: Path | None, sources: Iterable[str | Path | None]) -> None:
    if out and os.path.exists(out) and any(each and os.path.exists(each) and out.samefile(each) for each in sources):
        raise UsageError(f"{out} is the input too; write to another file")
