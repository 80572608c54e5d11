"""Trained networks as plain arrays, and their file. Nothing in a file is ever run."""

import functools
import hashlib
import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np

from havilering.bots.learning.networks import Networks, weight_arrays
from havilering.errors import ReadError, VersionError
from havilering.jit import Array
from havilering.rules.house import Rules, in_lowest_terms
from havilering.rules.house_files import rules_from_json
from havilering.rules.notation import shortened

FORMAT = "havilering.networks/1"
_MOST_BYTES = 32 << 20  # unpacked; several times what a true file has


@dataclass(frozen=True)
class Trained:
    """What a training leaves. The weights are half floats, as in the file, so a bot plays the same from either."""

    rules: Rules
    games: int
    seed: int
    weights: Mapping[str, Array] = field(compare=False, repr=False)

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(array.tobytes() for array in self.weights.values())).hexdigest()[:16]

    @functools.cached_property
    def networks(self) -> Networks:
        networks = Networks()
        for name, array in weight_arrays(networks).items():
            array[:] = self.weights[name]
        return networks

    def knows(self, rules: Rules) -> bool:
        return in_lowest_terms(self.rules) == in_lowest_terms(rules)

    def suits(self, rules: Rules) -> bool:
        """Other points hardly matter, since its features look them up. Other trumps or another pack do."""
        return (self.rules.trumps, self.rules.ranks) == (rules.trumps, rules.ranks)

    def __reduce__(self) -> tuple[Any, ...]:
        return Trained, (self.rules, self.games, self.seed, self.weights)


def save_trained(trained: Trained, file: IO[bytes]) -> None:
    about = {"format": FORMAT, "rules": json.dumps(trained.rules.to_json()), "games": trained.games}
    arrays: dict[str, Any] = {**about, "seed": str(trained.seed), **trained.weights}
    np.savez_compressed(file, **arrays)


def _array_in(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
    """Python unpacks only deflate a little at a time, and NumPy allocates whatever a header asks for."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ReadError("it is packed in a way that `train` never uses")
    with archive.open(member) as packed:
        stream = io.BytesIO(packed.read(member.file_size))
    np.lib.format.read_magic(stream)
    shape, _, kind = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * max(1, kind.itemsize) > member.file_size:
        raise ValueError(f"the array {shortened(member.filename)} is cut short")
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def _arrays_in(file: IO[bytes]) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ReadError("it is far too large for a trained bot")
            return {member.filename.removesuffix(".npy"): _array_in(archive, member) for member in archive.infolist()}
    except ReadError:
        raise
    except Exception as error:  # between them, zipfile and NumPy's parser of headers raise a dozen kinds
        raise ValueError(error) from None


def _trained_from(arrays: dict[str, Array]) -> Trained:
    if (found := str(arrays.get("format"))) != FORMAT:
        if found.startswith(FORMAT[:-1]):
            raise VersionError(f"{shortened(found)} is newer than this release reads ({FORMAT}); upgrade havilering")
        raise ReadError("it was not written by `train`, since it does not name that format")
    expected = weight_arrays(Networks())
    if missing := [name for name in ("rules", "games", "seed", *expected) if name not in arrays]:
        raise ReadError(f"it lacks the array {missing[0]}")
    for name, blank in expected.items():
        if arrays[name].shape != blank.shape or arrays[name].dtype != np.float16:
            raise ReadError(f"the array {name} must hold half floats, in the shape {blank.shape}")
        if not np.isfinite(arrays[name]).all():
            raise ReadError(f"the array {name} has a weight that is not a finite number")
    rules = rules_from_json(str(arrays["rules"]), "its rules")
    return Trained(
        rules, int(str(arrays["games"])), int(str(arrays["seed"])), {name: arrays[name] for name in expected}
    )


def trained_in(file: IO[bytes]) -> Trained:
    return _trained_from(_arrays_in(file))


def load_trained(path: str | Path) -> Trained:
    try:
        with open(path, "rb") as file:
            return trained_in(file)
    except ReadError as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror or error}") from None
    except ValueError as error:
        raise ReadError(f"{path}: it is damaged, or is no trained bot: {error}") from None


@functools.cache
def shipped() -> Trained:
    """The networks of the bots `network` and `master`. `scripts/train_bots` makes them."""
    return load_trained(Path(__file__).with_name("standard.npz"))
