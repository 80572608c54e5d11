import random

import pytest

import havilering
import naive
from havilering import NoSolutionError, Partition, StoppedError, rebuild, verify
from havilering.checking.checks import card_numbers
from havilering.puzzle_making.attempts import Attempt
from havilering.puzzle_making.free import free_puzzle
from havilering.rules.cards import deck_of
from havilering.runtime.limits import NO_LIMITS, Budget
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import YES
from helpers import FREE_RUNS, GAMES, PARTITIONS, as_set

SEATS = {"other": (0, 1, 2), "dealer": (3,), "any": (0, 1, 2, 3)}


@pytest.mark.parametrize("season", "DHSC")
def test_published_partitions_become_pointless_games(season):
    for partition in PARTITIONS:
        game = rebuild(partition, season=season)
        assert (verify(game).total, game.seasonal_suit) == (5, season)
        assert as_set(game.partition.tricks) == as_set(partition.tricks)


@pytest.mark.parametrize("method", ["backtrack", "cpsat"])
def test_who_wins_the_jack(method):
    assert verify(rebuild(PARTITIONS[0], method=method, jack="dealer", dealer=1)).total == 8
    assert verify(rebuild(GAMES[1], method=method, season=GAMES[1].seasonal_suit)).total == GAMES[1].reduced_total + 5


def test_both_methods_agree_with_the_naive_search_on_small_partitions():
    """Hardly any partition is unplayable from the start, so most of these begin with some voids already shown."""
    generator, outcomes = random.Random(5), []
    for _ in range(120):
        cards = list(deck_of("J" + "".join(generator.sample("2379KA", generator.randrange(4)))))
        generator.shuffle(cards)
        tricks = tuple(tuple(cards[start : start + 4]) for start in range(0, len(cards), 4))
        jack, voids = generator.choice(list(SEATS)), generator.sample(range(16), generator.randrange(6))
        shown = frozenset((bit // 4, "DHSC"[bit % 4]) for bit in voids)
        outcomes.append(expected := naive.playable(list(tricks), SEATS[jack], 0, shown))
        for method in ("backtrack", "cpsat"):
            rebuilt = rebuild_array(
                card_numbers([tricks]), "D", JACK_WINNERS[jack], Budget(), method, sum(1 << bit for bit in voids)
            )
            assert (rebuilt.statuses[0] == YES) == expected, (tricks, jack, method)
    assert 20 < sum(outcomes) < len(outcomes) - 20


@pytest.mark.parametrize("method", ["backtrack", "cpsat"])
def test_unplayable_and_stopped_are_told_apart(method):
    with pytest.raises(NoSolutionError, match="proven"):
        rebuild(Partition((("JD", "JH", "JS", "JC"),)), method=method)  # the dealer plays last, and wins
    with pytest.raises(StoppedError):
        rebuild(PARTITIONS[0], method=method, nodes=0)


@pytest.mark.parametrize("options", [{}, {"method": "cpsat"}, {"uniform": True}, {"rules": FREE_RUNS, "season": "C"}])
def test_solve_gives_different_pointless_games(options):
    games = list(havilering.solve(3, seed=2, **options))
    assert [verify(game).total for game in games] == [5, 5, 5]
    assert len({as_set(game.partition.tricks) for game in games}) == 3


def test_solve_is_the_same_for_any_workers_and_any_n():
    def rows(n, **options):
        return [row.tobytes() for batch in havilering.solve(n, seed=1, **options).batches() for row in batch.cards]

    many = rows(9000, workers=2)
    assert len(set(many)) == 9000
    assert rows(8200, workers=1) == many[:8200]
    assert rows(5, nodes=100_000) == many[:5]
    with pytest.raises(StoppedError):
        rows(1, nodes=5)


def test_a_puzzle_can_be_solved_by_hints_and_knows_a_dead_end():
    partition, steps = free_puzzle(7).partition, []
    while len(steps) < 13:
        steps.append(Attempt(partition, steps).finished(NO_LIMITS).tricks[len(steps)].cards)
    assert verify(Attempt(partition, steps).finished(NO_LIMITS)).total == 5
    generator, verdicts = random.Random(1), []
    for _ in range(300):
        try:
            attempt = Attempt(partition, [*steps[:8], tuple(generator.sample(generator.choice(steps[8:]), 4))])
        except havilering.IllegalPlayError:
            continue
        voids = frozenset((seat, suit) for seat in range(4) for suit in attempt.voids[seat])
        verdicts.append(attempt.finished(NO_LIMITS) is not None)
        assert verdicts[-1] == naive.playable(attempt.left, SEATS["other"], attempt.leaders[-1], voids)
    assert set(verdicts) == {True, False}
