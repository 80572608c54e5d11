import csv
import io
import itertools
import json
import signal
import statistics

import numpy as np
import pytest

import havilering
from havilering import BotError, balance, compare, simulate
from havilering.results.comparisons import SCALE_FREE_TITLES
from havilering.results.measures import measure_of
from havilering.rules.house import STANDARD_POINTS
from havilering.studies.intervals import deviation_samples, proportion, ratio_samples, share_of
from havilering.studies.match_courses import match_courses
from helpers import GAMES, started, wait_until


def any_card(view, rng):
    return rng.choice(view.legal_cards)


@pytest.fixture
def bot_file(tmp_path):
    path = tmp_path / "My Bots.py"
    path.write_text("def First(view, rng):\n    return view.legal_cards[0]\n")
    return path


def test_a_users_bot_repeats_and_plays_wherever_a_built_in_one_does(bot_file):
    bots = [any_card, "easy", f"{bot_file}:First", "standard"]
    games = list(simulate(6, bots=bots, workers=1))
    assert games == list(simulate(6, bots=bots, workers=2))
    assert games[0].players == ("any_card", "easy", f"{bot_file}:First", "standard")
    assert all(map(havilering.verify, games))
    assert max(havilering.match(number=1, bots=any_card).scores) >= 121
    assert balance(n=4, bots=any_card)[0].bots == "any_card"


def test_a_store_notices_an_edited_bot_and_never_loads_one(bot_file, tmp_path):
    store = tmp_path / "store"
    list(simulate(2, bots=f"{bot_file}:First", store=store))
    bot_file.write_text(bot_file.read_text().replace("[0]", "[-1]"))
    list(simulate(4, bots=f"{bot_file}:First", store=store))
    bot_file.write_text("raise SystemExit")
    assert list(havilering.sql("SELECT count(DISTINCT engine) AS n FROM games", store=store)) == [{"n": 2}]


def test_bots_are_sent_to_dask_workers(bot_file):
    from distributed import LocalCluster

    bots = [lambda view, rng: rng.choice(view.legal_cards), f"{bot_file}:First"] * 2
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert list(simulate(2, bots=bots, scheduler=cluster.scheduler_address)) == list(simulate(2, bots=bots))


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, rng: 1 / 0, "<lambda> raised ZeroDivisionError at test_comparing.py, line"),
        (lambda view, rng: view.unseen[0], "<lambda> broke the rules: trick 1: seat 0 played .. but does not hold it"),
        (lambda view, rng: None, "returned None, which is not a card"),
    ],
)
def test_a_faulty_bot_is_named_with_the_position(bot, message):
    with pytest.raises(BotError, match=message) as caught:
        compare(bot, "easy", 2)
    assert havilering.parse(str(caught.value).partition("The position: ")[2]) == list(havilering.deals(number=1))


@pytest.mark.parametrize("name", ["missing.py:f", "no_such_module:f", "json:nothing", "json:"])
def test_a_bot_that_cannot_be_loaded_is_named(name):
    with pytest.raises(BotError, match=f"cannot load the bot {name}"):
        compare(name, "easy", 2)


def test_a_comparison_is_the_mean_of_both_sides():
    first, second = (simulate(50, seed=4, bots=seats * 2) for seats in (["standard", "easy"], ["easy", "standard"]))
    leads = [(a.scores[0] - a.scores[1] + b.scores[1] - b.scores[0]) / 2 for a, b in zip(first, second, strict=True)]
    lead = compare("standard", "easy", 50, seed=4).lead
    assert lead.mean == pytest.approx(statistics.fmean(leads))
    assert lead.high - lead.mean == pytest.approx(2.0096 * statistics.stdev(leads) / 50**0.5, rel=1e-3)
    assert compare("easy", "easy", 5).lead == (0, 0, 0)


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng, covered = np.random.default_rng(1), np.zeros(2)
    for _ in range(300):
        parts, rest = rng.poisson([[2], [6]], (2, 200))
        measures = [measure_of(each.tolist()) for each in (deviation_samples(rest), ratio_samples(parts, parts + rest))]
        covered += [each.low < truth < each.high for each, truth in zip(measures, (6**0.5, 0.25), strict=True)]
    assert all(270 <= count <= 295 for count in covered)


@pytest.mark.parametrize(("count", "most"), [(2, 2), (7, 20), (30, 45), (31, 7)])
def test_match_courses_equal_playing_the_hands_in_turn(count, most):
    points = (
        np.random.default_rng(count).integers(1, most + 1, (2, count, 3, 1))
        * np.eye(2, dtype=int)[np.random.default_rng(most).integers(0, 2, (2, count, 3))]
    )

    def course(first_dealer, start):
        scores, first_to_half = np.zeros(2), None
        for hands in itertools.count():
            for trick in points[(first_dealer + start + hands) % 2, (start + hands) % count]:
                scores += trick
                if first_to_half is None and scores.max() >= 60.5:
                    first_to_half = scores.argmax()
                if scores.max() >= 121:
                    return hands + 1, scores.argmax(), np.ptp(scores) / 121, first_to_half != scores.argmax()

    found = np.stack(match_courses(points, 121)[:4], axis=-1)
    assert found == pytest.approx(np.array([[course(first, start) for start in range(count)] for first in (0, 1)]))


def test_a_rare_share_is_covered_and_never_leaves_its_range():
    chance, covered, truth = np.random.default_rng(1), 0, 12 * 0.001 / (30 + 12 * 0.001)
    for _ in range(400):
        parts = 12 * chance.poisson(0.001, 300)
        totals = parts + chance.poisson(30, 300)
        share = share_of(ratio_samples(parts, totals), 12 / totals.sum())
        assert 0 <= share.low < share.high <= 1
        covered += share.low <= truth <= share.high
    assert covered >= 380
    assert proportion(1.0, 10).low < 0.8


def test_doubling_every_point_and_the_target_changes_no_measure_of_play():
    doubled = {"points": {name: 2 * points for name, points in STANDARD_POINTS.items()}, "target": 242}
    standard, twice = balance(doubled, 80, bots="random", weaker="random")
    for name in SCALE_FREE_TITLES:
        assert (twice.measures[name], twice.change[name]) == (standard.measures[name], (0, 0, 0))
    assert twice.total.mean == pytest.approx(2 * standard.total.mean)


def test_the_measures_of_play_equal_counting_by_hand():
    (row,) = balance(n=30, seed=2)
    games, choices = list(simulate(30, seed=2, bots="standard")), []
    for game in games:
        position = havilering.Position(game.deal)
        for card in game.line:
            choices.append(len(position.legal_cards))
            position.play(card)
    blanks = [not havilering.score(trick.cards).points for game in games for trick in game.tricks]
    edges = np.array([game.scores[game.dealer % 2] - game.scores[1 - game.dealer % 2] for game in games])
    expected = (statistics.fmean(choices), statistics.fmean(blanks), ((edges > 0) + (edges == 0) / 2).mean())
    assert (row.choices.mean, row.blank_tricks.mean, row.dealer_wins.mean) == pytest.approx(expected, abs=1e-4)
    assert row.skill_wins.mean > 0.6
    assert (row.pointless_game, balance({"ranks": "5TJ"}, 4)[1].pointless_game) == (True, False)


def test_bots_in_two_folders_each_get_their_own_modules(tmp_path):
    for name, index in (("old", 0), ("new", -1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "taste.py").write_text(f"INDEX = {index}\n")
        (tmp_path / name / "bot.py").write_text(
            "def play(view, rng):\n    import taste\n    return view.legal_cards[taste.INDEX]\n"
        )
    old, new = (f"{tmp_path}/{name}/bot.py:play" for name in ("old", "new"))
    expected = compare(lambda view, rng: view.legal_cards[0], lambda view, rng: view.legal_cards[-1], 20).lead
    assert compare(old, new, 20, store=tmp_path / "store").lead == expected
    (tmp_path / "new/taste.py").write_text("INDEX = 0\n")
    assert compare(old, new, 20).lead.mean == 0
    with pytest.raises(havilering.HavileringError, match="versions"):
        compare(old, new, 20, store=tmp_path / "store")


@pytest.mark.parametrize("answer", ["numpy.array(view.legal_cards)", "view", "exit(0)", "iter(()).__next__()"])
def test_whatever_a_bot_returns_or_raises_stops_with_the_position(run, tmp_path, answer):
    (tmp_path / "odd.py").write_text(f"import numpy\ndef play(view, rng):\n    return {answer}\n")
    outcome = run("compare", "odd.py:play", "easy", "-n", "2")
    assert (outcome.code, "The position: " in outcome.err) == (2, True)


def test_a_bots_error_keeps_the_deals_that_were_finished(run, tmp_path):
    fifth = sorted(next(havilering.deals(number=1, hand=5)).hands[0])
    (tmp_path / "frail.py").write_text(
        f"def play(view, rng):\n    assert sorted(view.hand) != {fifth}\n    return view.legal_cards[0]\n"
    )
    outcome = run("compare", "frail.py:play", "easy", "-n", "9", "--json")
    assert (outcome.code, outcome.objects) == (2, run("compare", "frail.py:play", "easy", "-n", "4", "--json").objects)
    assert run("balance", "--bots", "frail.py:play", "-n", "9", "--json").objects[0]["deals"] == 4


def test_ctrl_c_gives_the_result_so_far_and_a_store_resumes(tmp_path):
    store = tmp_path / "store"
    with started("compare", "expert:20", "easy", "-n", 100_000, "--store", store, "--json") as child:
        wait_until(lambda: len(list(store.glob("part-*.parquet"))) > 1)
        child.send_signal(signal.SIGINT)
        found = json.loads(child.communicate()[0])
    assert child.returncode == 130
    assert compare("expert:20", "easy", found["deals"] + 5, store=store) == compare(
        "expert:20", "easy", found["deals"] + 5
    )
    assert found == compare("expert:20", "easy", found["deals"], store=store).to_json()


def test_a_tournament_ranks_by_the_mean_lead(run, tmp_path):
    *pairs, ranking = run("compare", "easy", "standard", "random", "-n", "60", "--json", "--out", "all.csv").objects
    assert pairs == [compare(*pair["bots"], 60).to_json() for pair in pairs]
    assert ranking == havilering.tournament(["easy", "standard", "random"], 60).to_json()
    assert [bot["name"] for bot in ranking["bots"]] == ["standard", "easy", "random"]
    assert ranking["bots"][0]["lead"]["mean"] == pytest.approx(
        (pairs[2]["lead"]["mean"] - pairs[0]["lead"]["mean"]) / 2, abs=1e-4
    )
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 7


def test_sql_reads_several_stores_and_a_repeated_option_is_warned_of(run):
    for name, count in (("a", 2), ("b", 3)):
        assert "played by easy" in run("simulate", "-n", count, "--bots", "easy", "--store", name).out
    query = "SELECT store, count(*) AS n FROM games GROUP BY store ORDER BY store"
    assert [row["n"] for row in run("sql", query, "--store", "a", "--store", "b", "--json").objects] == [2, 3]
    assert "--seed is given 2 times" in run("solve", "--seed", "1", "--seed", "2").err


def test_a_csv_of_games_survives_a_spreadsheet(tmp_path):
    games = list(simulate(2, bots="easy"))
    havilering.write(tmp_path / "games.csv", games)
    header, *rows = csv.reader((tmp_path / "games.csv").read_text().splitlines())
    rows = [[f"{cell}.0" if cell.isdecimal() else cell for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(
        [["My games"], [name.upper() for name in header[::-1]], *(row[::-1] for row in rows)]
    )
    assert havilering.parse(f"sep=;\n{text.getvalue()}   \n") == games


def test_balance_measures_the_games_that_simulate_plays(tmp_path):
    standard, same, dear = balance([{"wrap": True}, {"Last": 30}], 60, seed=2)
    games = list(simulate(60, seed=2, bots="standard"))
    edges = [game.scores[game.dealer % 2] - game.scores[1 - game.dealer % 2] for game in games]
    assert standard.total.mean == pytest.approx(statistics.fmean(game.total for game in games))
    assert standard.dealer_edge.mean == pytest.approx(statistics.fmean(edges), abs=1e-4)
    assert standard.swing.mean == pytest.approx(statistics.stdev(game.scores[0] - game.scores[1] for game in games))
    assert standard.skill == compare("standard", "easy", 60, seed=2).lead
    assert sum(share.mean for share in dear.shares.values()) == pytest.approx(1, abs=1e-3)
    assert not any(change.clear for change in same.change.values())
    assert dear.change["total"].low > 20
    assert dear.change["match_hands"].mean < 0
    havilering.write(tmp_path / "balance.csv", [standard, dear])
    rows = list(csv.DictReader((tmp_path / "balance.csv").read_text().splitlines()))
    assert [row["change_total_clear"] for row in rows] == ["False", "True"]


def test_games_go_to_csv_and_back(tmp_path):
    position = havilering.Position(GAMES[0])
    games = [position.as_game(("=1+1", "a,b", "Zoë", "")), *simulate(3, bots="easy", rules={"Pair": 5})]
    path = tmp_path / "games.csv"
    havilering.write(path, games)
    assert "'=1+1" in path.read_text()
    assert list(havilering.read(path)) == games
    path.write_text(path.read_text().replace(f"\n{games[0].total},", "\n99,", 1))
    assert not next(havilering.verify_file(path)).valid


@pytest.mark.parametrize("name", ["games.parquet", "games.jsonl", "games.csv"])
def test_sql_has_the_store_views_over_files(tmp_path, name):
    games = [*simulate(3, bots="easy"), *simulate(2, bots="easy", rules={"Last": 9})]
    havilering.write(tmp_path / name, games)
    rows = havilering.sql("SELECT reduced_total, score_02, score_13 FROM games ORDER BY game", files=tmp_path / name)
    assert [tuple(row.values()) for row in rows] == [(game.reduced_total, *game.scores) for game in games]


def test_parquet_has_the_sides_scores(tmp_path):
    import pyarrow.parquet as pq

    match = havilering.match(number=1)
    for results, records in (([match], [match]), (match.games, match.games), (havilering.solve(70).batches(), None)):
        havilering.write(tmp_path / "out.parquet", results)
        rows = pq.read_table(tmp_path / "out.parquet").to_pylist()
        expected = [record.scores for record in records or havilering.solve(70)]
        assert [(row["score_02"], row["score_13"]) for row in rows] == expected
        assert all(havilering.verify_file(tmp_path / "out.parquet"))


def test_the_commands_keep_their_json_clean_and_make_a_page(run, tmp_path):
    (tmp_path / "loud.py").write_text("def bot(view, rng):\n    print('hm')\n    return view.legal_cards[0]\n")
    outcome = run("compare", f"{tmp_path}/loud.py:bot", "easy", "-n", "2", "--json")
    assert (json.loads(outcome.out)["deals"], "hm" in outcome.err) == (2, True)
    (tmp_path / "<b>.toml").write_text("Last = 9")
    assert run("balance", tmp_path / "<b>.toml", "-n", "4", "--out", tmp_path / "page.html").code == 0
    assert "&lt;b&gt;: 4 deals" in (tmp_path / "page.html").read_text()


def test_a_review_adds_up_a_match(run, tmp_path):
    match = havilering.match(number=1, target=40, bots="random")
    havilering.write(tmp_path / "match.json", match)
    printed = run("review", tmp_path / "match.json", "--goal", "seen", "--seat", "1").out
    loss = sum(havilering.review(game, "seen", seat=1).players[0].loss for game in match.games)
    assert f"Seat 1 gave up {round(loss, 2)} in {len(match.games)} hands" in printed
    assert [game.line for game in havilering.parse(printed)] == [game.line for game in match.games]
