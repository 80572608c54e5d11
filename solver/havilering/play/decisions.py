"""The compiled bots' one way in. `decide` is given an information set, which has room for one hand only."""

from typing import NamedTuple

from havilering.compiled.cards import random_card
from havilering.jit.bits import has_several
from havilering.jit.decorators import kernel
from havilering.jit.hashing import mix, small_below
from havilering.jit.intrinsics import lowest_bit, wrapping_add
from havilering.jit.layouts import Int64s
from havilering.play.determinise import prepare_sampler
from havilering.play.heuristic import heuristic_card
from havilering.play.ismcts import ismcts_card
from havilering.play.pimc import pimc_card
from havilering.play.workspace import Tables, Workspace
from havilering.play.world import InformationSet, World, copy_public, legal_in, play, turn_of
from havilering.runtime.metering import Meter

RANDOM, EASY, STANDARD, EXPERT, ISMCTS = range(5)
_EASY_ERRS_ONE_IN = 3


class Decision(NamedTuple):
    kind: int
    iterations: int
    key: int  # with the seat and `moves`, this seeds the bot's chance
    moves: int  # how many cards have been played


class Seating(NamedTuple):
    """A game to play: the real world, each seat's kind and iterations, and room for the cards played."""

    world: World
    bots: Int64s
    key: int
    line: Int64s


@kernel
def decide(tables: Tables, known: InformationSet, work: Workspace, meter: Meter, decision: Decision) -> int:
    legal = legal_in(known, known.hand)
    if not has_several(legal):
        return lowest_bit(legal)
    generator = work.scratch.generator
    generator[0] = mix(wrapping_add(decision.key, mix(4 * decision.moves + turn_of(known))))
    kind = decision.kind
    if kind == RANDOM or (kind == EASY and small_below(generator, _EASY_ERRS_ONE_IN) == 0):
        return random_card(legal, generator)
    if kind == EASY or kind == STANDARD:
        return heuristic_card(tables.scoring, tables.expected, known, known.hand, work.scratch.reward)
    prepare_sampler(known, work.sampler)
    if kind == EXPERT:
        return pimc_card(tables, known, work, legal)
    return ismcts_card(tables.scoring, known, work, decision.iterations, meter)


@kernel
def play_out(tables: Tables, known: InformationSet, work: Workspace, meter: Meter, seating: Seating) -> None:
    """Play the real world to the end, showing each bot only its own hand."""
    world, bots, key, line = seating
    for moves in range(len(line)):
        seat = turn_of(world)
        copy_public(world, known)
        known.hand = world.hands[seat]
        line[moves] = decide(tables, known, work, meter, Decision(bots[seat, 0], bots[seat, 1], key, moves))
        play(tables.scoring, world, line[moves])
