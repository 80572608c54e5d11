"""SplitMix64 in plain Python: the generator behind deal numbers and seeds. No library upgrade can change it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import MutableSequence
from typing import Any

_WORD = 2**64


class Draws(ABC):
    """Fair draws from a stream of random words."""

    @abstractmethod
    def next(self) -> int:
        """64 bits."""

    def below(self, limit: int) -> int:
        """An unbiased integer in [0, limit): outputs in the last, incomplete block of `limit` are drawn again."""
        while (value := self.next()) >= _WORD - _WORD % limit:
            pass
        return value % limit

    def below_any(self, limit: int) -> int:
        """The same for a limit of up to 128 bits."""
        while (value := self.next() * _WORD + self.next()) >= _WORD**2 - _WORD**2 % limit:
            pass
        return value % limit

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Fisher–Yates, from the last position down."""
        for position in range(len(items) - 1, 0, -1):
            other = self.below(position + 1)
            items[position], items[other] = items[other], items[position]


class SplitMix64(Draws):
    def __init__(self, state: int) -> None:
        self._state = state % _WORD

    def next(self) -> int:
        self._state = value = (self._state + 0x9E3779B97F4A7C15) % _WORD
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        value = (value ^ value >> 27) * 0x94D049BB133111EB % _WORD
        return value ^ value >> 31


def derive(*parts: object) -> int:
    """A 63-bit seed that depends on every part, and from which no part can be read back."""
    digest = hashlib.sha256(" ".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


def derive_each(*parts: object, lasts: range) -> bytes:
    """For each last part, 8 bytes: a big-endian number that is twice `derive`'s, or one more. This is far quicker."""
    text = " ".join(map(str, parts)).encode() + b" %d"
    return b"".join([hashlib.sha256(text % last).digest()[:8] for last in lasts])
