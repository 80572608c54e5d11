"""The compiled bots' one way in. `decide` is given an information set, which has room for one hand only."""

from typing import NamedTuple

from havilering.compiled.cards import random_card
from havilering.jit.bits import has_several
from havilering.jit.decorators import kernel
from havilering.jit.hashing import mix, small_below
from havilering.jit.intrinsics import as_int64, lowest_bit, wrapping_add
from havilering.jit.layouts import Int8s, Int64s, Records
from havilering.play.determinise import prepare_sampler
from havilering.play.heuristic import heuristic_card
from havilering.play.ismcts import ismcts_card
from havilering.play.learning.master import master_card
from havilering.play.learning.policy import Brain, policy_card
from havilering.play.pimc import pimc_card
from havilering.play.tables import Tables
from havilering.play.workspace import Workspace
from havilering.play.world import InformationSet, World, copy_public, legal_in, play, turn_of
from havilering.runtime.metering import Meter

RANDOM, EASY, STANDARD, EXPERT, ISMCTS, NETWORK, MASTER = range(7)
_EASY_ERRS_ONE_IN = 3


class Decision(NamedTuple):
    kind: int
    iterations: int
    key: int  # with the seat and the number of cards played, this seeds the bot's chance
    brain: Brain


class Seats(NamedTuple):
    bots: Int64s  # by seat: its kind and iterations
    brains: tuple[Brain, Brain, Brain, Brain]


class Hands(NamedTuple):
    """Games to play, a row each."""

    worlds: Records[World]  # the real ones, at the start
    keys: Int64s
    given: Int64s  # how many cards of the line are played already
    lines: Int8s
    leaders: Int8s  # by trick


@kernel
def decide(tables: Tables, known: InformationSet, work: Workspace, meter: Meter, decision: Decision) -> int:
    legal = legal_in(known, known.hand)
    if not has_several(legal):
        return lowest_bit(legal)
    generator = work.scratch.generator
    generator[0] = mix(wrapping_add(decision.key, mix(4 * known.moves + turn_of(known))))
    kind = decision.kind
    if kind == RANDOM or (kind == EASY and small_below(generator, _EASY_ERRS_ONE_IN) == 0):
        return random_card(legal, generator)
    if kind == EASY or kind == STANDARD:
        return heuristic_card(tables.scoring, tables.expected, known, known.hand, work.scratch.reward)
    if kind == NETWORK:
        return policy_card(decision.brain, known, known.hand)
    prepare_sampler(known, work.sampler)
    if kind == MASTER:
        return master_card(decision.brain, known, work, legal, decision.iterations)
    if kind == EXPERT:
        return pimc_card(tables, known, work, legal, decision.iterations)
    return ismcts_card(tables.scoring, known, work, decision.iterations, meter)


@kernel
def play_out(tables: Tables, known: InformationSet, work: Workspace, meter: Meter, seats: Seats, hands: Hands) -> int:
    """Play each real world to the end, showing each bot only its own hand. Returns how many were finished."""
    for game in range(len(hands.keys)):
        world = hands.worlds[game]
        line = hands.lines[game]
        known.first_leader = world.leader
        for move in range(len(line)):
            seat = turn_of(world)
            hands.leaders[game, move // 4] = world.leader
            if move >= hands.given[game]:
                copy_public(world, known)
                known.hand = world.hands[seat]
                known.moves = move
                decision = Decision(seats.bots[seat, 0], seats.bots[seat, 1], hands.keys[game], seats.brains[seat])
                line[move] = decide(tables, known, work, meter, decision)
            if meter.halt:
                return game
            known.played[move] = line[move]
            play(tables.scoring, world, as_int64(line[move]))
    return len(hands.keys)
