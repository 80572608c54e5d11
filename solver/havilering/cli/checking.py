"""verify, show and score."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from havilering.cli import options as o

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result

_VERDICTS_AT_ONCE = 512


def verify(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files, or - for standard input.")],
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Replay games and check partitions, with a verdict on each."""
    from itertools import islice

    from havilering.cli.output import Output
    from havilering.formats.reader import verify_file
    from havilering.formats.writer import TABLES
    from havilering.notices import progress
    from havilering.results.kinds import Several

    with Output(json, out, TABLES, sources=files) as output:
        house, held, any_read = o.given_rules(rules), [], False
        verdicts = (verdict for file in files for verdict in verify_file(file, season=season, rules=house))
        while some := list(islice(verdicts, min(_VERDICTS_AT_ONCE, 1 + output.summary.count // 8))):
            for verdict in some:
                if verdict.kind == "unreadable":
                    output.fail(2, verdict.problem)
                elif not verdict.valid:
                    output.fail(1, out and f"{verdict.source}: {verdict.problem}")
            if shown := [verdict for verdict in some if json or verdict.kind != "unreadable"]:
                output.print(Several(shown))
            held += some
            any_read = any_read or any(verdict.kind != "unreadable" for verdict in some)
            if any_read:  # until then, --out stays as it was
                output.keep(Several(held))
                held = []
            progress.info("%s checked", f"{output.summary.count:,}")


def show(
    file: o.File, season: o.Season = None, rules: o.RulesFile = None, json: o.Json = False, out: o.Out = None
) -> None:
    """Draw games, deals and partitions, or convert them. --out also takes .svg, .html, .pbn and .csv."""
    from havilering.cli.output import Output
    from havilering.formats.reader import shown_entries
    from havilering.formats.source import Defaults
    from havilering.notices import messages
    from havilering.results.analyses import Analysis
    from havilering.rules.referee import checked
    from havilering.views.files import PICTURE_WRITERS

    def drawn(record: "Playable | Analysis") -> "Result":
        if not isinstance(record, Analysis):
            return checked(record)
        if record.game or json or out:
            if not record.game:
                messages.warning("This holds only the ending; its line is %s.", " ".join(record.line))
            return record.game or record.deal
        return record

    with Output(json, out, PICTURE_WRITERS, sources=[file], writers=PICTURE_WRITERS) as output:
        output.add_answers(shown_entries(file, Defaults.parse(season, o.given_rules(rules))), drawn)


def score(
    cards: Annotated[list[str], Argument(metavar="CARD CARD CARD CARD", help="In playing order.")],
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Explain one trick: its categories, combination points and winner."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.rules import tricks
    from havilering.rules.cards import seasonal_suit
    from havilering.rules.house import DEALERS_JACK, JACK

    with Output(json, out, TABLES) as output:
        house, jack = o.rules_of(rules), "J" + seasonal_suit(o.season_of(season))
        output.add(trick := tricks.score(" ".join(cards), season=jack[1], rules=house))
        if json or out:
            o.warn_unused("to combination points", {"--season": season if house.trumps != "season" else None})
        elif jack in trick.cards:
            remark = f"In play, Jack Havel ({jack}) adds {house[JACK]}, or {house[DEALERS_JACK]} if the dealer wins it"
            output.conclude(lambda _: remark + "\n")
