"""Partitions under `--where`."""

from collections import Counter
from itertools import combinations

import pytest

import havilering
from havilering import NoSolutionError, StoppedError, UsageError, partitions
from havilering.rules.cards import deck_of
from helpers import as_set, random_rules


def covers(left, allowed):
    if not left:
        return [frozenset()]
    fitting = [trick for trick in allowed if min(left) in trick and trick <= left]
    return [rest | {trick} for trick in fitting for rest in covers(left - trick, allowed)]


@pytest.mark.parametrize("seed", range(6))
def test_each_partition_comes_once_as_exhaustive_search_finds_it(seed):
    rules = random_rules(seed, 3)
    deck = deck_of(rules.ranks)
    allowed = [
        frozenset(trick)
        for trick in combinations(deck, 4)
        if (havilering.score(trick, rules=rules).points + havilering.DECK.index(trick[1])) % (2 + seed) == 0
    ]
    asked = {"where": f"(points + card2) % {2 + seed} = 0", "rules": rules, "seed": seed}
    if true := covers(frozenset(deck), allowed):
        assert Counter(as_set(each.tricks) for each in partitions(None, **asked)) == Counter(true)
        estimate = havilering.estimate_count(samples=20_000, **asked)
        assert abs(estimate.estimate - len(true)) <= 4 * estimate.standard_error + 1e-9
    else:
        with pytest.raises(NoSolutionError):
            next(partitions(**asked))


def test_a_cursor_goes_on_and_refuses_another_condition():
    first = list(partitions(50, where="points = 2", seed=3))
    assert {havilering.score(trick).points for each in first for trick in each.tricks} == {2}
    assert list(partitions(30, where="points = 2", seed=3, resume=first[19].cursor)) == first[20:]
    with pytest.raises(StoppedError) as stopped:
        list(partitions(10**6, where="points = 2", seed=3, nodes=100))
    assert next(partitions(where="points = 2", seed=3, resume=stopped.value.cursor)) in first
    with pytest.raises(UsageError, match="another condition"):
        partitions(where="points = 3", seed=3, resume=first[0].cursor)


@pytest.mark.parametrize(
    ("where", "reason"),
    [
        ("thirty_one > 0", "the ranks of such tricks cannot add up"),
        ("flush = 1", "the suits of such tricks cannot add up"),
        ("cards NOT LIKE '%JD%'", "no such trick holds JD"),
        ("points > 99", "there is no such trick"),
    ],
)
def test_an_impossible_condition_has_its_reason(where, reason, run):
    outcome = run("partitions", "--where", where)
    assert (outcome.code, reason in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("point = 2", "the nearest is points"),
        ("points = = 2", "Parser Error"),
        ("points = 'x'", "Conversion Error"),
        ("points", "true or false"),
        ("points = 2; SELECT 1", "one expression"),
        ("points = 2 FROM tricks", "one expression"),
        ("points = 2, flush = 0", "one expression"),
        ("true) OR (true", "Parser Error"),
        ("random() < 0.5", "cannot use random"),
        ("id < day(current_date)", "cannot use current_date"),
        ("points = (SELECT max(points) FROM tricks)", "a subquery"),
        ("row_number() OVER () < 5", "a window function"),
        ("points = max(points)", "Binder Error"),
    ],
)
def test_bad_sql_is_refused_with_its_cause(where, words, run):
    outcome = run("partitions", "--where", where)
    assert (outcome.code, words in outcome.err) == (2, True), outcome.err


def test_the_other_commands_take_a_condition(run):
    assert (
        len(run("tricks", "--where", "points >= 15 -- the best", "--order", "scarcest", "--pointless", "--json").out)
        == 0
    )
    assert len(run("tricks", "--where", "points >= 15 -- the best", "--order", "score", "--json").objects) == 17
    (game,) = havilering.solve(where="fifteen > 0 AND pair > 0")
    assert all({"15", "Pair"} <= set(trick.categories) for trick in game.tricks)
    (pinned,) = partitions(where="points = 2", pinned="2D 2H 7S 9C")
    assert ("2D", "2H", "7S", "9C") in pinned.tricks
    assert run("partitions", "--where", "points = 12", "--ranks", "23", "--export", "p.dlx").code == 0
    assert run("count", "--where", "points = 2").code == 2
