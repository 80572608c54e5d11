import json
from dataclasses import replace

import pytest

import havilering
import naive
import oracles
from havilering import analyse, verify
from havilering.formats.json.analyses import analysis_from
from havilering.results.analyses import goal_of
from havilering.results.goals import GOALS
from havilering.rules.house import STANDARD_POINTS
from havilering.rules.position import Position
from helpers import (
    DEAR_FLUSHES,
    FREE_PAIRS,
    FREE_RUNS,
    GAMES,
    ROOT,
    SAMPLES,
    balanced_ending,
    random_ending,
    random_position,
    random_rules,
)

CORPUS = [json.loads(line) for line in (ROOT / "data/solved-deals.jsonl").read_text().splitlines()]


def replayed_value(analysis):
    position = Position(analysis.deal, analysis.line)
    assert position.finished
    return goal_of(analysis).value_of(position.scores)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("rules", [None, FREE_PAIRS, FREE_RUNS])
def test_endings_match_exhaustive_search(goal, rules):
    for seed in range(48 if rules is None else 16):
        deal = random_ending(seed, (4, 3, 4, 2, 4, 1)[seed % 6], played=seed // 2 % 4, jack=seed % 5 < 3, rules=rules)
        expected, analysis = oracles.card_values(deal, goal), analyse(deal, goal, cards=True)
        best = max if goal in ("max", "side") or (goal == "duel" and deal.turn % 2 == 0) else min
        assert analysis.cards == expected
        assert analysis.value == analysis.bound == replayed_value(analysis) == best(expected.values())
        assert (analysis.status, expected[analysis.line[0]]) == ("proven", analysis.value)
        assert analyse(deal, goal).value == analysis.value


def test_values_too_large_for_the_table_of_two_tricks_are_still_right():
    rules = havilering.Rules(dict.fromkeys(STANDARD_POINTS, 100))
    two_trick_values = []
    for seed in range(12):
        deal = random_ending(seed, 4, rules=rules)
        duel = analyse(deal, "duel", cards=True)
        assert duel.cards == oracles.card_values(deal, "duel")
        two_trick_values += oracles.card_values(Position(deal, duel.line[:8]).as_deal(), "duel").values()
    assert max(map(abs, two_trick_values)) >= 512


@pytest.mark.parametrize("goal", GOALS)
def test_a_stopped_search_brackets_the_true_value(goal):
    statuses = set()
    for seed in range(6):
        deal = random_ending(seed, 7, played=seed % 3)
        true = analyse(deal, goal, cards=True)
        assert true.status == "proven"
        for nodes in (0, 30, 1000):
            analysis = analyse(deal, goal, cards=True, nodes=nodes)
            statuses.add(analysis.status)
            assert analysis.lower <= true.value <= analysis.upper
            assert analysis.lower <= analysis.value == replayed_value(analysis) <= analysis.upper
            assert all(low <= true.cards[card] <= high for card, (low, high) in analysis.card_bounds.items())
            assert ("lower" in analysis.to_json()) == (GOALS[goal].is_contested and analysis.status == "stopped")
    assert "stopped" in statuses


@pytest.mark.parametrize("rules", [None, FREE_PAIRS, DEAR_FLUSHES])
def test_longer_endings_match_a_plain_memoised_search(rules):
    """An unsound bound would give a false proof, which replaying the line cannot catch."""
    endings = [random_ending(seed, 5, jack=True, rules=rules) for seed in range(2)]
    endings += [balanced_ending(seed, 5 + seed % 2, suits=2 + seed // 2, rules=rules) for seed in range(4)]
    for deal in endings:
        values = oracles.values(deal)
        assert {goal: analyse(deal, goal).bound for goal in values} == values


@pytest.mark.parametrize("goal", ["min", "max", "duel"])
def test_the_corpus(goal):
    solved = [analysis_from(fields) for fields in CORPUS if fields["goal"] == goal]
    assert len(solved) >= 4
    for known in solved:
        analysis = analyse(known.deal, goal)
        assert (analysis.status, analysis.value) == ("proven", known.value)


def test_published_deals():
    assert analyse(GAMES[0]).value == 5
    assert verify(analyse(GAMES[5]).game).total == analyse(GAMES[5]).value < GAMES[5].total
    greatest = analyse(GAMES[1], "max")
    assert (greatest.status, greatest.value) == ("proven", 141)


def test_results_depend_on_neither_history_nor_the_table():
    deal = next(havilering.deals(number=9))
    first = [analyse(deal, goal, nodes=20_000) for goal in GOALS]
    analyse(random_ending(1, 6, rules=FREE_PAIRS))
    assert [analyse(deal, goal, nodes=20_000) for goal in GOALS] == first
    ending = random_ending(3, 7)
    assert analyse(ending, "duel", table_megabytes=1).value == analyse(ending, "duel").value


def test_an_unfinished_game_is_analysed_where_it_stands():
    position = random_position(4, 38)
    assert analyse(position.as_game(), "max").value == max(oracles.card_values(position.as_deal(), "max").values())


@pytest.mark.parametrize("line", (SAMPLES / "duel-9-tricks.jsonl").read_text().splitlines(), ids=range(4))
def test_a_duel_of_nine_tricks_has_the_value_that_another_solver_found(line):
    """From 9 tricks on, endings of two tricks share the slots of their table."""
    sample = json.loads(line)
    (deal,) = havilering.parse(json.dumps(sample["deal"]))
    found = havilering.analyse(deal, "duel")
    assert (found.status, found.value) == ("proven", sample["value"])


@pytest.mark.parametrize("goal", ["duel", "side"])
def test_a_proven_value_never_depends_on_the_threads(goal):
    for game in havilering.simulate(4, seed=3, bots="standard"):
        ending = havilering.Position(game.deal, game.line[:21])
        alone = havilering.analyse(ending, goal, nodes=10**10)
        together = havilering.analyse(ending, goal, nodes=10**10, threads=8, table_megabytes=1)
        assert (together.status, together.value) == ("proven", alone.value)


def test_a_stopped_side_has_bounds_but_no_estimate(run):
    deal = next(havilering.deals(number=1, hand=2))
    stopped = havilering.analyse(deal, "side", nodes=5000, threads=2).to_json()
    assert stopped["lower"] <= stopped["value"] <= stopped["upper"] > stopped["lower"] >= 0
    assert "estimate" not in stopped
    text = json.dumps(deal.to_json())
    refusals = [run("analyse", "-", "--goal", "side", "--depth", "2", stdin=text), run("survey", "--goal", "side")]
    assert [outcome.code for outcome in refusals] == [2, 2]


def test_a_duel_is_worded_for_the_side_to_play_and_show_keeps_its_line(run):
    ending = replace(random_ending(3, 4), leader=1)
    analysis = havilering.analyse(ending, "duel", cards=True)
    printed = run("analyse", "-", "--goal", "duel", "--cards", stdin=json.dumps(ending.to_json())).out
    assert f"Lead of seats 1 and 3, who are to play, at best play: {-analysis.value}, proven" in printed
    assert f": {-analysis.value}  (best)" in printed
    assert [deal.first_seat for deal in havilering.parse(printed)] == [1]
    assert "Line:" in run("show", "-", stdin=json.dumps(analysis.to_json())).out


def test_the_work_for_the_least_total_does_not_grow_with_the_points():
    (deal,) = havilering.read(SAMPLES / "dear-ending.json")
    analysis = havilering.analyse(deal, "min", nodes=300_000)
    assert (analysis.status, analysis.value) == ("proven", min(naive.card_values(deal, "min").values()))


@pytest.mark.parametrize("seed", range(6))
def test_threads_do_not_change_a_greatest_total(seed):
    deal = random_ending(seed, 11, played=seed % 3, rules=random_rules(seed, 13) if seed % 2 else None)
    alone, together = (havilering.analyse(deal, "max", threads=threads) for threads in (1, 2))
    assert (together.status, together.value) == ("proven", alone.value)
    stopped = havilering.analyse(deal, "max", threads=2, nodes=3000)
    assert stopped.lower <= alone.value <= stopped.upper
