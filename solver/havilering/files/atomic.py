"""Replace a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from havilering.base.notices import messages
from havilering.errors import WriteError

_WORTH_FLUSHING = 1 << 20  # bytes


class Unfinished(KeyboardInterrupt):
    """Raise this within `replacing` if work was interrupted, but what it wrote is sound as far as it goes.

    That never replaces a file: it goes beside one, as NAME.partial.EXT. `kept_in` then says where it went.
    """

    kept_in: Path | None = None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))  # write through a link, and keep the link
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.part")
    unfinished = None
    try:
        if target.exists() and not target.is_file():
            raise WriteError(f"cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}")
        if target.exists() and not os.access(target, os.W_OK):
            raise WriteError(f"cannot write {path}: it is read-only")
        if not target.parent.is_dir():
            raise WriteError(f"cannot write {path}: the folder {path.parent} does not exist")
        with draft.open("x+b") as file:
            try:
                yield file
            except Unfinished as interruption:
                unfinished = interruption
            file.flush()
            os.fsync(file.fileno())
        if unfinished and target.exists():
            beside = (target if path.is_symlink() else path).with_name(f"{path.stem}.partial{path.suffix}")
            messages.warning("%s is as it was. The results so far are in %s.", path, beside)
            path = target = beside
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except BrokenPipeError:
        raise  # stdout's trouble, not this file's
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    if unfinished:
        unfinished.kept_in = path
        raise unfinished


def start_flushing(file: BinaryIO, start: int) -> None:
    """Have the system begin to store what was written from `start` on, so that the end has little to wait for."""
    if hasattr(os, "posix_fadvise") and file.tell() - start >= _WORTH_FLUSHING:
        os.posix_fadvise(file.fileno(), start, 0, os.POSIX_FADV_DONTNEED)


def make_folder(path: str | os.PathLike[str]) -> None:
    try:
        Path(path).mkdir(exist_ok=True)
    except OSError as error:
        raise WriteError(f"cannot make the folder {path}: {error.strerror}") from None
