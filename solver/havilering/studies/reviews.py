"""Going through a played game, card by card."""

import os
from collections.abc import Iterator

from havilering.base.notices import messages, progress, without_progress
from havilering.base.wording import wording
from havilering.bots.advice import adviser_for, seen_move
from havilering.bots.hints import parse_adviser
from havilering.bots.players import warn_of_other_rules
from havilering.errors import UsageError, require_choice
from havilering.results.goals import goal_named
from havilering.results.reviews import REVIEW_GOALS, Move, Review, ReviewGoal, SeenMove
from havilering.rules.game import Game
from havilering.rules.histories import checked_view, own_turns
from havilering.rules.position import Position
from havilering.rules.referee import as_game, checked
from havilering.rules.seats import seat_named
from havilering.rules.view import View
from havilering.runtime.limits import NO_LIMITS, Limits
from havilering.runtime.threads import fitted_workers, ordered_map
from havilering.search.analysis.analyser import SOLVER_MEGABYTES, TABLE_MEGABYTES
from havilering.search.analysis.verdicts import open_move


def before_each_card(game: Game) -> Iterator[tuple[Position, str]]:
    position = Position(game.deal)
    for card in game.line:
        yield position.copy(), card
        position.play(card)


def _reviewable_view(view: View, goal: ReviewGoal, seat: int | None) -> View:
    if goal != "seen":
        needs = f"the goal {goal} needs all four hands, and only seat {view.seat}'s is known"
        raise UsageError(f"{needs}; to judge that seat's cards, give {wording().name('goal')} seen")
    if seat not in (None, view.seat):
        raise UsageError(f"only seat {view.seat}'s hand is known, so the cards of seat {seat} cannot be judged")
    return checked_view(view)


def review(
    game: Game | Position | View,
    goal: ReviewGoal = "seen",
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    workers: int | None = None,
    seat: int | str | None = None,
    bot: str | os.PathLike[str] | None = None,
) -> Review:
    """What each card, or each of one seat's, gave up. The limits are for each position.
    `seat` is a number, a compass point or a player's name.

    `min`, `max` and `duel` judge with all hands open. `seen` judges from what the card's player could see, as `hint`
    does, and takes the same `bot`. It can also judge the cards of one seat's view.
    """
    require_choice("the goal", goal, REVIEW_GOALS)
    limits = Limits(seconds, nodes)
    if seat is not None:
        seat = seat_named(seat, game.players if isinstance(game, Game) else ())
    if goal == "seen" and limits != NO_LIMITS:
        messages.warning("A limit makes no difference to the goal seen, which samples a fixed number of deals.")
    wanted = parse_adviser(bot, cards=True)
    played = _reviewable_view(game, goal, seat) if isinstance(game, View) else checked(as_game(game, "reviewed"))
    if goal == "seen":
        warn_of_other_rules(filter(None, [wanted]), played.rules)
        adviser = adviser_for(played.rules, wanted, workers)
    elif bot is not None:
        messages.warning("A bot makes no difference with open hands.")

    def judge(step: tuple[Position | View, str]) -> Move | SeenMove:
        before, card = step
        if goal == "seen" or isinstance(before, View):
            return seen_move(adviser, before if isinstance(before, View) else before.view(), card)
        with without_progress():
            return open_move(before, card, goal_named(goal), limits)

    steps = own_turns(played) if isinstance(played, View) else before_each_card(played)
    not_theirs = played.stand_in_cards if isinstance(played, Game) else ()
    cards = [(before, card) for before, card in steps if seat in (None, before.turn) and card not in not_theirs]
    moves = []
    for move in ordered_map(judge, cards, fitted_workers(workers, TABLE_MEGABYTES + SOLVER_MEGABYTES), ahead=8):
        moves.append(move)
        progress.info("%s of %s cards", len(moves), len(cards))
    return Review(played, goal, tuple(moves))
