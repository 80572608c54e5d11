"""A store's files, for reading: `job.json`, and Parquet parts that never change once written.

`part-CHUNK.parquet` holds a chunk's first rows, and `part-CHUNK_ROW.parquet` goes on from that row. A part's metadata
holds its provenance and a seal: a SHA-256 of the job, the part's place and its own bytes. So a part that is damaged,
renamed or from another job is noticed.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from havilering.batch.provenance import Provenance, announce_mix
from havilering.errors import ReadError, VersionError

# Version 2 added parts that go on from a row. The first release would overwrite the part before them.
FORMATS = ("havilering.store/1", "havilering.store/2")
DESCRIPTION = "job.json"
BLANK_SEAL = b"seal:" + b"0" * 64
PROVENANCE_KEY = "havilering.provenance"
PART_NAME = re.compile(r"part-(\d{10})(?:_(\d{5}))?\.parquet")
_SEAL = re.compile(rb"seal:[0-9a-f]{64}")
JobDescription = dict[str, Any]


class PartFile(NamedTuple):
    chunk: int
    start: int
    path: Path


class Part(NamedTuple):
    """A part whose seal is sound."""

    file: PartFile
    first_row: int  # in the whole store, from 1
    rows: int
    provenance: Provenance


def part_file(folder: Path, chunk: int, start: int) -> PartFile:
    return PartFile(chunk, start, folder / (f"part-{chunk:010}" + (f"_{start:05}" if start else "") + ".parquet"))


def part_files(folder: Path) -> list[PartFile]:
    names = ((PART_NAME.fullmatch(path.name), path) for path in folder.iterdir())
    return sorted(PartFile(int(name[1]), int(name[2] or 0), path) for name, path in names if name)


def read_job(folder: Path) -> JobDescription:
    path = folder / DESCRIPTION
    damaged = ReadError(f"{path} is damaged; delete it and run the store's command again to mend it")
    try:
        description = json.loads(path.read_bytes())
        name = description["format"]
        job = dict(description["job"])
    except OSError as error:
        raise ReadError(f"{folder} is not a store: {DESCRIPTION}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged from None
    if name not in FORMATS:
        raise VersionError(f"{path} has the format {name!r}, and this release reads {FORMATS[-1]}; upgrade havilering")
    if not isinstance(job.get("chunk_size"), int) or job["chunk_size"] < 1:
        raise damaged
    return job


def seal_of(job: JobDescription, file: PartFile, unsealed: bytes) -> bytes:
    place = [file.chunk, file.start] if file.start else [file.chunk]
    return b"seal:" + hashlib.sha256(json.dumps([job, *place], sort_keys=True).encode() + unsealed).hexdigest().encode()


def opened_part(job: JobDescription, file: PartFile) -> Part | None:
    """None if its seal is not sound."""
    try:
        content = file.path.read_bytes()
    except OSError:
        return None
    seal = _SEAL.search(content, max(0, content.rfind(b"seal:")))
    if seal is None or seal[0] != seal_of(job, file, content.replace(seal[0], BLANK_SEAL)):
        return None
    metadata = pq.read_metadata(file.path)
    recorded = metadata.metadata.get(PROVENANCE_KEY.encode())
    provenance = Provenance(**json.loads(recorded)) if recorded else Provenance.of_first_release(job)
    return Part(file, file.chunk * job["chunk_size"] + file.start + 1, metadata.num_rows, provenance)


def sound_parts(folder: Path) -> list[Part]:
    """A store's parts in order. Raises ReadError if one is damaged or missing."""
    job = read_job(folder)
    parts = []
    next_row = 1
    for file in part_files(folder):
        part = opened_part(job, file)
        if part is None or part.first_row != next_row:
            fault = f"{file.path} is damaged" if part is None else f"{folder} lacks the part with row {next_row:,}"
            raise ReadError(f"{fault}; run the store's command again to remake it")
        parts.append(part)
        next_row += part.rows
    announce_mix(folder, (part.provenance for part in parts))
    return parts


def rows_held(folder: Path) -> int:
    """Quickly, without checking the seals."""
    try:
        return sum(pq.read_metadata(file.path).num_rows for file in part_files(folder))
    except (OSError, ValueError):
        return 0
