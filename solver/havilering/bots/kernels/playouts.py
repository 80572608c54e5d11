"""An adviser's deals, played out: for the chance of winning the match, and for what becomes of a card that is kept."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from havilering.bots.kernels.sampled_deals import Adviser, masters_deal, try_in_each_deal, uniform_deal
from havilering.bots.kernels.trials import by_heuristic, by_policy
from havilering.bots.kernels.world import (
    Turn,
    World,
    after_card,
    completed,
    copy_world,
    legal_in,
    play,
    turn_in,
    turn_of,
)
from havilering.compiled.cards import side_of
from havilering.compiled.scoring import Scoring
from havilering.jit import Float64s, Int8s, Layout, Records, each_bit, helper, inline, kernel, popcount


class Race(NamedTuple):
    """What the rest of a hand means for the match. Points are those gained from here on."""

    chances: Float64s  # of seats 0 and 2, by their points and the other side's, once the hand or the match is over
    even_needs: int  # the points with which that side ends the match at once
    odd_needs: int
    exact_cards: int  # with no more than these left, all four play their best for the match


class Playout(Layout):
    """One card in one deal."""

    chance: float  # that seats 0 and 2 win the match
    length: int
    line: Annotated[Int8s, 52]  # from that card on, until the match ends or the rest is searched


@inline
def _is_decided(race: Race, even: int, odd: int) -> bool:
    return even >= race.even_needs or odd >= race.odd_needs


@inline
def _chance_at(race: Race, even: int, odd: int) -> float:
    return float(race.chances[min(even, race.chances.shape[0] - 1), min(odd, race.chances.shape[1] - 1)])


@helper
def _best_chance(
    scoring: Scoring, world: World, race: Race, turn: Turn, even: int, odd: int, alpha: float, beta: float
) -> float:
    """Of seats 0 and 2, by alpha-beta. It is exact if it lies between `alpha` and `beta`."""
    if not turn.left or _is_decided(race, even, odd):
        return _chance_at(race, even, odd)
    seat = turn_of(turn)
    for card in each_bit(legal_in(turn, world.hands[seat] & turn.left)):
        after, points = after_card(scoring, world, turn, card)
        for_odd = points * side_of(after.leader)
        chance = _best_chance(scoring, world, race, after, even + points - for_odd, odd + for_odd, alpha, beta)
        if side_of(seat):
            beta = min(beta, chance)
        else:
            alpha = max(alpha, chance)
        if alpha >= beta:
            break
    return beta if side_of(seat) else alpha


@inline
def _searched_card(scoring: Scoring, world: World, race: Race) -> int:
    best, most, seat = 0, -1.0, turn_of(world)
    for card in each_bit(legal_in(world, world.hands[seat])):
        after, points = after_card(scoring, world, turn_in(world), card)
        for_odd = points * side_of(after.leader)
        chance = _best_chance(
            scoring, world, race, after, world.scores[0] + points - for_odd, world.scores[1] + for_odd, 0.0, 1.0
        )
        own = 1 - chance if side_of(seat) else chance
        if own > most:
            best, most = card, own
    return best


@inline
def _decides_for(scoring: Scoring, world: World, race: Race, card: int) -> int:
    """As a trick's last card: 1 if it wins the match for its side, -1 if it loses it, and otherwise 0."""
    points, winner = completed(scoring, world, card)
    if world.scores[side_of(winner)] + points < (race.odd_needs if side_of(winner) else race.even_needs):
        return 0
    return 1 if side_of(winner) == side_of(turn_of(world)) else -1


@inline
def _with_an_eye_on_the_target(scoring: Scoring, world: World, race: Race, usual: int) -> int:
    """The usual card, unless it ends a trick and another would win the match, or keep it alive."""
    best = usual
    if world.place == 3:
        for card in each_bit(legal_in(world, world.hands[turn_of(world)])):
            if _decides_for(scoring, world, race, card) > _decides_for(scoring, world, race, best):
                best = card
    return best


@inline
def _play_out(
    reply: Callable[[Adviser, World], int], adviser: Adviser, race: Race, card: int, playout: Playout
) -> None:
    scoring, world = adviser.tables.scoring, adviser.work.scratch.playout
    copy_world(adviser.work.scratch.world, world)
    playout.length = 0
    while True:
        playout.line[playout.length] = card
        playout.length += 1
        play(scoring, world, card)
        is_searched = popcount(world.left) <= race.exact_cards
        if not world.place and (is_searched or _is_decided(race, world.scores[0], world.scores[1])):
            break
        if is_searched:
            card = _searched_card(scoring, world, race)
        else:
            card = _with_an_eye_on_the_target(scoring, world, race, reply(adviser, world))
    playout.chance = _best_chance(scoring, world, race, turn_in(world), world.scores[0], world.scores[1], 0.0, 1.0)


@inline
def _masters_playout(adviser: Adviser, race: Race, card: int, playout: Playout) -> None:
    _play_out(by_policy, adviser, race, card, playout)


@inline
def _experts_playout(adviser: Adviser, race: Race, card: int, playout: Playout) -> None:
    _play_out(by_heuristic, adviser, race, card, playout)


@kernel("the master's advice")
def master_playouts(adviser: Adviser, race: Race, cards: int, playouts: Records[Playout]) -> None:
    try_in_each_deal(masters_deal, _masters_playout, adviser, race, cards, playouts)


@kernel("the expert's advice")
def expert_playouts(adviser: Adviser, race: Race, cards: int, playouts: Records[Playout]) -> None:
    try_in_each_deal(uniform_deal, _experts_playout, adviser, race, cards, playouts)
