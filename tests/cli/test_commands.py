import csv
import json
import os
import re
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import havilering
from helpers import GAME_FILES, GAMES, PARTITIONS_FILE, process, random_ending, started, wait_until

pytestmark = pytest.mark.alone


def test_one_commands_output_is_the_next_ones_input(run):
    games = run(
        "rebuild", "-", "--json", "--season", "summer", stdin=run("partitions", "-n", 3, "--seed", 1, "--json").out
    )
    analyses = run("analyse", "-", "--json", stdin=games.out)
    assert [(each["status"], each["value"], each["game"]["seasonal_suit"]) for each in analyses.objects] == [
        ("proven", 5, "S")
    ] * 3
    assert [each["total"] for each in run("verify", "-", "--json", stdin=analyses.out).objects] == [5] * 3
    match = run("match", "--number", 1, "--json")
    assert sum(each["total"] for each in run("verify", "-", "--json", stdin=match.out).objects) == sum(
        match.objects[0]["scores"]
    )
    played = run("simulate", "--deal", "-", "--bots", "easy", "--json", stdin=run("deal", "--number", 3, "--json").out)
    assert played.objects[0]["hands"] == next(havilering.deals(number=3)).to_json()["hands"]


ENDING = json.dumps(random_ending(1, 3, played=1).to_json())
COMMANDS = {
    "solve": ("game", "Total 5"),
    "solve --total 40": ("game", "Total 40"),
    "partitions --with 2C,4C,5C,AH --method cpsat": ("partition", "Pointless partition"),
    "rebuild PARTITIONS": ("game", "J. Havel"),
    "verify GAME": ("verdict", "valid game, total 31"),
    "show GAME": ("game", "Total 31"),
    "score 9D TD TC JD": ("trick", "scores 9 points"),
    "tricks --pointless --order scarcest": ("trick", " 0\n"),
    "stats": ("stat", "270725"),
    "sql select(42)answer": ("row", "42"),
    "analyse - --goal duel --cards": ("analysis", "proven"),
    "review GAME --goal min --nodes 3000": ("review", "was better"),
    "survey -n 2": ("analysis", "Least total"),
    "count --ranks 2356": ("count", "13,005"),
    "count --ranks 2356 --estimate -n 100": ("estimate", "Standard error"),
    "extremes min-max --nodes 0": ("extreme", "This deal's own greatest total"),
    "deal --today --style manille --pack 32": ("deal", "leads"),
    "deal --stats -n 8": ("stat", "Suit lengths"),
    "simulate --bots ismcts:5 --reward misere": ("game", "ismcts:5"),
    "match --number 2": ("match", " win"),
    "hint -": ("hint", "would play"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_prints_for_a_person_as_json_and_to_a_file(run, command):
    arguments = [{"GAME": GAME_FILES[1], "PARTITIONS": PARTITIONS_FILE}.get(word, word) for word in command.split()]
    kind, text = COMMANDS[command]
    person, machine = run(*arguments, stdin=ENDING), run(*arguments, "--json", "--out", "all.json", stdin=ENDING)
    assert (person.code, machine.code) == (0, 0)
    assert text in person.out
    assert {each["format"] for each in machine.objects} == {f"havilering.{kind}/1"}
    assert json.loads(Path("all.json").read_text()) == machine.objects
    summary = run(*arguments, "--out", "all.parquet", stdin=ENDING)
    assert summary.out.endswith(", in all.parquet\n")
    assert next(havilering.sql("SELECT count(*) AS n FROM 'all.parquet'"))["n"] == len(machine.objects)


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("partitions --ranks 589234", 1, "no pointless partition"),
        ("partitions --ranks 2356 -n 20000 --out p.jsonl", 0, "13,005 in all"),
        ("partitions --order cards --pick first --nodes 100", 3, "--resume 1-"),
        ("partitions -n 99999 --nodes 5000 --out p.jsonl", 0, "--resume 1-"),
        ("partitions --order nowhere", 2, "no file"),
        ("count --ranks 589234", 0, ""),
        ("count --memory 100", 2, "MB of memory"),
        ("solve -n 0", 2, "n must be"),
        ("solve --nodes 1", 3, "limit"),
        ("solve --season monsoon", 2, "season must be"),
        ("solve --total 3", 1, "proven"),
        ("solve --out missing/games.json", 2, "does not exist"),
        ("solve --out games.xyz", 2, "extensions"),
        ("solve --colour", 2, "--colour"),
        ("verify nothing.json", 2, "nothing.json: cannot read it"),
        ("verify -", 2, "empty"),
        ("score 2D 2D 3H 4H", 2, "2D appears twice"),
        ("sql selec", 2, "the query failed"),
        ("sql from(games) --store .", 2, "not a store"),
        ("simulate --bots easy,easy", 2, "one bot or four"),
        ("deal --number 0", 2, "deal number"),
        ("analyse - --goal most", 2, "goal must be"),
    ],
)
def test_exit_codes(run, command, code, message):
    outcome = run(*command.split())
    assert outcome.code == code
    assert message in outcome.err


def test_bad_records_set_the_exit_code_and_hide_nothing(run):
    good = json.dumps(GAMES[1].to_json())
    wrong = good.replace('"total": 31', '"total": 3')
    assert run("verify", "-", stdin=f"{good}\n{wrong}").code == 1
    outcome = run("show", "-", "--out", "kept.jsonl", stdin=f"{wrong}\n{{}}\n{good}")
    assert (outcome.code, [game.line for game in havilering.read("kept.jsonl")]) == (2, [GAMES[1].line])
    for command in ("verify", "rebuild", "show"):
        assert run(command, "-", "--out", "kept.jsonl", stdin="{}").code == 2
        assert run(command, "kept.jsonl", "--out", "kept.jsonl").code == 2
    assert [game.line for game in havilering.read("kept.jsonl")] == [GAMES[1].line]


def test_results_record_their_rules_and_are_read_under_them(run):
    Path("house.toml").write_text("Last = 10")
    solved = run("solve", "--rules", "house.toml", "--json")
    assert solved.objects[0]["rules"] == {"points": {"Last": 10}, "wrap": True}
    assert run("verify", "-", "--json", stdin=solved.out).objects[0]["total"] == 13
    assert run("analyse", "-", "--json", stdin=solved.out).objects[0]["value"] == 13
    assert run("verify", GAME_FILES[0], "--rules", "house.toml").code == 1


def test_a_saved_order_is_walked(run):
    run("tricks", "--pointless", "--order", "scarcest", "--seed", 1, "--out", "order.csv")
    assert next(csv.DictReader(Path("order.csv").read_text().splitlines())).keys() == {"cards", "points", "categories"}
    saved, named = (
        run("partitions", "--json", "--order", *order).objects[0]
        for order in (["order.csv"], ["scarcest", "--seed", 1])
    )
    assert saved["tricks"] == named["tricks"]


def test_names_stay_text(run):
    havilering.write(
        "named.parquet", replace(GAMES[1], players=("[red]x[/red]", "\x1b[2J", "=1+1", "'; DROP TABLE tricks"))
    )
    shown = run("show", "named.parquet").out
    assert "[red]x[/red]" in shown
    assert "\x1b" not in shown
    run("sql", "SELECT unnest(players) AS name FROM 'named.parquet'", "--out", "names.csv")
    assert [row["name"] for row in csv.DictReader(Path("names.csv").read_text().splitlines())][2:] == [
        "'=1+1",
        "'; DROP TABLE tricks",
    ]


def test_colour_and_ascii():
    def shown(**settings):
        return process(
            "score", "9D TD TC JD", env={"FORCE_COLOR": "1", "TERM": "xterm", "PYTHONUTF8": "1"} | settings
        ).stdout

    assert "\x1b[" in shown()
    assert shown(NO_COLOR="1").startswith("9♦ T♦")
    assert shown(NO_COLOR="1", PYTHONIOENCODING="ascii").startswith("9D TD")


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "havilering", "solve", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "duckdb", "ortools", "pyarrow", "matplotlib"}


def test_a_cached_kernel_needs_neither_the_compiler_nor_the_type_checker():
    command = [sys.executable, "-X", "importtime", "-m", "havilering", "solve", "--json"]
    first, warm = (subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(2))
    loaded = {line.rpartition("|")[2].strip() for line in warm.stderr.splitlines()}
    assert warm.stdout == first.stdout != ""
    assert "llvmlite" in loaded
    assert not loaded & {"havilering.jit.compiler", "typeguard"}


def test_a_closed_pipe_ends_quietly():
    with started("solve", "-n", 10**8, "--json") as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.wait(120) == 0
        assert "Error" not in child.stderr.read()


SIGNALS = [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]


@pytest.mark.parametrize(("how", "code"), [*SIGNALS, (signal.SIGKILL, -9)])
def test_a_signal_keeps_the_old_file_and_what_was_found(tmp_path, how, code):
    (out := tmp_path / "games.json").write_text("precious")
    with started("solve", "-n", 10**8, "--out", out) as child:
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".*.part")))
        child.send_signal(how)
        assert child.wait(120) == code
        assert out.read_text() == "precious"
        if how != signal.SIGKILL:
            assert sorted(path.name for path in tmp_path.iterdir()) == ["games.json", "games.partial.json"]
            assert len(json.loads((tmp_path / "games.partial.json").read_text())) >= 8192
            assert "games.partial.json" in child.stderr.read()


@pytest.mark.parametrize(("how", "code", "kept_in"), [(*SIGNALS[0], "bot.partial.npz"), (*SIGNALS[1], "bot.npz")])
def test_a_signal_keeps_a_finished_bot_and_the_training_so_far(tmp_path, how, code, kept_in):
    if kept_in != "bot.npz":
        (tmp_path / "bot.npz").write_text("precious")
    with started("train", "-n", 10**7, "--out", tmp_path / "bot.npz") as child:
        wait_until(lambda: re.search("learnt from [1-9]", child.stderr.readline()))
        child.send_signal(how)
        assert child.wait(120) == code
    assert kept_in == "bot.npz" or (tmp_path / "bot.npz").read_text() == "precious"
    assert len(list(havilering.simulate(bots=tmp_path / kept_in))) == 1


def test_ctrl_c_gives_the_best_analysis_so_far():
    with started("analyse", GAME_FILES[1], "--goal", "duel", "--seconds", 1000, "--json") as child:
        wait_until(lambda: "the estimate is" in child.stderr.readline())
        child.send_signal(signal.SIGINT)
        answer = json.loads(child.communicate(timeout=120)[0])
    assert (child.returncode, answer["status"], len(answer["line"])) == (130, "stopped", 52)


def test_a_full_disk_keeps_the_old_file(tmp_path):
    (out := tmp_path / "tricks.jsonl").write_text("precious")
    ended = process(
        "tricks", "--out", out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    )
    assert (ended.returncode, out.read_text(), os.listdir(tmp_path)) == (2, "precious", [out.name])
    assert "cannot write" in ended.stderr


def test_kernels_also_run_as_plain_python(run):
    commands = [
        "solve --seed 3",
        "partitions -n 5",
        "partitions -n 5 --ranks 2356 --order cards --pick first",
        "partitions -n 5 --ranks 2356 --order scarcest",
        "partitions -n 5 --ranks 2356 --uniform",
        "count --ranks 2356",
        "count --ranks 2356 --estimate --samples 100",
        "simulate --bots random,easy,standard,ismcts:3",
        "hint - --bot expert:8",
        "hint - --bot network",
        *(f"analyse - --goal {goal}" for goal in ("min", "max", "duel")),
    ]

    def uncompiled(command):
        return process(*command.split(), "--json", input=ENDING, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})

    with ThreadPoolExecutor(2) as pool:
        for command, plain in zip(commands, pool.map(uncompiled, commands), strict=True):
            assert plain.stdout == run(*command.split(), "--json", stdin=ENDING).out != "", (command, plain.stderr)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("deal --stats -n 8 --hand 2", "--hand makes no difference"),
        ("stats --season H", "--season makes no difference"),
        ("tricks --seed 1 --out t.csv", "the seed changes nothing"),
        ("count --ranks 2356 --seed 1", "--seed makes no difference"),
        ("count --ranks 2356 --estimate -n 9 --memory 1GB", "--memory makes no difference"),
        ("simulate --bots easy --deal five.jsonl -n 1", "Only the first 1 of the deals"),
        ("survey --workers 1024", "of the 1024 workers"),
    ],
)
def test_what_is_not_used_is_said(run, command, message):
    havilering.write("five.jsonl", havilering.deals(5, number=1))
    outcome = run(*command.split())
    assert (outcome.code, message in outcome.err) == (0, True)


def test_dealing_statistics_follow_the_rules(run):
    Path("house.toml").write_text("Last = 100")
    standard, house = (
        run("deal", "--stats", "-n", 8, "--json", *more).objects for more in ([], ["--rules", "house.toml"])
    )
    assert sum(row.get("points_won", 0) for row in house) > sum(row.get("points_won", 0) for row in standard) + 250
    assert run("deal", "--stats", "--rules", "missing.toml").code == 2


def test_each_front_end_has_its_own_words_for_an_option(run):
    assert 'write it like --holds "0:AS KS 2D"' in run("solve", "--holds", "AS").err
    with pytest.raises(havilering.UsageError, match='write it like holds="0:AS KS 2D"'):
        havilering.solve(holds="AS")
