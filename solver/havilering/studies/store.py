"""Stores: a folder with `job.json` and one Parquet part for each chunk.

A part's metadata holds a SHA-256 of the job, the chunk's number and the part's own bytes, so a part that is
damaged, renamed or from another job is noticed.
"""

import hashlib
import io
import json
import re
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, Self

import filelock
import pyarrow.parquet as pq

from havilering.errors import ReadError, UsageError, VersionError, WriteError
from havilering.formats.parquet import ParquetWriter
from havilering.formats.reader import entries
from havilering.formats.results import is_batch, size_of
from havilering.runtime.atomic import replacing
from havilering.runtime.notices import messages
from havilering.studies.jobs import Chunk, Job, Task

_FORMAT = "havilering.store/1"
_DESCRIPTION = "job.json"
_BLANK_SEAL = b"seal:" + b"0" * 64
_SEAL = re.compile(rb"seal:[0-9a-f]{64}")
_PART = re.compile(r"part-(\d{10})\.parquet")


def read_job(folder: Path) -> dict[str, Any]:
    path = folder / _DESCRIPTION
    try:
        description = json.loads(path.read_bytes())
        name, job = description["format"], dict(description["job"])
    except OSError as error:
        raise ReadError(f"{folder} is not a store: {_DESCRIPTION}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise ReadError(f"{path} is damaged; delete it and run the store's command again to mend it") from None
    if name != _FORMAT:
        raise VersionError(f"{path} has the format {name!r}, and this release reads {_FORMAT}; upgrade havilering")
    return job


def _seal(job: dict[str, Any], number: int, part: bytes) -> bytes:
    return b"seal:" + hashlib.sha256(json.dumps([job, number], sort_keys=True).encode() + part).hexdigest().encode()


def _is_sound(path: Path, job: dict[str, Any], number: int) -> bool:
    try:
        part = path.read_bytes()
    except OSError:
        return False
    seal = _SEAL.search(part, max(0, part.rfind(b"seal:")))
    return seal is not None and seal[0] == _seal(job, number, part.replace(seal[0], _BLANK_SEAL))


def _parts(folder: Path) -> list[tuple[int, Path]]:
    return sorted((int(name[1]), path) for path in folder.iterdir() if (name := _PART.fullmatch(path.name)))


def sound_parts(folder: Path) -> list[Path]:
    """A store's parts in order, for reading. Raises ReadError if one is damaged or missing."""
    job, parts = read_job(folder), _parts(folder)
    for expected, (number, path) in enumerate(parts):
        if number != expected or not _is_sound(path, job, number):
            fault = f"{path} is damaged" if number == expected else f"{folder} lacks part {expected}"
            raise ReadError(f"{fault}; run the store's command again to remake it")
    return [path for _, path in parts]


class Store:
    """A store, held for writing."""

    def __init__(self, folder: Path, job: Job) -> None:
        self._folder, self._job = folder, json.loads(json.dumps(job.describe()))
        self._lock = filelock.FileLock(folder / ".lock", thread_local=False)

    def __enter__(self) -> Self:
        folder = self._folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
            if _DESCRIPTION not in names and not all(map(_PART.fullmatch, names)):
                raise UsageError(f"{folder} holds other files and is not a store; name a new or empty folder")
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UsageError(f"another process is writing to the store {folder}") from None
        except OSError as error:
            raise WriteError(f"cannot use {folder} as a store: {error.strerror}") from None
        try:
            self._require_same_job()
        except BaseException:
            self._lock.release()
            raise
        for draft in folder.glob(".part-*.part"):  # left by a writer that was killed
            draft.unlink()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _require_same_job(self) -> None:
        folder, job = self._folder, self._job
        if (folder / _DESCRIPTION).exists():
            stored = read_job(folder)
            if changed := [key for key in job | stored if job.get(key) != stored.get(key)]:
                key = changed[0] if changed[0] != "chunk_size" or len(changed) == 1 else changed[1]
                was, now = (json.dumps(side.get(key))[:80] for side in (stored, job))
                raise UsageError(f"the store {folder} holds a different job: its {key} is {was}, not {now}")
            return
        if (parts := _parts(folder)) and not any(_is_sound(path, job, number) for number, path in parts):
            raise UsageError(f"the store {folder} has lost its {_DESCRIPTION}, and its parts are of a different job")
        with replacing(folder / _DESCRIPTION) as file:
            file.write(json.dumps({"format": _FORMAT, "job": job}, indent=1).encode() + b"\n")

    def chunks(
        self, tasks: Iterator[Task], compute: Callable[[Iterator[Task]], Generator[Chunk, None, None]]
    ) -> Generator[Chunk, None, None]:
        """Each task's chunk in order: read if it is here, and otherwise computed and saved."""
        held: deque[Task] = deque()

        def missing() -> Iterator[Task]:
            for task in tasks:
                if self._holds(task):
                    held.append(task)
                else:
                    yield task

        to_do = missing()
        if first := next(to_do, None):
            with closing(compute(chain([first], to_do))) as computed:
                for chunk in computed:
                    if chunk.results and not chunk.cancelled:
                        self._save(chunk)
                    while held and held[0].number < chunk.task.number:
                        yield self._load(held.popleft())
                    yield chunk
        yield from map(self._load, held)

    def _path(self, task: Task) -> Path:
        return self._folder / f"part-{task.number:010}.parquet"

    def _holds(self, task: Task) -> bool:
        if not (path := self._path(task)).exists():
            return False
        if not _is_sound(path, self._job, task.number):
            messages.warning("%s is damaged. Making it again.", path)
            return False
        return bool(pq.read_metadata(path).num_rows >= task.wanted)

    def _save(self, chunk: Chunk) -> None:
        draft = io.BytesIO()
        writer = ParquetWriter(draft)
        for result in chunk.results:
            writer.write(result)
        writer.finish({"havilering": _BLANK_SEAL.decode()})
        part = draft.getvalue()
        with replacing(self._path(chunk.task)) as file:
            file.write(part.replace(_BLANK_SEAL, _seal(self._job, chunk.task.number, part)))

    def _load(self, task: Task) -> Chunk:
        results, room = [], task.wanted
        for entry in entries(self._path(task), None, None, analyses=True):
            if isinstance(result := entry.value, Exception):
                raise result
            if room > 0:
                results.append(result[:room] if is_batch(result) else result)
                room -= size_of(result)
        return Chunk(task, results)
