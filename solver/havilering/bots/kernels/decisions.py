"""The compiled bots' turns. A bot chooses from an information set, which has room for one hand only.

Each family of bots has a kernel of its own, so that only the bots that play are compiled. A kernel plays each game on
for as long as the turn is with one of its seats.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from havilering.bots.kernels.determinise import prepare_sampler
from havilering.bots.kernels.heuristic import heuristic_card
from havilering.bots.kernels.ismcts import ismcts_card
from havilering.bots.kernels.pimc import pimc_card
from havilering.bots.kernels.rule_tables import Tables
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import InformationSet, World, copy_public, legal_in, play, turn_of
from havilering.bots.learning.master import master_card
from havilering.bots.learning.policy import Brain, policy_card
from havilering.compiled.cards import random_card
from havilering.jit import (
    Bools,
    Int8s,
    Int64s,
    Layout,
    Records,
    has_several,
    inline,
    kernel,
    lowest_bit,
    mix,
    small_below,
    wrapping_add,
)
from havilering.runtime.metering import Meter

RANDOM, STANDARD, EXPERT, ISMCTS, NETWORK, MASTER = range(6)
ELSEWHERE = -1  # the kind of a seat that another kernel plays
_ERRS_ONE_IN = 3


class GameInPlay(Layout):
    world: World  # the real one
    known: InformationSet  # it keeps the history, and is filled for the seat to play
    key: int  # with the seat and the number of cards played, this seeds a bot's chance
    end: int  # play stops once so many cards are played
    leaders: Annotated[Int8s, 13]  # by trick


class Team(NamedTuple):
    """The seats that one call of a kernel plays, and what they think with."""

    kinds: Int64s  # by seat
    iterations: Int64s
    errs: Bools  # whether it plays some cards at random
    tables: Tables
    brain: Brain
    work: Workspace
    meter: Meter


Games = Records[GameInPlay]
Choice = Callable[[Team, InformationSet, int], int]  # from the legal cards


@inline
def _take_turns(choice: Choice, team: Team, games: Games) -> None:
    generator = team.work.scratch.generator
    for index in range(len(games)):
        game = games[index]
        world, known = game.world, game.known
        while known.moves < game.end and team.kinds[turn_of(world)] != ELSEWHERE:
            copy_public(world, known)
            known.hand = world.hands[turn_of(world)]
            legal = legal_in(known, known.hand)
            card = lowest_bit(legal)
            if has_several(legal):
                generator[0] = mix(wrapping_add(game.key, mix(4 * known.moves + turn_of(known))))
                errs = team.errs[turn_of(known)] and small_below(generator, _ERRS_ONE_IN) == 0
                card = random_card(legal, generator) if errs else choice(team, known, legal)
            if team.meter.halt:
                return
            game.leaders[known.moves // 4] = world.leader
            known.played[known.moves] = card
            known.moves += 1
            play(team.tables.scoring, world, card)


@inline
def _at_sight(team: Team, known: InformationSet, legal: int) -> int:
    scratch = team.work.scratch
    if team.kinds[turn_of(known)] == RANDOM:
        return random_card(legal, scratch.generator)
    return heuristic_card(team.tables.scoring, team.tables.expected, known, known.hand, scratch.reward)


@inline
def _by_expert(team: Team, known: InformationSet, legal: int) -> int:
    prepare_sampler(known, team.work.sampler)
    return pimc_card(team.tables, known, team.work, legal, team.iterations[turn_of(known)])


@inline
def _by_ismcts(team: Team, known: InformationSet, legal: int) -> int:
    prepare_sampler(known, team.work.sampler)
    return ismcts_card(team.tables.scoring, known, team.work, team.iterations[turn_of(known)], team.meter)


@inline
def _by_network(team: Team, known: InformationSet, legal: int) -> int:
    return policy_card(team.brain, known, known.hand)


@inline
def _by_master(team: Team, known: InformationSet, legal: int) -> int:
    prepare_sampler(known, team.work.sampler)
    return master_card(team.brain, known, team.work, legal, team.iterations[turn_of(known)])


@kernel("the bots random, easy and standard")
def _play_at_sight(team: Team, games: Games) -> None:
    _take_turns(_at_sight, team, games)


@kernel("the bot expert")
def _play_expert(team: Team, games: Games) -> None:
    _take_turns(_by_expert, team, games)


@kernel("the bot ismcts")
def _play_ismcts(team: Team, games: Games) -> None:
    _take_turns(_by_ismcts, team, games)


@kernel("the bot network")
def _play_network(team: Team, games: Games) -> None:
    _take_turns(_by_network, team, games)


@kernel("the bot master")
def _play_master(team: Team, games: Games) -> None:
    _take_turns(_by_master, team, games)


KERNELS = {
    RANDOM: _play_at_sight,
    STANDARD: _play_at_sight,
    EXPERT: _play_expert,
    ISMCTS: _play_ismcts,
    NETWORK: _play_network,
    MASTER: _play_master,
}
