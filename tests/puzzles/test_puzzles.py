"""Puzzles with one solution."""

import json

import pytest

import havilering
import naive
import oracles
from havilering import NoSolutionError, Position, Rules, StoppedError, puzzles
from havilering.puzzle_making.deductions import reasoned_out
from havilering.puzzle_making.grid import Grid
from havilering.results.puzzles import GRADES
from helpers import SAMPLES

PINNED = [json.loads(line) for line in (SAMPLES / "released/problems-1.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("pinned", PINNED, ids=lambda each: f"{each['kind']}-{each['grade']}")
def test_a_number_names_the_same_puzzle_for_ever(pinned):
    deal = pinned.get("deal", {})
    options = {"tricks": len(deal["hands"][0]) if deal else None, "rules": pinned.get("rules", {})}
    season = (deal or pinned)["seasonal_suit"]
    (made,) = puzzles(pinned["kind"], number=pinned["number"], grade=pinned["grade"], season=season, **options)
    assert {key: made.to_json()[key] for key in pinned} == pinned


@pytest.mark.parametrize("grade", ["easy", "medium"])
def test_just_one_game_fits_the_clues_by_exhaustive_search(grade):
    rules = Rules({"Pair": 0}, ranks="26J", trumps="reversed")
    for puzzle in puzzles("rebuild", 3, grade=grade, season="H", rules=rules):
        fitting = [
            tuple(card for _, cards in game for card in cards)
            for game in naive.games(list(puzzle.tricks), {0, 1, 2}, rules=rules, suit="H")
            if all(game[trick - 1][1][(seat - game[trick - 1][0]) % 4] == card for trick, seat, card in puzzle.clues)
        ]
        assert fitting == [puzzle.solution]


def test_the_grade_is_the_hardest_deduction_needed():
    for puzzle in puzzles("rebuild", grade=["hard", "easy", "medium"], number=4):
        partition = havilering.Partition(puzzle.tricks)
        solves = [reasoned_out(Grid(partition, "D", puzzle.clues), grade) is not None for grade in GRADES]
        assert solves.index(True) == GRADES.index(puzzle.grade) == puzzle.number - 4
        assert sum(step.deduction == "Suppose that" for step in puzzle.steps) == (puzzle.grade == "hard")
        assert havilering.verify(puzzle.game).total == 5


@pytest.mark.parametrize("grade", GRADES)
@pytest.mark.parametrize(("tricks", "rules"), [(3, Rules()), (4, Rules({"Trick": 1}, trumps="none"))])
def test_an_ending_has_one_way_to_its_target_by_exhaustive_search(grade, tricks, rules):
    (puzzle,) = puzzles("ending", grade=grade, tricks=tricks, rules=rules)
    values = oracles.card_values(puzzle.deal, "side")
    assert values == {puzzle.solution[0]: puzzle.target} | {line[0]: points for points, line in puzzle.defences}
    assert sorted(values.values())[-2] < puzzle.target

    position, side = Position(puzzle.deal), puzzle.deal.first_seat % 2
    for card in puzzle.solution:
        if position.turn % 2 == side:
            values = oracles.card_values(position.as_deal(), "side")
            good = [each for each, value in values.items() if position.scores[side] + value >= puzzle.target]
            assert card in good
            assert len(good) in (1, len(values))
        position.play(card)
    assert position.scores[side] == puzzle.target


def test_a_request_that_no_puzzle_can_meet_ends(run):
    with pytest.raises(NoSolutionError, match="no pointless partition"):
        next(puzzles(rules={"ranks": "5TJ"}))
    with pytest.raises(StoppedError, match="made a hard puzzle"):
        next(puzzles(grade="hard", rules=Rules({"Morny": 0}, ranks="2")))
    with pytest.raises(NoSolutionError, match="only 3 tricks"):
        next(puzzles("ending", rules={"ranks": "234"}))
    assert run("puzzles", "--kind", "ending", "--tricks", "8").code == 2


def test_one_commands_puzzle_is_the_next_ones_input(run):
    ending = run("puzzles", "--kind", "ending", "--json")
    assert (
        run("analyse", "-", "--goal", "side", "--json", stdin=ending.out).objects[0]["value"]
        == ending.objects[0]["target"]
    )
    assert run("verify", "-", stdin=run("puzzles", "--json").out).code == 0
    assert "Solution:" in run("puzzles").out
