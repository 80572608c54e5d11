"""The one reader. It goes by what a file holds, never by its name."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any, NamedTuple, TypeVar

from havilering.base.iterators import Results
from havilering.checking.batches import DealBatch, GameBatch, RecordBatch
from havilering.errors import HavileringError, IllegalPlayError, ReadError, TooLargeError, at_line
from havilering.files.streams import GZIP, ZIP, Source, decoded, gunzipped, name_of, opened, read_head, text_up_to
from havilering.formats.csv.reader import CsvStream, our_header
from havilering.formats.defaults import MOST_DOCUMENT, MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Notice, Place, RawEntry
from havilering.formats.foreign.app_logs import with_seasons
from havilering.formats.foreign.pbn import has_a_deal_tag, has_tags, pbn_entries
from havilering.formats.json import fields
from havilering.formats.json.analyses import analysis_from
from havilering.formats.json.claims import checked_claims, makes_claims
from havilering.formats.json.flat_rows import is_flat_row, object_of, rows_of_columns
from havilering.formats.json.keys import VIEWER_KEY
from havilering.formats.json.matches import match_entries
from havilering.formats.json.records import playable_from, record_from, tricks_from
from havilering.formats.json.seat_views import is_a_view, view_in
from havilering.formats.json.stream import BETWEEN_RECORDS, JsonStream
from havilering.formats.plays import Sheet, is_a_play, play_in, playable_in, verdict_on
from havilering.formats.record_folders import is_a_record_folder, match_files
from havilering.formats.text.details import details_entries, looks_like_details
from havilering.formats.text.leftovers import EXAMPLE
from havilering.formats.text.records import text_entries, trick_entries
from havilering.results.analyses import ANALYSIS_FORMAT, Analysis
from havilering.results.extremes import Extreme
from havilering.results.kinds import Playable
from havilering.rules.cards import Cards
from havilering.rules.house_files import RulesLike
from havilering.rules.referee import Verdict, verify
from havilering.rules.view import View

MOST_FAULTS_IN_A_ROW = 1000
_TELLING_LENGTH = 1 << 16  # characters that are enough to tell a file's kind by
# Not a PBN tag or comment, a Python list, or one hand as a list.
_JSON_START = re.compile(r"""\{(?![^"{}]*\}\s*\[)|\[(?!\s*\w+\s*"|\w\w\w?[\s,]|[\s\[]*'|\s*"[^"]{2,3}")""")
_LONG_LINE = re.compile(f"^[^\n]{{{MOST_RECORD + 1}}}", re.MULTILINE)
Value = TypeVar("Value")
Extra = TypeVar("Extra")
TextReader = Callable[[str, str, Defaults], Iterator[RawEntry]]
Convert = Callable[[object, Defaults], Value]


def _raw_entries(
    name: str, file: IO[bytes], defaults: Defaults, read_plain: TextReader, is_unpacked: bool = False
) -> Iterator[RawEntry]:
    head = read_head(file)
    if head.startswith(b"PAR1"):
        from havilering.formats.parquet.files import parquet_entries

        yield from parquet_entries(name, head, file, defaults)
        return
    if head.startswith(GZIP) and not is_unpacked:
        with gunzipped(head, file, defaults.max_unpacked) as inner:
            yield from _raw_entries(name, inner, defaults, read_plain, is_unpacked=True)
    elif head.startswith(ZIP):
        from havilering.formats.foreign.workbooks import sheets_in

        for title, table in sheets_in(head, defaults.max_unpacked or MOST_DOCUMENT):
            yield from _text_entries(f"{name}, sheet {title!r}", iter([table]), defaults, read_plain)
    elif head.startswith((GZIP, b"\xd0\xcf\x11\xe0")):
        raise ReadError("this is an old or a locked workbook, or is compressed twice; save it as .xlsx or CSV")
    else:
        yield from _text_entries(name, decoded(head, file), defaults, read_plain)


def _text_entries(name: str, pieces: Iterator[str], defaults: Defaults, read_plain: TextReader) -> Iterator[RawEntry]:
    text = text_up_to(pieces, _TELLING_LENGTH).removeprefix("\ufeff")
    start = text[:_TELLING_LENGTH]
    if _JSON_START.match(BETWEEN_RECORDS.sub("", start, 1)) and not has_a_deal_tag(start):
        yield from JsonStream(name, text, pieces, defaults)
        return
    if header := our_header(start):
        yield from CsvStream(name, text, pieces, header, defaults)
        return
    text += text_up_to(pieces, MOST_DOCUMENT - len(text))
    if len(text) > MOST_DOCUMENT:
        raise TooLargeError(f"it is longer than the limit of {MOST_DOCUMENT >> 20} MB for text; use JSON Lines")
    if not text.strip():
        raise ReadError("it is empty")
    if long_line := _LONG_LINE.search(text):
        with at_line(text.count("\n", 0, long_line.start()) + 1):
            raise TooLargeError(f"it is longer than the limit of {MOST_RECORD >> 20} MB for a line")
    if looks_like_details(text):
        yield from details_entries(name, text)
    elif has_tags(text):
        yield from pbn_entries(name, text, defaults)
    else:
        yield from read_plain(name, text, defaults)


def _unpacked(defaults: Defaults, entry: RawEntry) -> Iterable[RawEntry]:
    """A flat row stands for its object, a frame of columns for its rows, and a match for its games."""
    if isinstance(entry.value, dict) and isinstance(entry.value.get("format"), dict):
        rows = [
            (key, row) for key, row in rows_of_columns(entry.value).items() if not isinstance(row.get("format"), dict)
        ]
        return chain.from_iterable(
            _unpacked(defaults, Entry(entry.place.inside(f"row {key:.20}"), row)) for key, row in rows
        )
    if isinstance(entry.value, dict) and is_flat_row(entry.value):
        try:
            entry = Entry(entry.place, object_of(entry.value))
        except ReadError as error:
            return [Entry(entry.place, error)]
    match entry.value:
        case {"format": "havilering.match/1", "games": list()} if isinstance(entry.value, dict):
            return map(_with_its_names, match_entries(entry.place, entry.value, defaults))
    return [_with_its_names(entry)]


def _with_its_names(entry: RawEntry) -> RawEntry:
    """Its place learns what the record calls the seats, so that answers and errors can call them the same."""
    place = entry.place
    if isinstance(batch := entry.value, GameBatch | DealBatch):
        players = batch.players if isinstance(batch, GameBatch) and "reward" not in batch.origin else ()
        return Entry(place._replace(players=players, compass=batch.origin.get("style") == "shared"), batch)
    match entry.value:
        case {"players": [str(), str(), str(), str()] as players, **others} if "reward" not in others:  # bots have one
            place = place._replace(players=tuple(players))
    match entry.value:
        case {"seat": str(seat)} | {"dealer": str(seat)} if seat.isalpha():
            place = place._replace(compass=True)
        case {"style": "shared"}:  # as its table did
            place = place._replace(compass=True)
    return Entry(place, entry.value)


def _converted(
    source: Source, defaults: Defaults, convert: Convert[Value], read_plain: TextReader
) -> Iterator[Entry[Value]]:
    whole = Place(name_of(source))
    if is_a_record_folder(source):
        if not (files := match_files(str(source))):
            yield Entry(whole, whole.locate(ReadError("no hand has been finished at its tables yet")))
        yield from chain.from_iterable(_converted(file, defaults, convert, read_plain) for file in files)
        return
    count = 0
    faults = 0
    try:
        with opened(source) as file:
            for raw in chain.from_iterable(
                map(partial(_unpacked, defaults), _raw_entries(whole.source, file, defaults, read_plain))
            ):
                entry = raw.converted(lambda value: convert(value, defaults))
                count += 1
                faults = faults + 1 if isinstance(entry.value, ReadError) else 0
                yield entry
                if faults == MOST_FAULTS_IN_A_ROW:
                    raise TooLargeError(f"gave up after {faults:,} unreadable records in a row")
        if not count:
            raise ReadError(f"it holds no game, deal or partition; {EXAMPLE}")
    except OSError as error:
        yield Entry(whole, whole.locate(ReadError(f"cannot read it: {error.strerror or error}")))
    except ReadError as error:
        yield Entry(whole, whole.locate(error))


class Saved(NamedTuple):
    """A record that the viewer saved, with the link to its variations. An ending's `line` stands beside it."""

    record: Playable
    link: str
    line: Cards


class Claim(NamedTuple):
    """A result whose figures agree with a replay.

    `best` is there if it also claims that no line or game does better.
    """

    noun: str
    verdict: Verdict
    best: Analysis | Extreme | None = None


def _noun_of(value: dict[str, Any]) -> str:
    return str(value["format"]).removeprefix("havilering.").partition("/")[0]


def _record(value: object, defaults: Defaults, also: type | None) -> Any:
    if isinstance(value, RecordBatch):
        return value
    if isinstance(value, dict) and is_a_play(value) and not is_a_view(value):
        value = play_in(value, defaults)
    if isinstance(value, Sheet) and also is Claim:
        return Claim("sheet", verdict_on(value))
    if isinstance(value, Sheet) or (isinstance(value, dict) and is_a_view(value)):
        record = playable_in(value) if isinstance(value, Sheet) else view_in(value, defaults)
        if isinstance(record, View) and also is not View:
            raise ReadError("this is one seat's view, for `hint` or `review`; a deal needs all four hands")
        return record
    if isinstance(value, dict):
        if also is Analysis and value.get("format") == ANALYSIS_FORMAT:
            return analysis_from(value, defaults)
        if also is Claim and makes_claims(value):
            try:
                best = checked_claims(value, replace(defaults, tell=lambda _: None))
            except IllegalPlayError as error:
                return Claim(_noun_of(value), Verdict(False, None, str(error), _noun_of(value)))
            return Claim(_noun_of(value), verify(playable_from(value, defaults)), best)
        if also is Saved and isinstance(link := value.get(VIEWER_KEY), str):
            record_alone = playable_from(value, replace(defaults, tell=lambda _: None))
            return Saved(record_alone, link, fields.cards(value.get("line") or [], "line"))
    return record_from(value, defaults)


def batched_entries(
    source: Source, defaults: Defaults, also: type[Extra] | None = None
) -> Iterator[Entry[Playable | RecordBatch | Extra]]:
    """Each record of a source, or in its place an error that says where and why. Many may come at once, checked.

    `also` is one more kind of record that the caller takes: `Analysis`, `View`, `Saved`, or a result's
    `Claim`. Otherwise an analysis or a saved record stands for its game or deal, and a view is refused.
    Each assumption is told once, at the first record that it is made for.
    """
    assumed: list[str] = []
    told: set[str] = set()

    def tell_those_of(place: Place) -> None:
        for assumption in assumed:
            where = assumption.place if isinstance(assumption, Notice) else place
            message = f"{place._replace(number=where) if isinstance(where, int) else where}: {assumption}"
            if (key := message if isinstance(assumption, Notice) else assumption) not in told:
                told.add(key)
                defaults.tell(message)

    noting = replace(defaults, tell=assumed.append, is_for_verdicts=also is Claim)
    for entry in with_seasons(_converted(source, noting, partial(_record, also=also), text_entries), noting):
        if not isinstance(entry.value, HavileringError):
            tell_those_of(entry.place)
        assumed.clear()
        yield entry
    tell_those_of(Place(name_of(source)))


def entries(source: Source, defaults: Defaults, also: type[Extra] | None = None) -> Iterator[Entry[Playable | Extra]]:
    """The same, one record at a time."""
    for entry in batched_entries(source, defaults, also):
        if isinstance(entry.value, RecordBatch):
            records: Iterable[Playable] = entry.value
            yield from (Entry(entry.place.plus(offset), record) for offset, record in enumerate(records))
        else:
            yield Entry(entry.place, entry.value)


def read(source: Source, *, season: str | None = None, rules: RulesLike = None) -> Results[Playable]:
    """The games, deals and partitions in a path, a binary file, or "-". Games are read, not yet verified.

    `season` and `rules` serve records that have none of their own. Raises a ReadError at the first bad record.
    """
    return Results(entry.unwrapped() for entry in batched_entries(source, Defaults.parse(season, rules)))


def parse(text: str, *, season: str | None = None, rules: RulesLike = None) -> list[Playable]:
    """Like `read`, for text in hand."""
    return list(read(io.BytesIO(text.encode("utf-8-sig", errors="replace")), season=season, rules=rules))


def read_tricks(source: Source) -> Iterator[Cards]:
    for entry in _converted(source, Defaults(), tricks_from, trick_entries):
        yield from entry.unwrapped()


def read_one(source: Source, defaults: Defaults) -> Playable:
    first, *more = (entry.unwrapped() for entry in islice(entries(source, defaults), 2))
    if more:
        raise ReadError(f"{name_of(source)}: it holds more than one record, and only one can be used here")
    return first
