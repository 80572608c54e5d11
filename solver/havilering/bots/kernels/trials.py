"""An adviser's trials: each card is played in the same sampled deals, and what came of it is written down."""

from collections.abc import Callable
from typing import Annotated

from havilering.bots.kernels.heuristic import heuristic_card
from havilering.bots.kernels.pimc import playout_payoff
from havilering.bots.kernels.sampled_deals import Adviser, masters_deal, try_in_each_deal, uniform_deal
from havilering.bots.kernels.world import COMPETITIVE, World, copy_world, play, turn_of
from havilering.bots.learning.endgame import best_open_card, exact_lead, is_near_the_end
from havilering.bots.learning.master import lead_in
from havilering.bots.learning.policy import policy_card
from havilering.jit import Int8s, Layout, Records, inline, kernel


class Trial(Layout):
    """One card in one deal."""

    lead: float  # that its side gains from here to the end
    trick: Annotated[Int8s, 4]  # by place: the card, and the replies to it. The earlier places are not filled.


Reply = Callable[[Adviser, World], int]


@inline
def _finish_trick(reply: Reply, adviser: Adviser, card: int, trial: Trial) -> None:
    """With the same replies as the trial's lead rests on."""
    scoring, scratch = adviser.tables.scoring, adviser.work.scratch
    world = scratch.playout
    copy_world(scratch.world, world)
    trial.trick[world.place] = card
    play(scoring, world, card)
    while world.place:
        answer = best_open_card(scoring, world) if is_near_the_end(adviser.known) else reply(adviser, world)
        trial.trick[world.place] = answer
        play(scoring, world, answer)


@inline
def by_policy(adviser: Adviser, world: World) -> int:
    return policy_card(adviser.brain, world, world.hands[turn_of(world)])


@inline
def by_heuristic(adviser: Adviser, world: World) -> int:
    tables = adviser.tables
    return heuristic_card(tables.scoring, tables.expected, world, world.hands[turn_of(world)], COMPETITIVE)


@inline
def _masters_trial(adviser: Adviser, _: None, card: int, trial: Trial) -> None:
    trial.lead = lead_in(adviser.brain, adviser.work.scratch.world, card)
    _finish_trick(by_policy, adviser, card, trial)


@inline
def _experts_trial(adviser: Adviser, _: None, card: int, trial: Trial) -> None:
    tables, scratch = adviser.tables, adviser.work.scratch
    if is_near_the_end(adviser.known):
        trial.lead = exact_lead(tables.scoring, scratch.world, card)
    else:
        trial.lead = playout_payoff(tables, scratch, card)
    _finish_trick(by_heuristic, adviser, card, trial)


@kernel("the master's advice")
def master_trials(adviser: Adviser, cards: int, trials: Records[Trial]) -> None:
    try_in_each_deal(masters_deal, _masters_trial, adviser, None, cards, trials)


@kernel("the expert's advice")
def expert_trials(adviser: Adviser, cards: int, trials: Records[Trial]) -> None:
    try_in_each_deal(uniform_deal, _experts_trial, adviser, None, cards, trials)
