"""Why a puzzle's card is right."""

import re
from itertools import permutations, product

import pytest

import havilering
from havilering.puzzle_making.deductions import _plain_steps, reasoned_out, suppose_that
from havilering.puzzle_making.facts import cards_of
from havilering.puzzle_making.grid import Grid
from havilering.rules.tricks import winning_position


def holds(fact, turn, cards, leader, winner):
    """Whether one way to play one trick, with its cards by seat, agrees with a fact."""
    named, seat = set(cards_of(fact.cards)), (*fact.seats, 0)[0]
    if fact.kind == "leads":
        return {turn: leader, turn + 1: winner}.get(fact.turn, seat) in fact.seats
    if fact.kind == "named":
        return (set(cards) == named) == (fact.turn == turn)
    if fact.kind == "void" and fact.turn != turn:
        return fact.turn > turn or cards[seat] not in named
    if fact.kind == "void":
        return cards[leader] in named and cards[seat] not in named
    if fact.turn == turn:
        return cards[seat] in named
    led = cards[leader][1]
    must_follow = fact.kind == "placed" and fact.turn > turn and min(named)[1] == led
    return not must_follow or cards[seat][1] == led


def ways(puzzle, turn, facts):
    """Every way to play a turn that the rules and these facts alone allow."""
    for trick, leader in product(puzzle.tricks, range(4) if turn else [0]):
        for cards in permutations(trick):
            winner = (leader + winning_position([*cards[leader:], *cards[:leader]], puzzle.rules, "D")) % 4
            if not (winner == 3 and "JD" in cards) and all(holds(fact, turn, cards, leader, winner) for fact in facts):
                yield turn, cards, leader, winner


@pytest.mark.parametrize(("number", "grade"), [(1, "easy"), (2, "easy"), (3, "medium"), (5, "hard")])
def test_the_facts_of_each_deduction_prove_it_by_themselves(number, grade):
    (puzzle,) = havilering.puzzles(number=number, grade=grade)
    partition = havilering.Partition(puzzle.tricks)
    for deduction, text, gives, because in reasoned_out(Grid(partition, "D", puzzle.clues), grade):
        turn, blank = gives[0].turn, Grid(partition, "D", [])
        if deduction == "Suppose that":
            for fact in because:
                blank.learn(fact)
            assert gives[0] in [fact for step in steps_from(blank) for fact in step.gives], text
        elif gives[0].kind == "named" and "can only be" in text:
            for other in set(range(13)) - {turn}:
                assert set(cards_of(gives[0].cards)) not in [set(way[1]) for way in ways(puzzle, other, because)], text
        else:
            turn = int(re.search("rick ([0-9]+)", text)[1]) - 1
            possible = list(ways(puzzle, turn, because))
            assert possible, text
            assert all(holds(fact, *way) for way in possible for fact in gives), text


def steps_from(grid):
    yield from _plain_steps(grid, may_try_ways=True)
    yield from suppose_that(grid)


def test_a_contradiction_names_its_real_cause():
    (puzzle,) = havilering.puzzles(number=5, grade="hard")
    (text,) = (step.text for step in puzzle.steps if step.deduction == "Suppose that")
    assert re.search("seat 1 does not follow hearts in trick .*, though seat 1 plays .♥ to trick 13", text)


def test_an_endings_solution_says_what_is_gained_and_how_the_natural_card_fails(run):
    (puzzle,) = havilering.puzzles("ending", grade="easy")
    (points,) = (points for points, line in puzzle.defences if line[0] == puzzle.natural)
    text = run("puzzles", "--kind", "ending", "--grade", "easy").out
    assert re.search(f"{puzzle.solution[0][0]}. makes {puzzle.target} points in all", text)
    assert re.search(f"The natural {puzzle.natural[0]}. makes only {points}: the defence answers", text)
    assert "The grade is how far you must look" in text


def test_a_booklet_mixes_both_kinds(run, tmp_path):
    both = ("puzzles", "--kind", "rebuild", "--kind", "ending", "--grade", "easy", "-n", 3)
    named = [(each["kind"], each["number"]) for each in run(*both, "--json").objects]
    assert named == [("rebuild", 1), ("ending", 1), ("rebuild", 2)]
    assert run(*both, "--out", "both.html").code == 0
    page = (tmp_path / "both.html").read_text()
    assert (page.count("A worked example"), page.count("Solution: ")) == (2, 3)
    with pytest.raises(havilering.UsageError, match="holds puzzles"):
        havilering.save_booklet(tmp_path / "deals.html", havilering.deals(2, number=1))
