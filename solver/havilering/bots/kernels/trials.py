"""An adviser's trials: each card is played in the same sampled deals, and what came of it is written down."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from havilering.bots.kernels.determinise import determinise, prepare_sampler
from havilering.bots.kernels.heuristic import heuristic_card
from havilering.bots.kernels.pimc import playout_payoff
from havilering.bots.kernels.rule_tables import Tables
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import COMPETITIVE, InformationSet, World, copy_world, play, turn_of
from havilering.bots.learning.endgame import best_open_card, exact_lead, is_near_the_end
from havilering.bots.learning.inference import next_world
from havilering.bots.learning.master import lead_in, start_sampling
from havilering.bots.learning.policy import Brain, policy_card
from havilering.jit import Int8s, Layout, Records, each_bit, inline, kernel, popcount


class Trial(Layout):
    """One card in one deal."""

    lead: float  # that its side gains from here to the end
    trick: Annotated[Int8s, 4]  # by place: the card, and the replies to it. The earlier places are not filled.


class Adviser(NamedTuple):
    tables: Tables
    brain: Brain
    known: InformationSet
    work: Workspace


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


@kernel("the master's advice")
def master_trials(adviser: Adviser, cards: int, trials: Records[Trial]) -> None:
    """Fill the trials, deal by deal, and within a deal in the order of the cards."""
    _, brain, known, work = adviser
    prepare_sampler(known, work.sampler)
    start_sampling(brain, known, work)
    for index in range(0, len(trials), popcount(cards)):
        next_world(brain, known, work.chain, work.scratch.world, work.scratch.generator)
        for card in each_bit(cards):
            trials[index].lead = lead_in(brain, work.scratch.world, card)
            _finish_trick(by_policy, adviser, card, trials[index])
            index += 1


@kernel("the expert's advice")
def expert_trials(adviser: Adviser, cards: int, trials: Records[Trial]) -> None:
    tables, _, known, work = adviser
    prepare_sampler(known, work.sampler)
    for index in range(0, len(trials), popcount(cards)):
        determinise(known, work.sampler, work.scratch.generator, work.scratch.world)
        for card in each_bit(cards):
            if is_near_the_end(known):
                trials[index].lead = exact_lead(tables.scoring, work.scratch.world, card)
            else:
                trials[index].lead = playout_payoff(tables, work.scratch, card)
            _finish_trick(by_heuristic, adviser, card, trials[index])
            index += 1
