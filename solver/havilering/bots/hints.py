"""The adviser's card for a position, or for one seat's view of it."""

import os
from dataclasses import replace

from havilering.bots.advice import advise, adviser_for, samples_deals
from havilering.bots.levels import BuiltIn
from havilering.bots.players import parse_player, warn_of_other_rules
from havilering.bots.races import is_won
from havilering.bots.reasons import main_reason, reason_for
from havilering.errors import UsageError
from havilering.results.hints import Hint
from havilering.results.measures import Measure, measure_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.histories import checked_view
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.rules.referee import as_position
from havilering.rules.view import View
from havilering.runtime.threads import interruptible


def parse_adviser(bot: str | os.PathLike[str] | None, cards: bool = False) -> BuiltIn | None:
    if bot is None:
        return None
    if not isinstance(player := parse_player(bot), BuiltIn):
        raise UsageError(f"advice comes from a built-in or trained bot, and {player.name} is neither")
    if cards and not samples_deals(player):
        needed = "a bot that searches sampled deals: master, expert or FILE.npz:N"
        raise UsageError(f"the value of each card needs {needed}, not {player.name}")
    return player


def view_to_advise(position: Deal | Game | Partition | Position | View) -> View:
    view = checked_view(position) if isinstance(position, View) else as_position(position).view()
    if not view.hand and not view.unseen:
        raise UsageError("the game is over, so there is no card to play")
    if is_won(view):
        raise UsageError("the match is over, since a side has reached the target; so there is no card to play")
    if view.seat != view.turn:
        raise UsageError(f"it is seat {view.turn}'s turn, not seat {view.seat}'s")
    return view


def _chance(samples: list[float]) -> Measure:
    mean, low, high = measure_of(samples)
    return Measure(mean, max(0.0, low), min(1.0, high))


def hint_for(view: View, wanted: BuiltIn | None, seed: int | None, cards: bool) -> Hint:
    bot = adviser_for(view.rules, wanted)
    card, study = advise(bot, view, seed or 0)
    if not study:
        return Hint(view, card, bot.name)
    reasons = {each: reason_for(study, card, each) for each in study.outcomes}
    found = Hint(view, card, bot.name, why=main_reason(study, card, reasons))
    values = {each: measure_of(outcome.lead.tolist()) for each, outcome in study.outcomes.items()}
    chances = {each: _chance(prospect.chance.tolist()) for each, prospect in study.prospects.items()}
    return replace(found, cards=values, reasons=reasons, chances=chances) if cards else found


def hint(
    position: Deal | Game | Partition | Position | View,
    *,
    seed: int | None = None,
    cards: bool = False,
    bot: str | os.PathLike[str] | None = None,
) -> Hint:
    """A card for the seat whose turn it is, from only what that seat can see; with `cards`, the value of each, and why.

    The adviser is `master`, unless `bot` names another.
    """
    wanted = parse_adviser(bot, cards)
    view = view_to_advise(position)
    warn_of_other_rules(filter(None, [wanted]), view.rules)
    adviser = adviser_for(view.rules, wanted)
    return interruptible(lambda: hint_for(view, adviser, seed, cards))
