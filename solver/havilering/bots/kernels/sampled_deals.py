"""The one loop that tries some cards in an adviser's sampled deals.

Trials and playouts that start from the same random state must be in the same deals, so both go through it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from havilering.bots.kernels.determinise import determinise, prepare_sampler
from havilering.bots.kernels.rule_tables import Tables
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import InformationSet
from havilering.bots.learning.inference import next_world
from havilering.bots.learning.master import start_sampling
from havilering.bots.learning.policy import Brain
from havilering.jit import Records, each_bit, inline, popcount


class Adviser(NamedTuple):
    tables: Tables
    brain: Brain
    known: InformationSet
    work: Workspace


@inline
def masters_deal(adviser: Adviser, is_first: bool) -> None:
    _, brain, known, work = adviser
    if is_first:
        start_sampling(brain, known, work)
    next_world(brain, known, work.chain, work.scratch.world, work.scratch.generator)


@inline
def uniform_deal(adviser: Adviser, is_first: bool) -> None:
    work = adviser.work
    determinise(adviser.known, work.sampler, work.scratch.generator, work.scratch.world)


@inline
def try_in_each_deal(
    deal: Callable[[Adviser, bool], None],
    try_card: Callable[[Adviser, Any, int, Any], None],
    adviser: Adviser,
    setting: Any,
    cards: int,
    outcomes: Records[Any],
) -> None:
    """Fill the outcomes deal by deal, and within a deal in the order of the cards. `try_card` is given `setting`."""
    prepare_sampler(adviser.known, adviser.work.sampler)
    for index in range(0, len(outcomes), popcount(cards)):
        deal(adviser, index == 0)
        for card in each_bit(cards):
            try_card(adviser, setting, card, outcomes[index])
            index += 1
