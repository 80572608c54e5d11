"""Results as JSON Lines, or as a JSON list."""

from typing import IO

import msgspec

from havilering.formats.json.templates import template_of
from havilering.formats.spelling import FEWEST_TO_SPELL, Speller
from havilering.results.kinds import ArrayBatch, Writable, as_json, each

_encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


def json_text(value: object) -> str:
    return _encoder.encode(value).decode()


class Writer:
    """The base of every format."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def prepare(self, result: Writable) -> None:
        """Any thread may call this, to do some of the work of a result that is sure to be written."""

    def write(self, result: Writable) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass

    def abandon(self) -> None:
        pass


def is_spelt(result: Writable) -> bool:
    """A few are not worth loading the kernel for."""
    return isinstance(result, ArrayBatch) and len(result) >= FEWEST_TO_SPELL


class JsonLines(Writer):
    _before, _after = b"", b"\n"  # each record

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._speller = Speller(lambda batch: [self._before, *template_of(batch), self._after])

    def prepare(self, result: Writable) -> None:
        if is_spelt(result):
            self._speller.prepare(result)

    def write(self, result: Writable) -> None:
        if is_spelt(result):
            with self._speller.text_of(result) as text:
                self._put(text)
        elif records := [self._before + _encoder.encode(as_json(item)) + self._after for item in each(result)]:
            self._put(memoryview(b"".join(records)))

    def _put(self, text: memoryview) -> None:
        self.file.write(text)


class JsonList(JsonLines):
    _before, _after = b",\n", b""
    _has_begun = False

    def _put(self, text: memoryview) -> None:
        if not self._has_begun:
            self.file.write(b"[")
        self.file.write(text if self._has_begun else text[1:])
        self._has_begun = True

    def finish(self) -> None:
        self.file.write(b"\n]\n" if self._has_begun else b"[]\n")
