"""Where a command's results go: to a person, to JSON Lines, to a file."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Any, Self, TextIO, TypeVar

import typer

from havilering.base.notices import tally
from havilering.cli.paths import require_not_a_source, require_outside_store
from havilering.cli.stderr import notices, say
from havilering.errors import BotError, HavileringError, StoppedError, WriteError
from havilering.files.atomic import Unfinished
from havilering.formats.entries import Entry
from havilering.formats.json.lines import JsonLines
from havilering.formats.writer import RECORDS, WRITERS, Writers, writing
from havilering.results.kinds import ArrayBatch, Result, size_of
from havilering.rules.cards import SEAT_NUMBERS
from havilering.runtime.interrupts import uninterrupted
from havilering.runtime.threads import ordered_map
from havilering.views.text.records import counted
from havilering.views.text.results import as_text, failures_text
from havilering.views.text.summary import Summary
from havilering.views.text.terminal import Terminal, printable

Record = TypeVar("Record")

MOST_IN_FULL = 20  # results of `verify` or `survey`, for a person
_WORST_FIRST = (2, 1, 3, 0)


def to_stdout(text: str, stdout: TextIO) -> None:
    with _writing_to(stdout):
        stdout.buffer.write(text.encode(stdout.encoding, "backslashreplace"))


@contextmanager
def _writing_to(stdout: TextIO) -> Iterator[None]:
    notices.clear()
    try:
        with uninterrupted():
            yield
            stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"cannot write to standard output: {error.strerror}") from None


class Output:
    """Open this before the work starts, so that a bad path costs nothing. On leaving, it sets the exit code."""

    def __init__(
        self,
        json: bool,
        out: Path | None,
        extensions: Iterable[str] = (),
        *,
        sources: Iterable[str | Path | None] = (),
        store: Path | None = None,
        writers: Writers | None = None,
    ) -> None:
        """--out takes the formats of records, these `extensions`, and those of the command's own `writers`."""
        self.summary = Summary()
        self.seats: Sequence[str] = SEAT_NUMBERS  # as the latest record calls them
        self._json, self._out, self._store = json, out, store
        self._terminal = None if json or out or store else Terminal()
        self.is_brief = False  # a person then gets only the failures, and a summary
        self._exit_code = 0
        self._reader_left = False
        self._stdout = sys.stdout
        self._json_lines = JsonLines(sys.stdout.buffer)
        self._stack = ExitStack()
        require_not_a_source(out, sources)
        require_outside_store(out, store)
        offered = {extension: WRITERS[extension] for extension in (*RECORDS, *extensions)} | dict(writers or {})
        self._to_file = self._stack.enter_context(writing(out, offered)) if out else None

    def __enter__(self) -> Self:
        if self._json:  # what a user's bot prints must stay out of the JSON
            self._stack.enter_context(redirect_stdout(sys.stderr))
        return self

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> bool:
        answered_in_part = isinstance(error, StoppedError | BotError) and self.summary.count > 0
        if error is not None and not answered_in_part:
            try:
                self._stack.__exit__(kind, error, trace)
            except Unfinished as unfinished:
                self._out = unfinished.kept_in
                raise
            finally:
                if isinstance(error, KeyboardInterrupt):
                    self._summarise_interrupted()
            return False
        self._stack.close()
        self._summarise(self._out, self._store)
        if isinstance(error, StoppedError):
            report(error)
        elif isinstance(error, BotError):
            self.fail(error.exit_code, error)
        if self._exit_code:
            raise typer.Exit(self._exit_code)
        return True

    def _summarise_interrupted(self) -> None:
        """A store may hold more rows than this run came to, or fewer than it was shown."""
        self._summarise(self._out)
        if self._store:
            from havilering.batch.parts import rows_held

            say(f"The store {self._store} holds {counted(rows_held(self._store), 'row')}.")

    def _summarise(self, *targets: Path | None) -> None:
        if self.summary.count and (places := [str(target) for target in targets if target]):
            text = f"{self.summary.text()}, in {printable(' and '.join(places))}"
            say(text) if self._json else to_stdout(text + "\n", self._stdout)
        elif self.summary.count and self.is_brief and self._terminal:
            to_stdout(f"{self.summary.text()}\n{self.summary.histogram(self._terminal)}", self._stdout)

    def print(self, result: Result) -> None:
        if self._terminal:
            text = (
                failures_text(self._terminal, result) if self.is_brief else as_text(self._terminal, result, self.seats)
            )
            if text:
                to_stdout(self._terminal.plain(text) + "\n", self._stdout)
        elif self._json and not self._reader_left:
            try:
                with _writing_to(self._stdout):
                    self._json_lines.write(result)
            except BrokenPipeError:
                self._reader_left = True
                if not (self._out or self._store):
                    raise

    def conclude(self, text: Callable[[Terminal], str]) -> None:
        """Words for a person about all the results together. They are no result, so they stay out of JSON."""
        say(text(Terminal())) if self._json else to_stdout(text(Terminal()), self._stdout)

    def keep(self, result: Result) -> None:
        with uninterrupted():
            self.summary.add(result)
            if self._to_file:
                self._to_file.add(result)

    def add(self, result: Result) -> None:
        self.keep(result)
        self.print(result)

    def add_all(self, results: Iterable[Result], wanted: int = 0) -> None:
        before = self.summary.count
        for result in results:
            self.add(result)
        if (count := self.summary.count - before) < wanted:
            say(f"There are no more: {count:,} in all, of the {wanted:,} asked for.")

    def _prepare(self, result: Result) -> None:
        if self._to_file:
            self._to_file.prepare(result)
        elif self._json and not self._store:
            self._json_lines.prepare(result)

    def add_games(self, games: Iterable[Result], wanted: int = 0) -> None:
        """The same for those of a long job, whose workers then also make their text."""
        from havilering.batch.runner import preparing

        with preparing(self._prepare):
            self.add_all(games, wanted)

    def fail(self, exit_code: int, message: object = None) -> None:
        """Note a fault in one record, and go on."""
        self._exit_code = min(self._exit_code, exit_code, key=_WORST_FIRST.index)
        if message:
            say(f"error: {message}")

    def add_entries(
        self,
        records: Iterable[Entry[Record]],
        work: Callable[[Entry[Record]], Iterable[Entry[Result]]],
        workers: int | None,
        ahead: int = 3,
    ) -> None:
        """Add what `work` makes of each entry, in order. A record that fails does not hide the others."""

        def prepared(record: Entry[Record]) -> list[Entry[Result]]:
            answers = list(work(record))
            for answer in answers:
                if not isinstance(answer.value, HavileringError):
                    self._prepare(answer.value)
            return answers

        done = 0
        for entry in chain.from_iterable(ordered_map(prepared, records, workers, ahead)):
            if isinstance(entry.value, HavileringError):
                self.fail(entry.value.exit_code, entry.value)
                done += 1
            else:
                self.seats = entry.place.seats
                self.add(entry.value)
                done += size_of(entry.value) if isinstance(entry.value, ArrayBatch) else 1
            if done > 1:
                tally.info("%s records done", f"{done:,}")

    def add_answers(
        self, records: Iterable[Entry[Record]], answer: Callable[[Record], Result], workers: int | None = 1
    ) -> None:
        """The same where each record has one answer. Those may take very different times, so more are kept in hand."""
        self.add_entries(records, lambda record: [record.then(answer)], workers, ahead=16)

    def add_many_for_each(
        self, records: Iterable[Entry[Record]], answers: Callable[[Record], Iterable[Result]], wanted: int
    ) -> None:
        """The same where each record has many answers, which are passed on as they come."""
        for entry in records:
            before = self.summary.count
            error = entry.then(lambda record: self.add_all(answers(record), wanted)).value
            if isinstance(error, WriteError):
                raise error
            if isinstance(error, StoppedError) and self.summary.count > before:
                report(error)
            elif isinstance(error, HavileringError):
                self.fail(error.exit_code, error)


def report(error: HavileringError) -> None:
    say(error if isinstance(error, StoppedError) else f"error: {error}")
    if isinstance(error, StoppedError) and error.cursor:
        say(f"To go on, add: --resume {error.cursor}")
