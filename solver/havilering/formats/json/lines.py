"""Results as JSON Lines."""

from typing import IO

import msgspec

from havilering.checking.batches import GameBatch, PartitionBatch
from havilering.formats.json.bulk_writing import game_lines, partition_lines
from havilering.results.kinds import Writable, as_json, each

_encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


def json_text(value: object) -> str:
    return _encoder.encode(value).decode()


def json_lines(result: Writable) -> bytes:
    if isinstance(result, GameBatch) and result:
        return game_lines(result)
    if isinstance(result, PartitionBatch) and result:
        return partition_lines(result)
    return _encoder.encode_lines([as_json(item) for item in each(result)])


class Writer:
    """JSON Lines, and the base of the other formats."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def write(self, result: Writable) -> None:
        self.file.write(json_lines(result))

    def finish(self) -> None:
        pass

    def abandon(self) -> None:
        pass
