"""The `havilering` command."""

import gc
import io
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer
import typer.core

from havilering.base.notices import messages
from havilering.base.release import VERSION
from havilering.base.wording import worded_by
from havilering.cli import analysis, catalogue, checking, comparing, finding, playing, puzzles, studies
from havilering.cli.flags import Flags
from havilering.cli.groups import with_groups_spelt_out
from havilering.cli.signals import Signals
from havilering.cli.stderr import listen, notices, say
from havilering.errors import HavileringError

_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Find": (finding.solve, finding.partitions, finding.rebuild),
    "Check and look": (checking.verify, checking.show, checking.score),
    "The catalogue": (catalogue.tricks, catalogue.stats, catalogue.sql),
    "Analyse": (analysis.analyse, analysis.review, analysis.survey, analysis.count, analysis.extremes),
    "Deal and play": (playing.deal, playing.simulate, playing.match, playing.hint),
    "Set puzzles": (puzzles.puzzles,),
    "Compare bots and rules": (comparing.compare, comparing.balance, comparing.tune, comparing.train),
    "Report and browse": (studies.report, studies.web),
    "Prepare": (studies.compile,),
}


class _Command(typer.core.TyperCommand):
    """Warns of an option that is given twice, where the parser would just keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or (getattr(option, "is_flag", False) and not option.secondary_opts)):
                messages.warning("%s is given %s times; only the last counts.", option.opts[0], times)
        return super().parse_args(ctx, args)


app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(cls=_Command, rich_help_panel=_panel)(with_groups_spelt_out(_command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print("havilering", VERSION)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A solver and laboratory for Andy Bond's trick-taking game Havilering.

    \b
    Start here:
      havilering show           read the rules
      havilering solve          find a game in which no trick makes a combination
      havilering web            play in a browser, or try a puzzle
      havilering hint FILE      ask which card to play, and why
      havilering balance FILE   see what a change of the rules does
    """


def _run(signals: Signals) -> int:
    command = typer.main.get_command(app)
    try:
        # Not app(), which exits with 1 on a closed pipe and prints "Aborted" on Ctrl-C.
        with worded_by(Flags()), command.make_context("havilering", sys.argv[1:]) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    except HavileringError as error:
        from havilering.cli.output import report

        report(error)
        return error.exit_code
    except KeyboardInterrupt:
        say("Interrupted.")
        return signals.exit_code
    except BrokenPipeError:
        return 0
    except MemoryError:
        say("error: out of memory")
        return 2
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's usage errors have no public base class
            raise
        if message := error.format_message():
            say(f"error: {message}\nTry --help.")
        return 2
    return 0


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use no linear algebra, and its threads slow the start
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    listen()
    code = _run(Signals())
    notices.clear()
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if code > 128 and threading.active_count() > 1:  # a thread may be deep in LLVM, which a tidy exit would crash
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(code)
    gc.freeze()  # or the interpreter would spend a tenth of a second collecting on its way out
    sys.exit(code)
