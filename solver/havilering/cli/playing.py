"""deal, simulate, match and hint."""

import functools
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from havilering.cli import options as o
from havilering.errors import UsageError, require_choice
from havilering.notices import messages
from havilering.play.choices import BOT_NAMES, REWARDS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.match import FINISHES
from havilering.rules.partition import Partition
from havilering.rules.referee import as_game, deal_to_play
from havilering.rules.view import View

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result

DEFAULT_BOT = "ismcts:1000"
Number = Annotated[int | None, Option(help="The deal number, 1 to 4294967295. Default: a new one.")]
Today = Annotated[bool, Option("--today", help="Use today's deal number.")]
Bots = Annotated[str, Option(help=f"One bot, or four with commas: {BOT_NAMES}, file.py:function.")]


def _number(number: int | None, today: bool) -> int | None:
    from havilering.play.dealing import todays_number

    if today and number is not None:
        raise UsageError("give --number or --today, not both")
    return todays_number() if today else number


def deal(
    number: Number = None,
    hand: Annotated[int | None, Option(help="The first hand number. Default: 1, or the one after --after.")] = None,
    n: Annotated[int | None, Option("-n", help="How many hands. Default: 1; with --stats, 2000.")] = None,
    today: Today = False,
    style: o.Style = "random",
    pack: Annotated[int | None, Option(help="52, or 32 for the ranks 7 to A. Default: the rules' pack.")] = None,
    packets: Annotated[str | None, Option(help="Deal in these packets, such as 4-4-5.")] = None,
    shuffles: Annotated[int | None, Option(help="Human shuffles. Default: 0 for whist, 3 for manille.")] = None,
    collect: Annotated[str, Option(help="Collect the last hand's tricks by team or by player.")] = "team",
    after: Annotated[str | None, Option(metavar="FILE", help="Deal from the tricks of this game.")] = None,
    holds: Annotated[
        list[str] | None, Option(metavar='"0:AS KS"', help="Deal these cards to this seat. Repeatable.")
    ] = None,
    stats: Annotated[bool, Option("--stats", help="Measure cuts, shuffles, suit lengths and fairness.")] = False,
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Deal numbered hands, at random or as at a real table."""
    from havilering.cli.output import Output
    from havilering.formats.reader import read_one
    from havilering.formats.writer import DEALS, TABLES
    from havilering.play.sequence import deals
    from havilering.results.rows import Statistics

    with Output(json, out, TABLES if stats else DEALS, sources=[after]) as output:
        number = _number(number, today)
        if stats:
            from havilering.play.measures import dealing_stats

            o.warn_unused("with --stats", {"--hand": hand, "--after": after, "--holds": holds})
            house = o.rules_of(rules)
            tables = dealing_stats(
                2000 if n is None else n,
                number=1 if number is None else number,
                style=o.style_of(style),
                pack=pack,
                packets=packets,
                shuffles=shuffles,
                collect=collect,
                season=o.season_of(season),
                rules=house,
            )
            output.add(Statistics(tables, house))
            return
        game = None if after is None else as_game(read_one(after, season, o.given_rules(rules)), "followed")
        if game:
            o.warn_unused("with --after, whose game has its own", {"--pack": pack})
        dealt = deals(
            1 if n is None else n,
            number=number,
            hand=hand,
            style=o.style_of(style),
            pack=pack,
            packets=packets,
            shuffles=shuffles,
            collect=collect,
            after=game,
            holds=holds or (),
            season=o.season_of(season),
            rules=o.rules_of(rules),
        )
        output.add_all(dealt)


def _deals_to_play(records: Iterator[Game | Deal | Partition], n: int, store: Path | None) -> list[Game | Deal]:
    """A store records them all, so that a larger -n can extend it. Otherwise one more than n shows if any is left."""
    wanted = islice(records, None if store else max(n, 1) + 1)
    return [record if isinstance(record, Game) else deal_to_play(record) for record in wanted]


def simulate(
    n: o.Count = 1,
    seed: Annotated[int, Option(help="The deal number whose hands are played; it also seeds the bots.")] = 1,
    deal: Annotated[str | None, Option(metavar="FILE", help="Play this file's deals, in turn.")] = None,
    play_on: Annotated[bool, Option("--play-on", help="Go on from where an unfinished game stands.")] = False,
    bots: Bots = DEFAULT_BOT,
    reward: Annotated[str, Option(help="competitive, misere (least total) or max.")] = "competitive",
    style: o.Style = "random",
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    store: o.Store = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Have bots play games."""
    from havilering.cli.output import Output
    from havilering.formats.reader import read
    from havilering.formats.writer import TABLES
    from havilering.results.games import as_made
    from havilering.studies import batch

    with Output(json, out, TABLES, sources=[deal], store=store) as output:
        records = (
            [] if deal is None else _deals_to_play(read(deal, season=season, rules=o.given_rules(rules)), n, store)
        )
        games = batch.simulate(
            n,
            seed=seed,
            deals=records,
            play_on=play_on,
            style=o.style_of(style),
            bots=bots,
            reward=require_choice("the reward", reward, REWARDS),
            season=o.season_of(season),
            rules=o.rules_of(rules),
            workers=workers,
            store=store,
            scheduler=scheduler,
        )
        output.summary.players = [name.strip() for name in bots.split(",")]
        if bots == DEFAULT_BOT and n >= 100:
            messages.info("The bot is %s, which thinks long. For many games, try --bots network.", bots)
        output.add_all(as_made(games))


def match(
    n: Annotated[int, Option("-n", help="How many matches, on deal numbers counting up.")] = 1,
    target: Annotated[int | None, Option(help="The score that wins. Default: the rules', or 121.")] = None,
    finish: Annotated[
        str, Option(help="trick: end at once. hand: play it out, pass the target, replay a tie.")
    ] = "trick",
    number: Annotated[int | None, Option("--number", "--seed", help="The deal number. Default: a new one.")] = None,
    today: Today = False,
    bots: Bots = "standard",
    style: o.Style = "random",
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Have bots play matches."""
    from havilering.cli.output import Output
    from havilering.play import matches

    with Output(json, out) as output:
        played = matches.matches(
            n,
            number=_number(number, today),
            bots=bots,
            style=o.style_of(style),
            season=o.season_of(season),
            rules=o.rules_of(rules),
            target=target,
            finish=require_choice("the finish", finish, FINISHES),
        )
        output.add_all(played)


def hint(
    file: o.File,
    cards: Annotated[bool, Option("--cards", help="Also give each legal card's expected value.")] = False,
    bot: o.Adviser = None,
    seed: Annotated[int | None, Option(help="Sample other deals. A review samples those of the default.")] = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """A card to play, from one hand and the cards played; or for a position or an unfinished game."""
    from havilering.cli.output import Output
    from havilering.formats.reader import view_entries
    from havilering.formats.source import Defaults
    from havilering.play import hints
    from havilering.play.advice import warn_of_adviser

    wanted = hints.parse_adviser(bot, cards)
    warn_once = functools.cache(lambda house: warn_of_adviser(house, wanted))

    def answer(record: "Playable | View") -> "Result":
        view = hints.view_to_advise(record)
        warn_once(view.rules)
        return hints.hint_for(view, wanted, seed, cards)

    with Output(json, out, sources=[file]) as output:
        output.add_answers(view_entries(file, Defaults.parse(season, o.given_rules(rules))), answer)
