"""What a bot's kernels work on.

An *information set* is what one seat knows. A *world* is a position with all four hands: the real one, or one that
a bot has sampled to fit its information set. Both begin with the same public fields.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import random_card, seat_at, set_of, side_of, suit_of
from havilering.compiled.play import followers, winning_place
from havilering.compiled.scoring import Scoring, points_in_play
from havilering.compiled.tricks import card_at, with_card
from havilering.compiled.voids import void_bit
from havilering.jit import Int8s, Int64s, Layout, as_int64, bit, inline

COMPETITIVE, MISERE, MOST = range(3)  # rewards


class Public(Layout):
    """What every seat knows."""

    left: int  # every card not yet played
    voids: int
    leader: int
    place: int  # how many cards this trick has
    trick: int
    dealer: int
    jack: int


class InformationSet(Public):
    hand: int
    first_leader: int
    moves: int
    played: Annotated[Int8s, 52]  # the first `moves` are every card so far, in order


class World(Public):
    hands: Annotated[Int64s, 4]
    scores: Annotated[Int64s, 2]


class Turn(NamedTuple):
    """The public fields that every card changes, as values, for a search that would rather not copy a world."""

    left: int
    leader: int
    place: int
    trick: int


@inline
def turn_of(state: Public | Turn) -> int:
    return seat_at(state.leader, state.place)


@inline
def legal_in(state: Public | Turn, hand: int) -> int:
    return followers(hand, card_at(state.trick, 0)) if state.place else hand


@inline
def copy_public(source: Public, target: Public) -> None:
    target.left = source.left
    target.voids = source.voids
    target.leader = source.leader
    target.place = source.place
    target.trick = source.trick
    target.dealer = source.dealer
    target.jack = source.jack


@inline
def copy_world(source: World, target: World) -> None:
    """The copy's scores start from 0."""
    copy_public(source, target)
    for seat in range(4):
        target.hands[seat] = source.hands[seat]
    target.scores[0] = 0
    target.scores[1] = 0


@inline
def outcome_of(scoring: Scoring, state: Public, leader: int, cards: tuple[int, int, int, int]) -> tuple[int, int]:
    a, b, c, d = cards
    winner = seat_at(leader, winning_place(scoring.trumps, a, b, c, d))
    return points_in_play(scoring, cards, state.jack, winner == state.dealer), winner


@inline
def turn_in(state: Public) -> Turn:
    return Turn(state.left, state.leader, state.place, state.trick)


@inline
def after_card(scoring: Scoring, state: Public, turn: Turn, card: int) -> tuple[Turn, int]:
    """The next turn, and the points that its leader has just won, if the card completed a trick."""
    left = turn.left ^ bit(card)
    if turn.place < 3:
        return Turn(left, turn.leader, turn.place + 1, with_card(turn.trick, turn.place, card)), 0
    cards = (card_at(turn.trick, 0), card_at(turn.trick, 1), card_at(turn.trick, 2), card)
    points, winner = outcome_of(scoring, state, turn.leader, cards)
    return Turn(left, winner, as_int64(0), as_int64(0)), points if left else points + scoring.last


@inline
def completed(scoring: Scoring, state: Public, card: int) -> tuple[int, int]:
    """The points and the winner of this trick if `card` is its fourth."""
    turn, points = after_card(scoring, state, turn_in(state), card)
    return points, turn.leader


@inline
def play(scoring: Scoring, world: World, card: int) -> None:
    seat = turn_of(world)
    led = suit_of(card_at(world.trick, 0))
    fails_to_follow = (world.place > 0) & (suit_of(card) != led)
    world.voids |= void_bit(seat, led) * fails_to_follow  # without a branch, which playouts would mispredict
    world.hands[seat] ^= bit(card)
    turn, points = after_card(scoring, world, turn_in(world), card)
    world.left, world.leader, world.place, world.trick = turn
    if not turn.place:
        world.scores[side_of(turn.leader)] += points


@inline
def random_playout(scoring: Scoring, world: World, generator: Int64s) -> None:
    """Play to the end, for the scores alone. Whole tricks keep their state in registers."""
    while world.place:
        play(scoring, world, random_card(legal_in(world, world.hands[turn_of(world)]), generator))
    left = world.left
    leader = world.leader
    hands = world.hands
    while left:
        a = random_card(hands[seat_at(leader, 0)] & left, generator)
        b = random_card(followers(hands[seat_at(leader, 1)] & left, a), generator)
        c = random_card(followers(hands[seat_at(leader, 2)] & left, a), generator)
        d = random_card(followers(hands[seat_at(leader, 3)] & left, a), generator)
        left ^= set_of(a, b, c, d)
        points, leader = outcome_of(scoring, world, leader, (a, b, c, d))
        if not left:
            points += scoring.last
        world.scores[side_of(leader)] += points


@inline
def payoff(world: World, seat: int, reward: int) -> int:
    ours = int(world.scores[side_of(seat)])
    theirs = int(world.scores[side_of(seat + 1)])
    if reward == COMPETITIVE:
        return ours - theirs
    if reward == MISERE:
        return -ours - theirs
    return ours + theirs
