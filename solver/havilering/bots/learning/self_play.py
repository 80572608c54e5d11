"""Self-play, and learning from it.

At every turn every legal card is tried, and that makes a *lesson*. The policy is fitted to what each card brought, and
the value network to what the policy's own card brought. Playing only reads the networks, so many threads can do it.
"""

from typing import Annotated

from havilering.bots.kernels.world import World, legal_in, play, turn_of
from havilering.bots.learning.networks import (
    Networks,
    PolicyNetwork,
    ValueNetwork,
    descend,
    move_rows,
    output_of,
    sum_of_rows,
)
from havilering.bots.learning.policy import (
    Brain,
    Thinking,
    describe_hands,
    look_ahead,
    option_sums,
    points_an_output,
    rate_described,
    rate_options,
)
from havilering.bots.learning.policy_features import Options
from havilering.compiled.cards import random_card
from havilering.compiled.open_features import MOST_FEATURES
from havilering.jit import (
    Float32,
    Float32s,
    Int8,
    Int16s,
    Int64s,
    Layout,
    Records,
    add_scaled,
    as_int64,
    bit,
    fill,
    has_several,
    inline,
    kernel,
    popcount,
    row_of,
    scaled,
    small_below,
)

MOST_LESSONS_A_GAME = 48
_EXPLORES_ONE_IN = 16
_LARGEST_ERROR = 4.0  # in outputs; rules with a rare, huge score would otherwise throw the weights about

# Beside the rate of the second layer. A card's own features are rarer than those of a view, so they move further.
_CARD_RATE = 3.0
_VALUE_RATE = 2.0


class Lesson(Layout):
    options: Options
    payoffs: Annotated[Float32s, 13]  # by option, in outputs
    value: Float32
    value_size: Int8  # 0 except at a lead
    value_features: Annotated[Int16s, MOST_FEATURES]


@inline
def _deal(world: World, pack: int, generator: Int64s) -> None:
    world.left = pack
    world.voids = 0
    world.leader = 0
    world.place = 0
    world.trick = 0
    fill(world.hands, 4, 0)
    for count in range(popcount(pack)):
        card = random_card(pack, generator)
        pack ^= bit(card)
        world.hands[count % 4] |= bit(card)


@inline
def _make_lesson(brain: Brain, world: World, lesson: Lesson) -> int:
    """Returns the index of the policy's card."""
    options = lesson.options
    best = rate_options(brain, world, world.hands[turn_of(world)], options)
    for index in range(options.count):
        lead = look_ahead(brain, world, options.cards[index], 1)
        lesson.payoffs[index] = lead / points_an_output(brain)
    lesson.value = lesson.payoffs[best]
    lesson.value_size = 0 if world.place else describe_hands(world, lesson.value_features)
    return best


@kernel("training")
def play_for_lessons(brain: Brain, world: World, pack: int, generator: Int64s, lessons: Records[Lesson]) -> int:
    """As many games as there is room for. Returns how many lessons they made."""
    count = 0
    for _ in range(len(lessons) // MOST_LESSONS_A_GAME):
        _deal(world, pack, generator)
        while popcount(world.left) > 4:
            legal = legal_in(world, world.hands[turn_of(world)])
            card = random_card(legal, generator)
            if has_several(legal):
                best = _make_lesson(brain, world, lessons[count])
                if small_below(generator, _EXPLORES_ONE_IN):
                    card = as_int64(lessons[count].options.cards[best])
                count += 1
            play(brain.sight.scoring, world, card)
    return count


@inline
def _limited(error: float) -> float:
    return max(-_LARGEST_ERROR, min(error, _LARGEST_ERROR))


@inline
def _fit_policy(policy: PolicyNetwork, thinking: Thinking, lesson: Lesson, rate: float) -> None:
    """Only the differences between the cards matter, so the error that they share is left out."""
    options = lesson.options
    rate_described(policy, thinking, options)
    shared_error = 0.0
    for index in range(options.count):
        shared_error += (lesson.payoffs[index] - options.ratings[index]) / options.count

    for led in range(4):
        if not options.shared_size[led]:
            continue
        for_view = scaled(0.0, row_of(thinking.view_sums, led))
        for index in range(options.count):
            if options.led[index] == led:
                error = _limited(lesson.payoffs[index] - options.ratings[index] - shared_error)
                gradient = descend(policy, option_sums(policy, thinking, options, index), rate * error)
                move_rows(policy, options.own[index], options.own_size[index], _CARD_RATE, gradient)
                for_view = add_scaled(for_view, 1.0, gradient)
        move_rows(policy, options.shared[led], options.shared_size[led], 1.0, for_view)


@inline
def _fit_value(value: ValueNetwork, lesson: Lesson, rate: float) -> None:
    sums = sum_of_rows(value, lesson.value_features, lesson.value_size)
    gradient = descend(value, sums, rate * _limited(lesson.value - output_of(value, sums)))
    move_rows(value, lesson.value_features, lesson.value_size, _VALUE_RATE, gradient)


@kernel("training")
def fit(networks: Networks, thinking: Thinking, lessons: Records[Lesson], order: Int64s, rate: float) -> None:
    for index in order:
        _fit_policy(networks.policy, thinking, lessons[index], rate)
        if lessons[index].value_size:
            _fit_value(networks.value, lessons[index], rate)
