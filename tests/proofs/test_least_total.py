"""The formula for a least total, and what `verify` makes of claims."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import havilering
from havilering import Position
from havilering.proofs.least_total import LeastTotalFormula
from havilering.runtime.limits import Budget
from havilering.search.shared.cpsat import model_of_clauses
from havilering.studies.confirming import line_that_totals
from helpers import DEAR_FLUSHES, FREE_RUNS, GAME_FILES, GAMES, balanced_ending, random_ending, random_rules


def some_ending(seed, tricks):
    if seed % 5 == 4:
        return balanced_ending(seed, tricks, rules=[FREE_RUNS, DEAR_FLUSHES][seed % 2])
    return random_ending(seed, tricks, played=seed % 4, jack=seed % 3 > 0, rules=random_rules(seed, 13))


@pytest.mark.parametrize("seed", range(15))
def test_it_is_satisfiable_at_the_least_total_and_not_below(seed):
    deal = some_ending(seed, 2 + seed % 5)
    least = havilering.analyse(deal).value
    end = Position(deal, line_that_totals(LeastTotalFormula(deal, least), Budget()))
    assert (end.finished, sum(end.scores)) == (True, least)
    assert line_that_totals(LeastTotalFormula(deal, least - 1), Budget()) is None


@pytest.mark.parametrize("seed", range(5))
def test_its_solutions_are_just_the_lines_that_count_finds(seed):
    deal = some_ending(seed, 3)
    totals = havilering.count_deal(deal).totals
    at_most = sorted(totals)[len(totals) // 2]
    formula, lines = LeastTotalFormula(deal, at_most), set()
    model, solver = model_of_clauses(len(formula.variables), formula.clauses), cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.cp_model_presolve = 1, False
    while solver.solve(model) == cp_model.OPTIMAL:
        true = {number for number, value in enumerate(solver.response_proto.solution, 1) if value}
        end = Position(deal, line := formula.line_in(true))
        assert end.finished
        assert sum(end.scores) <= at_most
        lines.add(line)
        model.add_bool_or(
            [~model.get_bool_var_from_proto_index(each - 1) for each in true & {*formula.plays().values()}]
        )
    assert len(lines) == sum(times for total, times in totals.items() if total <= at_most)


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs CaDiCaL")
def test_another_solver_reads_the_export(run):
    assert run("analyse", GAME_FILES[5], "--export", "below.cnf").code == 0
    assert subprocess.run(["cadical", "-q", "below.cnf"], capture_output=True).returncode == 20
    havilering.analyse(GAMES[5], export="at.cnf", at_most=6)
    answer = subprocess.run(["cadical", "-q", "at.cnf"], capture_output=True, text=True).stdout.split()
    plays = [line.split()[2:] for line in Path("at.cnf").read_text().splitlines() if line.startswith("c play")]
    tricks = [
        [card for trick, card, variable in plays if int(trick) == number and variable in answer]
        for number in range(1, 14)
    ]
    assert havilering.Partition(tricks).points == 1
    assert run("analyse", GAME_FILES[5], "--goal", "max", "--export", "x.cnf").code == 2


def forged(goal, game=GAMES[1]):
    return havilering.Analysis(game.deal, goal, game.total, game.total, game.total, game.line)


@pytest.mark.parametrize(("goal", "options"), [("min", []), ("max", []), ("min", ["--proofs"])])
def test_a_forged_analysis_is_invalid(goal, options, run):
    havilering.write("forged.json", forged(goal))
    outcome = run("verify", "forged.json", *options)
    assert (outcome.code, "total is not 31: the line" in outcome.out) == (1, True)


def test_a_verdict_says_how_far_a_true_claim_was_confirmed(run):
    havilering.write("least.json", havilering.analyse(GAMES[6]))
    havilering.write("greatest.json", havilering.analyse(GAMES[6], "max"))
    claims = [
        run("verify", *words, "--json").objects[0]["claim"]
        for words in (["least.json"], ["least.json", "--proofs"], ["greatest.json"])
    ]
    assert claims == ["confirmed", "confirmed", "unsettled"]
    stopped = run("verify", "least.json", "--proofs", "--seconds", 0)
    assert (stopped.code, "a limit stopped the proof" in stopped.out) == (3, True)


def test_a_forged_extreme_is_refuted_under_its_own_request(run):
    true = havilering.extreme(most="trumped", want="won.1=13").to_json()
    (game,) = havilering.solve(want=["won.1=13", f"trumped={true['value'] - 1}"])
    false = true | dict.fromkeys(["value", "bound"], true["value"] - 1) | {"game": game.to_json()}
    Path("both.json").write_text(json.dumps([true, false]))
    assert [verdict["valid"] for verdict in run("verify", "both.json", "--json").objects] == [True, False]


def test_sql_in_a_file_is_never_run(run):
    found = havilering.extreme(most="won.0", where="points = 2").to_json()
    found["request"]["where"] = "error('it ran')"
    Path("found.json").write_text(json.dumps(found))
    outcome = run("verify", "found.json")
    assert (outcome.code, "its condition is SQL from a file, so it was not checked" in outcome.out) == (0, True)
