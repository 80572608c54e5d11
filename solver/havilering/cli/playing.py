"""deal, simulate, match and hint."""

import functools
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Option

import havilering
from havilering.base.iterators import as_made
from havilering.bots.names import BOT_NAMES, DEFAULT_BOT, REWARDS, default_bot
from havilering.cli import options as o
from havilering.cli.groups import Group
from havilering.errors import UsageError, require_choice
from havilering.rules.house_files import as_rules
from havilering.rules.referee import as_game
from havilering.rules.standing import FINISHES
from havilering.rules.view import View

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result

Number = Annotated[
    int | None, Option("--number", "--seed", help="The deal number, 1 to 4294967295. Default: a new one.")
]
_BOTS = f"One bot, or four with commas: {BOT_NAMES}, file.py:function."


def _number(
    number: Number = None, today: Annotated[bool, Option("--today", help="Use today's deal number.")] = False
) -> int | None:
    if today and number is not None:
        raise UsageError("give --number or --today, not both")
    return havilering.todays_number() if today else number


class _Dealing(TypedDict):
    style: str
    pack: int | None
    packets: str | None
    shuffles: int | None
    collect: str


def _dealing(
    style: o.Style = "random",
    pack: Annotated[int | None, Option(help="52, or 32 for the ranks 7 to A. Default: the rules' pack.")] = None,
    packets: Annotated[str | None, o.for_experts(help="Deal in these packets, such as 4-4-5.")] = None,
    shuffles: Annotated[int | None, o.for_experts(help="Human shuffles. Default: 0 for whist, 3 for manille.")] = None,
    collect: Annotated[str, o.for_experts(help="Collect the last hand's tricks by team or by player.")] = "team",
) -> _Dealing:
    return {"style": o.style_of(style), "pack": pack, "packets": packets, "shuffles": shuffles, "collect": collect}


NumberOrToday = Annotated[int | None, Group(_number)]


def deal(
    *,
    number: NumberOrToday,
    hand: Annotated[int | None, Option(help="The first hand number. Default: 1, or the one after --after.")] = None,
    n: Annotated[int | None, Option("-n", help="How many hands. Default: 1; with --stats, 2000.")] = None,
    dealing: Annotated[_Dealing, Group(_dealing)],
    after: Annotated[str | None, o.for_experts(metavar="FILE", help="Deal from the tricks of this game.")] = None,
    holds: o.Holds = None,
    want: o.HandWants = None,
    stats: Annotated[bool, Option("--stats", help="Measure cuts, shuffles, suit lengths and fairness.")] = False,
    reading: o.Reading,
    to: o.Destination,
) -> None:
    """Deal numbered hands, at random or as at a real table."""
    from havilering.formats.reader import read_one
    from havilering.results.rows import Statistics
    from havilering.views.files import PICTURE_WRITERS

    season, rules = reading.suit or "D", as_rules(reading.rules)
    if stats:
        with to.open([".csv"]) as output:
            o.warn_unused("with --stats", {"--hand": hand, "--after": after, "--holds": holds, "--want": want})
            n, number = 2000 if n is None else n, 1 if number is None else number
            output.add(
                Statistics(havilering.dealing_stats(n, number=number, season=season, rules=rules, **dealing), rules)
            )
        return
    with to.open([".pbn"], sources=[after], writers=PICTURE_WRITERS) as output:
        game = None if after is None else as_game(read_one(after, reading), "followed")
        if game:
            o.warn_unused("with --after, whose game has its own", {"--pack": dealing["pack"]})
        deals = functools.partial(havilering.deals, season=season, rules=rules, want=want or (), **dealing)
        output.add_all(as_made(deals(1 if n is None else n, number=number, hand=hand, after=game, holds=holds or ())))


def simulate(
    *,
    n: Annotated[int | None, Option("-n", help="How many games. Default: one, or one of each deal.")] = None,
    seed: o.DealNumber = 1,
    deal: Annotated[str | None, Option(metavar="FILE", help="Play this file's deals, in turn.")] = None,
    play_on: Annotated[
        bool | None, Option(help="Go on from where an unfinished game stands, as is the default.")
    ] = None,
    bots: Annotated[str | None, Option(help=f"{_BOTS} Default: network; for another reward, ismcts:1000.")] = None,
    reward: Annotated[str, Option(help="competitive, misere (least total) or max.")] = "competitive",
    style: o.Style = "random",
    holds: o.Holds = None,
    want: o.HandWants = None,
    reading: o.Reading,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Have bots play games."""
    from havilering.views.files import PICTURE_WRITERS

    with to.open([".csv"], sources=[deal], store=running["store"], writers=PICTURE_WRITERS) as output:
        records: Any = () if deal is None else havilering.read(deal, season=reading.suit, rules=reading.rules)
        games = havilering.simulate(
            n,
            seed=seed,
            deals=records,
            play_on=play_on,
            holds=holds or (),
            want=want or (),
            style=o.style_of(style),
            bots=bots,
            reward=require_choice("the reward", reward, REWARDS),
            season=reading.suit or "D",
            rules=reading.rules,
            **running,
        )
        output.summary.players = [name.strip() for name in (bots or default_bot(reward)).split(",")]
        output.add_games(as_made(games))


def match(
    *,
    n: Annotated[int, Option("-n", help="How many matches, on deal numbers counting up.")] = 1,
    target: Annotated[int | None, Option(help="The score that wins. Default: the rules', or 121.")] = None,
    finish: Annotated[str, o.for_experts(help="trick: end at once. hand: play it out, and pass the target.")] = "trick",
    number: NumberOrToday,
    bots: Annotated[str, Option(help=_BOTS)] = DEFAULT_BOT,
    style: o.Style = "random",
    setting: o.Setting,
    to: o.Destination,
) -> None:
    """Have bots play matches."""
    with to.open() as output:
        way, end = o.style_of(style), require_choice("the finish", finish, FINISHES)
        output.add_all(havilering.matches(n, number=number, bots=bots, style=way, target=target, finish=end, **setting))


def hint(
    file: o.File,
    *,
    cards: Annotated[bool, Option("--cards", help="Also give each legal card's worth, and the reasons.")] = False,
    bot: o.Adviser = None,
    seed: Annotated[int | None, o.for_experts(help="Sample other deals. A review samples the default's.")] = None,
    reading: o.Reading,
    to: o.Destination,
) -> None:
    """A card to play, from one hand and the cards played; or for a position or an unfinished game."""
    from havilering.bots import hints
    from havilering.bots.players import warn_of_other_rules
    from havilering.formats.reader import entries

    wanted = hints.parse_adviser(bot, cards)
    warn_once = functools.cache(lambda house: warn_of_other_rules(filter(None, [wanted]), house))

    def answer(record: "Playable | View") -> "Result":
        view = hints.view_to_advise(record)
        warn_once(view.rules)
        return hints.hint_for(view, wanted, seed, cards)

    with to.open(sources=[file]) as output:
        output.add_answers(entries(file, reading, also=View), answer)
