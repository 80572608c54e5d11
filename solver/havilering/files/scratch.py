"""Folders for temporary files. One that a killed process left is removed by the next."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from havilering.files import cache


def _remove_lock(path: Path) -> None:
    """Only once it is released, since Windows cannot delete an open file."""
    with suppress(OSError):
        path.unlink()


def _remove_abandoned(parent: Path) -> None:
    """A folder's lock is held for as long as its process lives."""
    for path in parent.iterdir():
        if path.suffix != ".lock":
            continue
        with suppress(OSError, filelock.Timeout):
            with filelock.FileLock(path, blocking=False):
                shutil.rmtree(path.with_suffix(""), ignore_errors=True)
            _remove_lock(path)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the cache folder if that can be written, since the system's temporary folder may be held in memory."""
    folder = cache.folder() / "spill" / os.urandom(8).hex()
    lock = folder.with_suffix(".lock")
    with ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            _remove_abandoned(folder.parent)
            stack.callback(_remove_lock, lock)
            stack.enter_context(filelock.FileLock(lock, thread_local=False))
        except OSError:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="havilering-")))
        else:
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder
