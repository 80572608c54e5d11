"""The master: every card is tried in the same inferred deals, by the two networks or, near the end, exactly."""

from havilering.bots.kernels.determinise import determinise
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import InformationSet, World
from havilering.bots.learning.endgame import exact_lead
from havilering.bots.learning.inference import next_world, start_chain
from havilering.bots.learning.policy import Brain, look_ahead, points_an_output, rate_options
from havilering.jit import each_bit, fill, has_bit, helper, inline, lowest_bit, popcount

MASTER_DEALS = 200
_TRICKS_AHEAD = 2
_EXACT_TRICKS = 4
_POLICY_SHARE = 1 / 3  # of a card's value; the policy has averaged over far more deals than a search can


@inline
def _lead_in(brain: Brain, world: World, card: int) -> float:
    if popcount(world.left) <= 4 * _EXACT_TRICKS:
        return float(exact_lead(brain.sight.scoring, world, card))
    return look_ahead(brain, world, card, _TRICKS_AHEAD)


@helper
def find_master_values(brain: Brain, known: InformationSet, work: Workspace, cards: int, deals: int) -> None:
    """Set `work.scratch.values` of these cards to their mean leads, over one chain of so many deals."""
    scratch = work.scratch
    values = scratch.values
    determinise(known, work.sampler, scratch.generator, scratch.world)
    start_chain(brain, known, work.chain, scratch.world, scratch.generator)
    fill(values, 52, 0.0)
    for _ in range(deals):
        next_world(brain, known, work.chain, scratch.world, scratch.generator)
        for card in each_bit(cards):
            values[card] += _lead_in(brain, scratch.world, card) / deals

    # The policy rates only the differences between cards, so it takes its level from the search.
    options = brain.thinking.options
    rate_options(brain, known, known.hand, options)
    level = 0.0
    for index in range(options.count):
        if has_bit(cards, options.cards[index]):
            level += (values[options.cards[index]] - points_an_output(brain) * options.ratings[index]) / popcount(cards)
    for index in range(options.count):
        by_policy = level + points_an_output(brain) * options.ratings[index]
        values[options.cards[index]] += _POLICY_SHARE * (by_policy - values[options.cards[index]])


@inline
def master_card(brain: Brain, known: InformationSet, work: Workspace, legal: int, deals: int) -> int:
    find_master_values(brain, known, work, legal, deals)
    best = lowest_bit(legal)
    for card in each_bit(legal):
        if work.scratch.values[card] > work.scratch.values[best]:
            best = card
    return best
