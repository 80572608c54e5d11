import copy
import itertools
import pickle
import random
from collections import Counter

import pytest

import havilering
from havilering import IllegalPlayError, Position, UsageError
from helpers import GAMES, random_ending, random_position


def state(position):
    return copy.deepcopy((position.hands, position.trick, position.tricks, position.turn, position.scores))


@pytest.mark.parametrize("seed", range(8))
def test_undo_retraces_every_step(seed):
    start = random_ending(seed, 5, played=seed % 4) if seed % 2 else next(havilering.deals(number=seed + 1))
    position, rng, states = Position(start), random.Random(seed), []
    while not position.finished:
        states.append(state(position))
        position.play(rng.choice(position.legal_cards))
    twin, line = position.copy(), position.line
    for before, card in zip(reversed(states), reversed(line), strict=True):
        assert (position.undo(), state(position)) == (card, before)
    assert (twin.finished, twin.line) == (True, line)
    with pytest.raises(UsageError, match="no card to take back"):
        position.undo()


def test_an_illegal_card_changes_nothing():
    position = random_position(1, 1)
    before = state(position)
    for card in [*(set(havilering.DECK) - set(position.legal_cards)), "XX", "", None, 5, ["2D", "3D"]]:
        with pytest.raises(IllegalPlayError):
            position.play(card)
        assert state(position) == before


def test_a_game_is_a_position_as_far_as_it_got(tmp_path):
    game = havilering.play_cards(GAMES[0].deal, GAMES[0].line[:42])
    position = Position(game)
    assert (position.line, position.scores) == (game.line, game.scores)
    assert havilering.analyse(position, "duel") == havilering.analyse(game, "duel")
    assert havilering.hint(position) == havilering.hint(game)
    assert havilering.verify(position).valid
    assert position._repr_svg_().startswith("<svg")
    assert state(pickle.loads(pickle.dumps(position))) == state(position)
    havilering.write(tmp_path / "position.json", position)
    assert list(havilering.read(tmp_path / "position.json")) == [game]


@pytest.mark.parametrize(("seed", "played"), [(1, 44), (2, 45), (3, 46), (4, 43), (6, 44)])
def test_samples_are_uniform_over_what_fits(seed, played):
    view, rng = random_position(seed, played).view(), random.Random(1)
    sizes = [len(hand) * (seat != view.seat) for seat, hand in enumerate(random_position(seed, played).hands)]
    fitting = {
        seats
        for seats in itertools.permutations([seat for seat in range(4) for _ in range(sizes[seat])])
        if all(card[1] not in view.voids[seat] for card, seat in zip(view.unseen, seats, strict=True))
    }
    drawn = Counter()
    for _ in range(20 * len(fitting)):
        sample = view.sample(rng)
        assert sample.view() == view
        drawn[tuple(next(seat for seat in range(4) if card in sample.hands[seat]) for card in view.unseen)] += 1
    assert drawn.keys() == fitting
    chi_squared = sum((count - 20) ** 2 / 20 for count in drawn.values())
    assert chi_squared < len(fitting) + 4 * (2 * len(fitting)) ** 0.5
