"""The expert: perfect-information Monte Carlo, with the heuristic policy for its playouts.

Every card is tried in the same sampled worlds, so that luck cancels when they are compared.
"""

from havilering.bots.kernels.determinise import determinise
from havilering.bots.kernels.heuristic import heuristic_card
from havilering.bots.kernels.rule_tables import Tables
from havilering.bots.kernels.workspace import Scratch, Workspace
from havilering.bots.kernels.world import InformationSet, copy_world, payoff, play, turn_of
from havilering.jit import bit, each_bit, helper, inline, lowest_bit

EXPERT_WORLDS = 400
_WORLDS_A_ROUND = 100  # after each round, cards that are far behind are dropped
_FAR_BEHIND = 400  # points, summed over the worlds so far


@inline
def playout_payoff(tables: Tables, scratch: Scratch, card: int) -> int:
    """What playing `card` in the scratch world gains, if all seats then follow the heuristic policy."""
    world = scratch.playout
    copy_world(scratch.world, world)
    play(tables.scoring, world, card)
    while world.left:
        hand = world.hands[turn_of(world)]
        play(tables.scoring, world, heuristic_card(tables.scoring, tables.expected, world, hand, scratch.reward))
    return payoff(world, turn_of(scratch.world), scratch.reward)


@helper
def pimc_card(tables: Tables, known: InformationSet, work: Workspace, legal: int, worlds: int) -> int:
    scratch = work.scratch
    totals = scratch.totals
    for card in each_bit(legal):
        totals[card] = 0
    best = lowest_bit(legal)
    for done in range(0, worlds, _WORLDS_A_ROUND):
        for _ in range(min(_WORLDS_A_ROUND, worlds - done)):
            determinise(known, work.sampler, scratch.generator, scratch.world)
            for card in each_bit(legal):
                totals[card] += playout_payoff(tables, scratch, card)
        for card in each_bit(legal):
            if totals[card] > totals[best]:
                best = card
        for card in each_bit(legal):
            if totals[best] - totals[card] > _FAR_BEHIND * tables.expected.point_size:
                legal ^= bit(card)
    return best
