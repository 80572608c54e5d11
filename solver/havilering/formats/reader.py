"""The one reader. It goes by what a file holds, never by its name."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from havilering.errors import HavileringError, ReadError, TooLargeError
from havilering.formats.analyses import ANALYSIS, analysis_from
from havilering.formats.json_stream import BETWEEN_RECORDS, JsonStream
from havilering.formats.pbn import looks_like_pbn, pbn_entries
from havilering.formats.plain import plain_entries, trick_entries
from havilering.formats.records import Record, record_from
from havilering.formats.results import each
from havilering.formats.source import MOST_DOCUMENT, MOST_RECORD, Defaults, Entry, Source, decoded, name_of, opened
from havilering.rules.cards import Cards, seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.partition import Partition
from havilering.rules.referee import Verdict, verify
from havilering.rules.tricks import Trick

MOST_FAULTS_IN_A_ROW = 1000
_JSON_START = re.compile(r'(\{\s*("|\}|$)|\[(?!\s*\w+\s*"|\w\w\w?[\s,]))')
_LONG_LINE = re.compile(f"^[^\n]{{{MOST_RECORD + 1}}}", re.MULTILINE)
_TRICK = {"format": "havilering.trick/1"}
_DETAILS_TITLE = re.compile(r"[\s>]*havilering\s+deal\s+details", re.IGNORECASE)


def _raw_entries(name: str, file: IO[bytes], defaults: Defaults, as_tricks: bool) -> Iterator[Entry]:
    head = file.read(4)
    if head == b"PAR1":
        from havilering.formats.parquet import parquet_entries

        yield from parquet_entries(name, head, file, defaults)
        return
    if head in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or head.startswith(b"\x1f\x8b"):
        raise ReadError("this is a workbook or a compressed file; unpack it, or save it as CSV")
    stream = decoded(head, file)
    text = stream.read(1 << 16)
    start = BETWEEN_RECORDS.sub("", text, 1)
    if _JSON_START.match(start) or (start.startswith("{") and not looks_like_pbn(text)):
        yield from JsonStream(name, text, stream, defaults)
        return
    text += stream.read(MOST_DOCUMENT + 1 - len(text))
    if len(text) > MOST_DOCUMENT:
        raise TooLargeError(f"it is longer than the limit of {MOST_DOCUMENT >> 20} MB for text; use JSON Lines")
    if not text.strip():
        raise ReadError("it is empty")
    if long_line := _LONG_LINE.search(text):
        line = text.count("\n", 0, long_line.start()) + 1
        raise TooLargeError(f"line {line} is longer than the limit of {MOST_RECORD >> 20} MB")
    if _DETAILS_TITLE.match(text[:1000]):
        from havilering.formats.details import details_entries

        yield from details_entries(name, text)
    elif looks_like_pbn(text):
        yield from pbn_entries(name, text)
    else:
        yield from (trick_entries if as_tricks else plain_entries)(name, text)


def _unpacked(entry: Entry) -> list[Entry]:
    """A match stands for its games."""
    value = entry.value
    if isinstance(value, dict) and value.get("format") == "havilering.match/1" and isinstance(value.get("games"), list):
        return [Entry(f"{entry.place}, games[{index}]", game) for index, game in enumerate(value["games"])]
    return [entry]


def entries(
    source: Source, season: str | None, rules: Rules | None, as_tricks: bool = False, analyses: bool = False
) -> Iterator[Entry]:
    """Each record of a source, or in its place an error that says where and why. Games may come as a batch.

    An analysis stands for its game or deal, unless `analyses` is set.
    """
    name, defaults = name_of(source), Defaults(None if season is None else seasonal_suit(season), rules)
    count = faults = 0
    try:
        with opened(source) as file:
            for entry in chain.from_iterable(map(_unpacked, _raw_entries(name, file, defaults, as_tricks))):
                count += 1
                entry = _converted(entry, defaults, as_tricks, analyses)
                faults = faults + 1 if isinstance(entry.value, ReadError) else 0
                yield entry
                if faults == MOST_FAULTS_IN_A_ROW:
                    raise TooLargeError(f"gave up after {faults:,} unreadable records in a row")
        if not count:
            raise ReadError("it holds no game, deal or partition")
    except OSError as error:
        yield Entry(name, ReadError(f"{name}: cannot read it: {error.strerror or error}"))
    except ReadError as error:
        yield Entry(name, type(error)(f"{name}: {error}"))


def _converted(entry: Entry, defaults: Defaults, as_tricks: bool, analyses: bool) -> Entry:
    value: Record | HavileringError = entry.value
    if not isinstance(value, HavileringError):
        if hasattr(value, "leaders"):  # a batch, already checked
            return entry
        try:
            if as_tricks and isinstance(value, list):
                return Entry(entry.place, [record_from({**_TRICK, "cards": cards}, defaults) for cards in value])
            if analyses and isinstance(value, dict) and value.get("format") == ANALYSIS:
                return Entry(entry.place, analysis_from(value, defaults))
            value = record_from(value, defaults)
            if isinstance(value, Trick) != as_tricks:
                raise ReadError("expected a list of tricks" if as_tricks else "a trick is no game, deal or partition")
        except HavileringError as error:
            value = error
    return Entry(entry.place, entry.located(value) if isinstance(value, HavileringError) else value)


def singly(batched: Iterator[Entry]) -> Iterator[Entry]:
    for entry in batched:
        if hasattr(entry.value, "leaders"):
            yield from map(Entry, places_in(entry), entry.value)
        else:
            yield entry


def places_in(entry: Entry) -> Iterator[str]:
    """The place of each game of a batch. The batch's own ends in the number of its first."""
    prefix, _, first = entry.place.rpartition(" ")
    return (f"{prefix} {number}" for number in range(int(first), int(first) + len(entry.value)))


def read(source: Source, *, season: str | None = None, rules: Rules | None = None) -> Iterator[Game | Deal | Partition]:
    """The games, deals and partitions in a path, a binary file, or "-". Games are read, not yet verified.

    `season` and `rules` serve records that have none of their own. Raises a ReadError at the first bad record.
    """
    for entry in entries(source, season, rules):
        if isinstance(entry.value, HavileringError):
            raise entry.value
        yield from each(entry.value)


def parse(text: str, *, season: str | None = None, rules: Rules | None = None) -> list[Game | Deal | Partition]:
    """Like `read`, for text in hand."""
    return list(read(io.BytesIO(text.encode(errors="replace")), season=season, rules=rules))


def read_tricks(source: Source, rules: Rules | None) -> Iterator[Cards]:
    for entry in entries(source, None, rules, as_tricks=True):
        if isinstance(entry.value, HavileringError):
            raise entry.value
        yield from (trick.cards for trick in each(entry.value))


def verify_file(source: Source, *, season: str | None = None, rules: Rules | None = None) -> Iterator[Verdict]:
    """A verdict on every record. One that cannot be read has the kind "unreadable"."""
    for entry in entries(source, season, rules):
        value = entry.value
        if isinstance(value, HavileringError):
            kind = "deal" if value.exit_code == 1 else "unreadable"
            yield Verdict(False, None, str(value), kind, source=entry.place)
        elif hasattr(value, "leaders"):
            for place, total in zip(places_in(entry), value.totals.tolist(), strict=True):
                yield Verdict(True, total, None, "game", True, place, value.rules)
        else:
            yield verify(value)._replace(source=entry.place)


def read_one(source: Source, season: str | None, rules: Rules | None) -> Any:
    first, *more = islice(read(source, season=season, rules=rules), 2)
    if more:
        raise ReadError(f"{name_of(source)}: it holds more than one record, and only one can be used here")
    return first
