"""The compiled bots. `decide` is given a sight, which has room for one hand only."""

from typing import NamedTuple

import numpy as np

from havilering.play.habits import by_habit
from havilering.play.ismcts import NODE, by_tree_search, root_logs
from havilering.play.world import (
    BINOMIALS,
    SAMPLER,
    WORLD,
    copy_public,
    imagine,
    legal_in,
    payoff,
    play,
    prepare_sampler,
    random_card,
    turn_of,
)
from havilering.runtime.bits import lowest_bit, mix, small_below, wrapping_add
from havilering.runtime.jit import Array, Record, helper, kernel, layout, new_record, new_records

RANDOM, EASY, STANDARD, EXPERT, ISMCTS = range(5)
EXPERT_WORLDS = 400
_LOOSE_ONE_IN = 3
_NOTES = layout(reward=np.int64, exploration=np.float64, totals=(np.int64, 52), generator=(np.int64, 1))


class Mind(NamedTuple):
    """A bot's working memory. Nothing in it carries over from one decision to the next."""

    notes: Record
    sampler: Record
    world: Record
    trial: Record
    tree: Array
    logs: Array


def new_mind(iterations: int, reward: int, exploration: float) -> Mind:
    notes, sampler = new_record(_NOTES), new_record(SAMPLER)
    notes.reward, notes.exploration, sampler.binomial[:] = reward, exploration, BINOMIALS
    return Mind(
        notes, sampler, new_record(WORLD), new_record(WORLD), new_records(iterations + 1, NODE), root_logs(iterations)
    )


@helper
def _by_playouts(scoring: Record, promise: Record, sight: Record, mind: Mind, legal: int) -> int:
    """Every card meets the same worlds. Each quarter of the way, those far behind the best are dropped."""
    notes, world, trial = mind.notes, mind.world, mind.trial
    for card in range(52):
        notes.totals[card] = 0
    best = lowest_bit(legal)
    for worlds in range(1, EXPERT_WORLDS + 1):
        imagine(sight, mind.sampler, notes.generator, world)
        options = legal
        while options:
            card, options = lowest_bit(options), options & options - 1
            copy_public(world, trial)
            for seat in range(4):
                trial.hands[seat], trial.scores[seat & 1] = world.hands[seat], 0
            play(scoring, trial, card)
            while trial.left:
                play(scoring, trial, by_habit(scoring, promise, trial, trial.hands[turn_of(trial)], notes.reward))
            notes.totals[card] += payoff(trial, turn_of(sight), notes.reward)
        if worlds % (EXPERT_WORLDS // 4) == 0:
            for card in range(52):
                best = card if legal >> card & 1 and notes.totals[card] > notes.totals[best] else best
            for card in range(52):
                legal &= ~((notes.totals[best] - notes.totals[card] > EXPERT_WORLDS) << card)
    return best


@kernel
def decide(
    scoring: Record,
    promise: Record,
    sight: Record,
    mind: Mind,
    meter: Array,
    kind: int,
    iterations: int,
    key: int,
    moves: int,
) -> int:
    legal, notes = legal_in(sight, sight.hand), mind.notes
    if not legal & legal - 1:
        return lowest_bit(legal)
    generator = notes.generator
    generator[0] = mix(wrapping_add(key, mix(4 * moves + turn_of(sight))))
    if kind == RANDOM or (kind == EASY and not small_below(generator, _LOOSE_ONE_IN)):
        return random_card(legal, generator)
    if kind in (EASY, STANDARD):
        return by_habit(scoring, promise, sight, sight.hand, notes.reward)
    prepare_sampler(sight, mind.sampler)
    if kind == EXPERT:
        return _by_playouts(scoring, promise, sight, mind, legal)
    return by_tree_search(
        scoring, sight, mind.sampler, mind.world, mind.tree, mind.logs, generator,
        iterations, notes.reward, notes.exploration, meter,
    )  # fmt: skip


@kernel
def play_out(
    scoring: Record,
    promise: Record,
    table: Record,
    sight: Record,
    mind: Mind,
    meter: Array,
    bots: Array,
    key: int,
    line: Array,
) -> None:
    """Play the real `table` to the end, showing each bot only its own hand."""
    for moves in range(len(line)):
        seat = turn_of(table)
        copy_public(table, sight)
        sight.hand = table.hands[seat]
        line[moves] = decide(scoring, promise, sight, mind, meter, bots[seat, 0], bots[seat, 1], key, moves)
        play(scoring, table, line[moves])
