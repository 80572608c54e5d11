"""verify, show and score."""

from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import havilering
from havilering.base.notices import messages, tally
from havilering.cli import options as o
from havilering.errors import UsageError
from havilering.results.analyses import Analysis
from havilering.rules.house import DEALERS_JACK, JACK
from havilering.rules.referee import Verdict, checked

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result


def verify(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files, or - for standard input.")],
    *,
    proofs: Annotated[bool, Option("--proofs", help="Prove each claimed least total again, from a formula.")] = False,
    limiting: o.Limiting,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Replay games, check partitions and test claims, with a verdict on each.

    Over 20 come as failures and a summary.
    """
    from havilering.cli.output import MOST_IN_FULL
    from havilering.results.kinds import size_of
    from havilering.runtime.threads import worker_count
    from havilering.studies.verifying import proof_limits_for, verdicts_on

    defaults = replace(reading, workers=worker_count(workers))
    proof_limits = proof_limits_for(proofs, **limiting)
    with to.open([".csv"], sources=files) as output:
        verdicts = (each for file in files for each in verdicts_on(file, defaults, proof_limits))
        first = [] if to.json else list(islice(verdicts, MOST_IN_FULL + 1))
        output.is_brief = sum(map(size_of, first)) > MOST_IN_FULL
        held, any_read = [], False
        for found in chain(first, verdicts):
            is_unreadable = isinstance(found, Verdict) and found.kind == "unreadable"
            if isinstance(found, Verdict) and is_unreadable:
                output.fail(2, found.problem)
            elif isinstance(found, Verdict) and not found.valid:
                output.fail(1, to.out and f"{found.source}: {found.problem}")
            elif isinstance(found, Verdict) and found.claim == "stopped":
                output.fail(3)
            if to.json or not is_unreadable:
                output.print(found)
            held.append(found)
            any_read = any_read or not is_unreadable
            while any_read and held:  # until then, --out stays as it was
                output.keep(held.pop(0))
            if output.summary.count > 1:
                tally.info("%s records checked", f"{output.summary.count:,}")


def _show_rules(file: str | None, score_sheet: bool, reading: o.Reading, to: o.Destination) -> None:
    from havilering.results.rule_sheets import RuleSheet
    from havilering.views.files import RULES_WRITERS, SCORE_SHEET_WRITERS

    if file is not None and reading.rules is not None:
        raise UsageError(f"give the rules as {file} or with --rules, not both")
    rules = (reading.rules or havilering.Rules()) if file is None else havilering.load_rules(file)
    with to.open(sources=[file], writers=SCORE_SHEET_WRITERS if score_sheet else RULES_WRITERS) as output:
        output.add(RuleSheet(rules, reading.suit or "D", names_its_season=reading.suit is not None))


def show(
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help="Records, or - for standard input; or RULES.toml. Default: the rules."),
    ] = None,
    *,
    score_sheet: Annotated[bool, Option("--score-sheet", help="Write a blank score sheet, as .html or .csv.")] = False,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Draw games, deals and partitions, or say the rules in words. --out also takes .svg, .html, .pbn and .csv."""
    shows_rules = file is None or file.lower().endswith(".toml")
    if score_sheet and not (shows_rules and str(to.out).lower().endswith((".html", ".csv"))):
        raise UsageError("--score-sheet takes no records, and needs --out FILE.html to print or FILE.csv to fill in")
    if file is None or shows_rules:
        return _show_rules(file, score_sheet, reading, to)
    from havilering.checking.batches import RecordBatch
    from havilering.formats.reader import batched_entries
    from havilering.views.files import PICTURE_WRITERS

    def drawn(record: "Playable | RecordBatch | Analysis") -> "Result":
        if isinstance(record, RecordBatch):
            return record
        if not isinstance(record, Analysis):
            return checked(record)
        if record.game or to.json or to.out:
            if not record.game:
                messages.warning("This holds only the ending; its line is %s.", " ".join(record.line))
            return record.game or record.deal
        return record

    with to.open([".csv", ".pbn"], sources=[file], writers=PICTURE_WRITERS) as output:
        records = batched_entries(file, replace(reading, workers=workers), also=Analysis)
        output.add_entries(records, lambda entry: [entry.then(drawn)], workers)


def score(
    cards: Annotated[list[str], Argument(metavar="CARD CARD CARD CARD", help="In playing order.")],
    reading: o.Reading,
    to: o.Destination,
) -> None:
    """Explain one trick: its categories, combination points and winner."""
    with to.open([".csv"]) as output:
        output.add(trick := havilering.score(" ".join(cards), season=reading.suit or "D", rules=reading.rules))
        rules, jack = trick.rules, "J" + trick.seasonal_suit
        if to.json or to.out:
            o.warn_unused("to combination points", {"--season": reading.suit if rules.trumps != "season" else None})
        elif jack in trick.cards:
            remark = f"In play, Jack Havel ({jack}) adds {rules[JACK]}, or {rules[DEALERS_JACK]} if the dealer wins it"
            output.conclude(lambda _: remark + "\n")
