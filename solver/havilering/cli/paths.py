"""Refusing an --out that would overwrite what the command works from."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from havilering.errors import UsageError
from havilering.formats.record_folders import match_files


def require_outside_store(out: Path | None, store: Path | None) -> None:
    if out and store and store.resolve() in out.resolve().parents and re.fullmatch(r"job\.json|part-.*", out.name):
        raise UsageError(f"{out} is one of the store's own files; write to another")


def require_not_a_source(out: Path | None, sources: Iterable[str | Path | None]) -> None:
    files = [file for each in sources if each for file in (match_files(each) if os.path.isdir(each) else [each])]
    if out and os.path.exists(out) and any(os.path.exists(file) and out.samefile(file) for file in files):
        raise UsageError(f"{out} is the input too; write to another file")
