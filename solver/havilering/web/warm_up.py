"""Compiling the pages' searches in the background, so that a first question does not wait for all of it."""

import threading

from havilering.notices import without_progress


def _use_each_search() -> None:
    """In the order in which a newcomer is likely to need them."""
    from havilering.play.hints import hint
    from havilering.results.goals import GOALS
    from havilering.rules.position import Position
    from havilering.search.analysis.analyser import analyse
    from havilering.search.puzzles.free import free_puzzle
    from havilering.solving import solve
    from havilering.studies.batch import simulate

    (game,) = solve(workers=1)
    next(simulate(bots="standard", workers=1))
    free_puzzle(1)
    ending = Position(game.deal, game.line[:36])
    for goal in GOALS.values():
        analyse(ending, goal.name, table_megabytes=1)
    hint(ending)


def _warm_up() -> None:
    with without_progress():
        _use_each_search()


def start_warm_up() -> threading.Thread:
    thread = threading.Thread(target=_warm_up, daemon=True)
    thread.start()
    return thread
