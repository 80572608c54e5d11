"""The master: every card is tried in the same inferred deals, by the two networks or, near the end, exactly."""

from havilering.bots.kernels.determinise import determinise
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import InformationSet, World
from havilering.bots.learning.endgame import exact_lead, is_near_the_end
from havilering.bots.learning.inference import next_world, start_chain
from havilering.bots.learning.policy import Brain, look_ahead, points_an_output, rate_options
from havilering.jit import each_bit, fill, helper, inline, lowest_bit

MASTER_DEALS = 200
_TRICKS_AHEAD = 2
_POLICY_SHARE = 1 / 3  # of a card's value; the policy has averaged over far more deals than a search can


@inline
def lead_in(brain: Brain, world: World, card: int) -> float:
    if is_near_the_end(world):
        return float(exact_lead(brain.sight.scoring, world, card))
    return look_ahead(brain, world, card, _TRICKS_AHEAD)


@inline
def start_sampling(brain: Brain, known: InformationSet, work: Workspace) -> None:
    scratch = work.scratch
    determinise(known, work.sampler, scratch.generator, scratch.world)
    start_chain(brain, known, work.chain, scratch.world, scratch.generator)


@helper
def master_card(brain: Brain, known: InformationSet, work: Workspace, legal: int, deals: int) -> int:
    scratch = work.scratch
    values = scratch.values
    start_sampling(brain, known, work)
    fill(values, 52, 0.0)
    for _ in range(deals):
        next_world(brain, known, work.chain, scratch.world, scratch.generator)
        for card in each_bit(legal):
            values[card] += lead_in(brain, scratch.world, card) / deals

    if not is_near_the_end(known):  # where the leads are exact, the policy could only spoil them
        options = brain.thinking.options
        rate_options(brain, known, known.hand, options)
        for index in range(options.count):
            card = options.cards[index]
            values[card] += _POLICY_SHARE * (points_an_output(brain) * options.ratings[index] - values[card])
    best = lowest_bit(legal)
    for card in each_bit(legal):
        if values[card] > values[best]:
            best = card
    return best
