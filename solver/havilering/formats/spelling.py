"""Many records as text, by a kernel that copies pieces into a buffer. JSON and CSV each give it a *template*.

A template is the parts of one record, in order. Each is text that all the records share, a `Choice`, or an array that
has a whole number, 0 or more, for each.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from havilering.jit import Array, Int32, Int32s, Int64s, Layout, Records, UInt8s, inline, kernel, unsigned

FEWEST_TO_SPELL = 64  # records
_WORD = 8  # bytes are copied so many at a time, and the next piece overwrites what was too much
_MOST_DIGITS = 19
_NUMBER = -1  # in place of a step's first piece


class Choice(NamedTuple):
    """For each record, the texts that its row of `picks` names. `gaps` has what follows each column."""

    texts: Sequence[bytes]
    picks: Array
    gaps: Sequence[bytes] = (b"",)


Part = bytes | Choice | Array
Template = Sequence[Part]


_ASCII = [b"", *(bytes([code]) for code in range(1, 128))]


def spelt_out(texts: Array) -> Choice:
    """Return a part for NumPy's byte strings, which must be ASCII and need no quoting."""
    letters = np.ascontiguousarray(texts).view(np.uint8).reshape(len(texts), -1)
    return Choice(_ASCII, letters, [b""] * letters.shape[1])


class _Piece(Layout):
    head: int  # its first word
    length: Int32  # in bytes
    start: Int32  # in the pool


class _Step(Layout):
    column: Int32
    first: Int32  # the piece that a 0 in that column names, or else _NUMBER
    gap: _Piece  # that follows


class _Program(NamedTuple):
    pool: Int64s  # the pieces, each padded to whole words
    pieces: Records[_Piece]
    steps: Records[_Step]
    picks: Int32s  # by record and column
    numbers: Int64s  # the same


@inline
def _copy(piece: _Piece, pool: Int64s, words: Int64s, at: int) -> int:
    length = piece.length
    words[unsigned(at)] = piece.head
    done = _WORD
    while done < length:
        words[unsigned(at + done)] = pool[unsigned(piece.start + (done >> 3))]
        done += _WORD
    return at + length


@inline
def _write_number(value: int, text: UInt8s, at: int) -> int:
    digits, rest = 1, value // 10
    while rest:
        digits, rest = digits + 1, rest // 10
    for place in range(digits - 1, -1, -1):
        text[at + place] = 48 + value % 10
        value //= 10
    return at + digits


@kernel("the writer of text")
def _spell(program: _Program, text: UInt8s, words: Int64s) -> int:
    """`words` is the same memory as `text`, with a word that starts at every byte. Returns the length."""
    at = 0
    for record in range(len(program.picks)):
        picks = program.picks[record]
        for index in range(len(program.steps)):
            step = program.steps[unsigned(index)]
            if step.first == _NUMBER:
                at = _write_number(program.numbers[record, step.column], text, at)
            else:
                at = _copy(program.pieces[unsigned(step.first + picks[unsigned(step.column)])], program.pool, words, at)
            at = _copy(step.gap, program.pool, words, at)
    return at


class _Compiler:
    """Turns a template into a program."""

    def __init__(self, count: int) -> None:
        self.longest = 0  # that a record can be
        self._pieces: list[bytes] = []
        self._steps: list[tuple[int, int]] = []
        self._gaps: list[bytes] = []
        self._picks: list[Array] = []
        self._columns = 0
        self._numbers: list[Array] = [np.zeros(count, np.int64)]
        self._add_choice(Choice([b""], self._numbers[0]))  # for the first text to follow

    def _add_choice(self, choice: Choice) -> None:
        self._picks.append(choice.picks.reshape(len(choice.picks), len(choice.gaps)))
        self._steps += [(self._columns + place, len(self._pieces)) for place in range(len(choice.gaps))]
        self._pieces += choice.texts
        self._columns += len(choice.gaps)
        self._gaps += choice.gaps
        self.longest += len(choice.gaps) * max(map(len, choice.texts)) + sum(map(len, choice.gaps))

    def add(self, part: Part) -> None:
        if isinstance(part, bytes):
            self._gaps[-1] += part
            self.longest += len(part)
        elif isinstance(part, Choice):
            self._add_choice(part)
        else:
            self._steps.append((len(self._numbers), _NUMBER))
            self._gaps.append(b"")
            self._numbers.append(part)
            self.longest += _MOST_DIGITS

    def program(self) -> _Program:
        texts = self._pieces + self._gaps
        padded = [text.ljust(len(text) // _WORD * _WORD + _WORD) for text in texts]
        pool, sizes = np.frombuffer(b"".join(padded), np.int64), np.array(list(map(len, padded))) // _WORD
        pieces, steps = _Piece.array(len(texts)), _Step.array(len(self._steps))
        pieces["length"][:] = list(map(len, texts))
        pieces["start"][:] = np.cumsum(sizes) - sizes
        pieces["head"][:] = pool[pieces["start"]]
        steps["column"][:], steps["first"][:] = zip(*self._steps, strict=True)
        steps["gap"][:] = pieces[len(self._pieces) :]
        picks = np.concatenate(self._picks, axis=1, dtype=np.int32)
        return _Program(pool, pieces, steps, picks, np.stack(self._numbers, axis=1, dtype=np.int64))


class Speller:
    """Spells batches by one kind of template. It reuses its buffers, since fresh memory costs more than the text."""

    def __init__(self, template_of: Callable[[Any], Template]) -> None:
        self._template_of = template_of
        self._idle: list[UInt8s] = []
        self._ready: dict[int, tuple[object, UInt8s, int]] = {}  # by a batch's identity, which it holds on to

    def _buffer(self, size: int) -> UInt8s:
        try:
            buffer = self._idle.pop()
        except IndexError:
            return np.empty(size, np.uint8)
        return buffer if len(buffer) >= size else np.empty(2 * size, np.uint8)

    def prepare(self, batch: Any) -> None:
        """Spell it now, on whichever thread made it, for `text_of` to find."""
        compiler, template = _Compiler(len(batch)), self._template_of(batch)
        for part in template:
            compiler.add(part)
        text = self._buffer(len(batch) * compiler.longest + 2 * _WORD)
        words: Array = np.ndarray((len(text) - _WORD + 1,), np.int64, text, strides=(1,))
        self._ready[id(batch)] = batch, text, _spell(compiler.program(), text, words)

    @contextmanager
    def text_of(self, batch: Any) -> Iterator[memoryview]:
        if id(batch) not in self._ready:
            self.prepare(batch)
        _, text, length = self._ready.pop(id(batch))
        yield text.data[:length]
        self._idle.append(text)
