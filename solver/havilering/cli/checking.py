"""verify, show and score."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import havilering
from havilering.base.notices import messages, progress
from havilering.cli import options as o
from havilering.errors import UsageError
from havilering.results.analyses import Analysis
from havilering.rules.house import DEALERS_JACK, JACK
from havilering.rules.referee import Verdict, checked

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result

_VERDICTS_AT_ONCE = 512


def verify(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files, or - for standard input.")],
    reading: o.Reading,
    to: o.Destination,
) -> None:
    """Replay games and check partitions, with a verdict on each. Over 20 come as the failures and a summary."""
    from havilering.cli.output import MOST_IN_FULL
    from havilering.formats.reader import verify_file
    from havilering.results.kinds import Several

    with to.open([".csv"], sources=files) as output:
        held, any_read = [], False
        verdicts: Iterator[Verdict] = (
            each for file in files for each in verify_file(file, season=reading.suit, rules=reading.rules)
        )
        first = [] if to.json else list(islice(verdicts, MOST_IN_FULL + 1))
        output.is_brief = len(first) > MOST_IN_FULL
        verdicts = chain(first, verdicts)
        while some := list(islice(verdicts, min(_VERDICTS_AT_ONCE, 1 + output.summary.count // 8))):
            for verdict in some:
                if verdict.kind == "unreadable":
                    output.fail(2, verdict.problem)
                elif not verdict.valid:
                    output.fail(1, to.out and f"{verdict.source}: {verdict.problem}")
            if shown := [verdict for verdict in some if to.json or verdict.kind != "unreadable"]:
                output.print(Several(shown))
            held += some
            any_read = any_read or any(verdict.kind != "unreadable" for verdict in some)
            if any_read:  # until then, --out stays as it was
                output.keep(Several(held))
                held = []
            progress.info("%s checked", f"{output.summary.count:,}")


def _show_rules(file: str | None, reading: o.Reading, to: o.Destination) -> None:
    from havilering.results.rule_sheets import RuleSheet
    from havilering.views.files import RULES_WRITERS

    if file is not None and reading.rules is not None:
        raise UsageError(f"give the rules as {file} or with --rules, not both")
    rules = (reading.rules or havilering.Rules()) if file is None else havilering.load_rules(file)
    with to.open(sources=[file], writers=RULES_WRITERS) as output:
        output.add(RuleSheet(rules, reading.suit or "D"))


def show(
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help="Records, or - for standard input; or RULES.toml. Default: the rules."),
    ] = None,
    *,
    reading: o.Reading,
    to: o.Destination,
) -> None:
    """Draw games, deals and partitions, or say the rules in words. --out also takes .svg, .html, .pbn and .csv."""
    if file is None or file.lower().endswith(".toml"):
        return _show_rules(file, reading, to)
    from havilering.formats.reader import entries
    from havilering.views.files import PICTURE_WRITERS

    def drawn(record: "Playable | Analysis") -> "Result":
        if not isinstance(record, Analysis):
            return checked(record)
        if record.game or to.json or to.out:
            if not record.game:
                messages.warning("This holds only the ending; its line is %s.", " ".join(record.line))
            return record.game or record.deal
        return record

    with to.open([".csv", ".pbn"], sources=[file], writers=PICTURE_WRITERS) as output:
        output.add_answers(entries(file, reading, also=Analysis), drawn)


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
