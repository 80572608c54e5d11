"""The plain command gives the right answer."""

import json
import shutil

import pytest

import havilering
from havilering.bots import suited
from havilering.bots.learning.trained import load_trained, shipped
from havilering.bots.learning.training import Trainer
from havilering.results.documents import Chart
from havilering.studies.reports.numbers import book_of
from helpers import GAME_FILES, GAMES, SAMPLES, random_ending

NO_TRUMPS = havilering.Rules(trumps="none")


def test_network_is_trained_once_for_other_trumps_and_kept(monkeypatch):
    trained = suited.suited_networks(NO_TRUMPS)
    assert (trained.rules, trained.games, suited.suited_networks(havilering.Rules({"Pair": 9}))) == (
        NO_TRUMPS,
        64,
        shipped(),
    )
    suited._trained_for.cache_clear()
    monkeypatch.setattr(suited, "Trainer", None)
    assert suited.suited_networks(havilering.Rules({"15": 3}, trumps="none")).digest == trained.digest


def test_every_command_gets_those_networks(run, tmp_path):
    with (tmp_path / "own.npz").open("wb") as file:
        suited.save_trained(suited.suited_networks(NO_TRUMPS), file)
    deals = [*havilering.deals(3, number=1, rules=NO_TRUMPS), GAMES[1].deal]
    mixed = [game.line for game in havilering.simulate(deals=deals, bots="network")]
    assert mixed[:3] == [game.line for game in havilering.simulate(3, bots="own.npz", rules=NO_TRUMPS)]
    assert mixed[3] == list(havilering.simulate(4, deals=GAMES[1].deal, bots="network"))[3].line
    plain, named = (havilering.balance(NO_TRUMPS, 20, **bots)[1] for bots in ({}, {"bots": "own.npz"}))
    assert (plain.bots, plain.measures, plain.training_games) == ("network", named.measures, 64)
    assert havilering.hint(deals[0], cards=True).cards == havilering.hint(deals[0], cards=True, bot="own.npz:320").cards


def test_a_short_training_is_not_taken_for_a_loss_of_skill():
    _, row = havilering.balance(NO_TRUMPS, 4000)
    assert row.change["skill_hands"].mean < -0.02
    assert "skill_hands" not in row.headlines
    assert havilering.tune({"target": [100]}, "skill_hands>=80%", start=NO_TRUMPS, n=200).wants[0].status == "unclear"


def test_each_bot_is_kept_as_soon_as_it_is_trained(tmp_path, monkeypatch):
    class Interrupting(Trainer):
        def run(self, workers):
            if self._rules == NO_TRUMPS:
                raise KeyboardInterrupt
            return super().run(workers)

    monkeypatch.setattr(suited, "Trainer", Interrupting)
    with pytest.raises(KeyboardInterrupt):
        havilering.balance(NO_TRUMPS, 4, train=8, keep_bots=tmp_path)
    assert load_trained(tmp_path / "standard.npz").games == 8


def test_an_old_store_says_which_bots_extend_it(run, tmp_path):
    shutil.copytree(SAMPLES / "released/store-2-balance", "store")
    (tmp_path / "pairs.toml").write_text("Pair = 4")
    command = ("balance", "pairs.toml", "-n", 6, "--store", "store")
    assert "made with --bots standard and --weaker easy" in run(*command).err
    named = run(*command, "--bots", "standard", "--weaker", "easy")
    assert (named.code, "usual rules" in named.out) == (0, True)


def test_tune_finds_its_stores_under_any_name_and_says_which_it_cannot_use(run, tmp_path):
    shutil.copytree(SAMPLES / "released/store-2-tune-sweep", "store")
    for number, path in enumerate(sorted((tmp_path / "store").iterdir())):
        path.rename(path.with_name(f"old-{number}"))
    said = run("tune", "--vary", "trumps=none", "-n", 4, "--store", "store").err
    assert (said.count("Not used"), "trained on 10,000 games" in said) == (1, True)
    assert len(list((tmp_path / "store").iterdir())) == 3


def test_review_judges_play_to_win(run):
    (review,) = run("review", GAME_FILES[1], "--seat", 0, "--bot", "expert:8", "--json").objects
    assert review["goal"] == "seen"


def test_what_would_be_false_is_refused(run, tmp_path):
    assert "always plays for its side" in run("simulate", "--bots", "network", "--reward", "misere").err
    (tmp_path / "low.toml").write_text('ranks = "A23456789TJQK"')
    refused = run("show", "low.toml")
    assert (refused.code, "the ace is always high" in refused.err) == (2, True)
    (tmp_path / "high.toml").write_text('ranks = "AKQJT987"')
    sheet = run("show", "high.toml").out
    assert ("K A 2" in sheet, "seat" in sheet.lower(), "Jack Havel" in sheet) == (False, False, True)


def test_simulate_plays_every_deal_and_goes_on_from_the_cards_played(run, tmp_path):
    begun = havilering.play_cards(GAMES[1].deal, GAMES[1].line[:9])
    havilering.write("deals.jsonl", [*havilering.deals(2, number=1), begun])
    run("simulate", "--deal", "deals.jsonl", "--bots", "random", "--out", "games.jsonl")
    games = list(havilering.read("games.jsonl"))
    assert (len(games), games[2].line[:9]) == (3, begun.line)


def test_many_results_come_as_the_failures_and_a_summary(run):
    games = [game.to_json() for game in havilering.solve(25)]
    games[22]["total"] = 6
    lines = run("verify", "-", stdin="\n".join(map(json.dumps, games))).out.splitlines()
    assert "line 23: invalid" in lines[0]
    assert (lines[1], lines[3].split()) == ("25 verdicts (24 valid; 1 invalid; total 5)", ["5", "24", "#" * 40])
    assert run("survey", "-n", 21).out.startswith("21 analyses (21 proven; values")


def test_a_chart_never_draws_a_bound(tmp_path, monkeypatch):
    monkeypatch.setattr("havilering.studies.reports.numbers._SURVEYS", {"min": (400, 60), "max": (2, 1)})
    parts = list(book_of(havilering.Rules(), 500, "D", 1))
    (chart,) = (part for part in parts if isinstance(part, Chart) and part.name.endswith("-totals"))
    proven = [each.value for each in havilering.survey(40, seed=2, nodes=60) if each.status == "proven"]
    assert 0 < len(proven) < 40
    assert [series.values for series in chart.series] == [{value: proven.count(value) / 40 for value in proven}]


ENDING = random_ending(1, 3)
RESULTS = {
    "analysis": lambda: havilering.analyse(GAMES[4], "min"),
    "cards": lambda: havilering.analyse(ENDING, "max", cards=True),
    "extreme": lambda: havilering.extreme("min-min"),
    "review": lambda: havilering.review(GAMES[0], "min", seat=1),
    "match": lambda: havilering.match(number=3),
    "problem": lambda: next(havilering.puzzles()),
}


@pytest.mark.parametrize(
    ("kind", "falsified"),
    [
        ("analysis", lambda record: {"value": 9, "bound": 9}),
        ("analysis", lambda record: {"bound": record["value"] - 1}),
        ("analysis", lambda record: {"bound": record["value"] + 1, "status": "stopped"}),
        ("analysis", lambda record: {"game": GAMES[4].to_json()}),
        ("cards", lambda record: {"cards": dict.fromkeys(record["cards"], record["value"] + 1)}),
        ("extreme", lambda record: {"value": 4}),
        ("extreme", lambda record: {"bound": 4}),
        ("review", lambda record: {"moves": [record["moves"][0] | {"loss": 3}]}),
        ("review", lambda record: {"moves": [record["moves"][0] | {"best": 9, "value": 9}]}),
        ("match", lambda record: {"winner": 1 - record["winner"]}),
        ("match", lambda record: {"target": 50}),
        ("problem", lambda record: {"clues": [record["clues"][0] | {"trick": 14}]}),
    ],
)
def test_verify_checks_every_claim_that_a_replay_can(run, kind, falsified):
    record = RESULTS[kind]().to_json()
    sound = run("verify", "-", stdin=json.dumps(record))
    assert (sound.code, "was not repeated" in sound.out or "confirm" in sound.out) == (0, kind != "match")
    assert run("verify", "-", stdin=json.dumps(record | falsified(record))).code == 1


def test_the_default_bot_is_network_wherever_it_can_play(run):
    assert run("simulate", "--json").objects[0]["players"] == ["network"] * 4
    assert run("match", "--json").objects[0]["games"][0]["players"] == ["network"] * 4
    assert run("simulate", "--reward", "misere", "--json").objects[0]["players"] == ["ismcts:1000"] * 4
