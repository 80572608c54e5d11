import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import havilering
from havilering import UsageError, sql
from havilering.base.notices import messages
from havilering.bots import players
from helpers import ROOT, started, wait_until

pytestmark = pytest.mark.alone
JOB = {"seed": 3, "bots": "ismcts:300,easy,standard,ismcts:300", "reward": "misere"}  # 333 games to a part
SURVEY = {"seed": 3, "nodes": 2000}  # 50 deals to a part


def parts(store):
    return {path.name: path.stat().st_mtime_ns for path in sorted(Path(store).glob("part-*"))}


def test_a_store_resumes_extends_and_mends(tmp_path, caplog):
    whole = list(havilering.survey(130, workers=1, **SURVEY))
    assert list(havilering.survey(70, store=tmp_path, **SURVEY)) == whole[:70]
    before = parts(tmp_path)
    assert list(havilering.survey(60, store=tmp_path, **SURVEY)) == whole[:60]
    assert parts(tmp_path) == before
    assert list(havilering.survey(130, store=tmp_path, workers=2, **SURVEY)) == whole
    assert parts(tmp_path)["part-0000000000.parquet"] == before["part-0000000000.parquet"]
    damaged = tmp_path / "part-0000000001.parquet"
    sound = damaged.read_bytes()
    damaged.write_bytes(sound[:900] + bytes([sound[900] ^ 1]) + sound[901:])
    with pytest.raises(havilering.ReadError, match=r"part-0000000001\.parquet is damaged"):
        list(sql("FROM analyses", store=tmp_path))
    messages.addHandler(caplog.handler)
    assert list(havilering.survey(130, store=tmp_path, **SURVEY)) == whole
    assert "part-0000000001.parquet is damaged" in caplog.text
    assert damaged.read_bytes() == sound
    assert len(os.listdir(tmp_path / "damaged")) == 1
    rows = list(sql("SELECT analysis, value, hands FROM analyses ORDER BY analysis", store=tmp_path))
    assert rows == [
        {"analysis": n, "value": a.value, "hands": list(map(" ".join, a.deal.hands))} for n, a in enumerate(whole, 1)
    ]


def test_a_changed_bot_adds_rows_and_never_replaces_them(run, monkeypatch):
    arguments = ("simulate", "--bots", "easy", "--store", "store", "--json")
    before = run(*arguments, "-n", 4).objects
    changed = players.built_in("random")._replace(name="easy", version=2, iterations=1000)
    monkeypatch.setattr(players, "built_in", lambda name: changed)
    after = run(*arguments, "-n", 5)
    assert after.objects[:4] == before != run(*arguments[:3], "--json", "-n", 4).objects
    assert "mixes rows" in after.err
    seen = run("sql", "--store", "store", "--json", "SELECT game, engine FROM games ORDER BY game")
    assert [row["engine"] for row in seen.objects] == ["easy v1"] * 4 + ["easy v2"]
    assert "easy v1; easy v2" in seen.err


def test_solve_goes_on_from_the_middle_of_a_chunk(tmp_path):
    for n in (3, 100, 70):
        assert list(havilering.solve(n, store=tmp_path)) == list(havilering.solve(n))
    assert list(parts(tmp_path)) == ["part-0000000000.parquet", "part-0000000000_00003.parquet"]


def test_a_different_job_a_second_writer_and_a_foreign_folder_are_refused(tmp_path):
    writing = havilering.solve(9000, store=tmp_path / "store")
    next(writing)
    with pytest.raises(UsageError, match="another process is writing"):
        next(havilering.solve(store=tmp_path / "store"))
    del writing
    with pytest.raises(UsageError, match="it has seed 0, not 1"):
        next(havilering.solve(seed=1, store=tmp_path / "store"))
    with pytest.raises(UsageError, match="not a store"):
        next(havilering.solve(store=tmp_path))


def test_the_views_of_a_store_match_its_games(tmp_path):
    store, rules = tmp_path / "it's [a] store=1", havilering.Rules({"Last": 7})
    games = list(havilering.simulate(1100, bots="easy", store=store, rules=rules))
    rows = sql("SELECT game, total, reduced_total, score_02, score_13 FROM games ORDER BY game", store=store)
    assert [tuple(row.values()) for row in rows] == [
        (n, g.total, g.reduced_total, *g.scores) for n, g in enumerate(games, 1)
    ]
    rows = sql("SELECT cards, winner, score FROM played_tricks WHERE game = 1050 ORDER BY trick", store=store)
    assert [tuple(row.values()) for row in rows] == [(" ".join(t.cards), t.winner, t.score) for t in games[1049].tricks]
    assert list(sql("SELECT count(*) AS n FROM analyses", store=store)) == [{"n": 0}]
    assert list(havilering.simulate(1100, bots="easy", store=store, rules=rules)) == games


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback, and a way to start workers, each in a folder of its own."""
    with ExitStack() as stack:

        def launch(name, *arguments):
            (folder := tmp_path / name).mkdir(exist_ok=True)
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            child = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(child.kill)
            return child

        launch("scheduler", "scheduler", "--port", "0", "--scheduler-file", str(file := tmp_path / "scheduler.json"))
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
        address = json.loads(file.read_text())["address"]
        yield address, lambda name: launch(name, "worker", address, "--nthreads", "1", "--no-nanny")


def test_a_cluster_survives_the_loss_of_a_worker_and_of_the_client(cluster, tmp_path):
    (address, start_worker), store = cluster, tmp_path / "store"
    workers = [start_worker("first"), start_worker("second")]
    arguments = ("survey", "-n", 1500, "--seed", 3, "--nodes", 2000, "--store", store, "--scheduler", address)
    with started(*arguments) as client:
        wait_until(lambda: len(parts(store)) >= 3)
        workers[0].kill()
        wait_until(lambda: len(parts(store)) >= 12)
        client.send_signal(signal.SIGKILL)
    assert len(parts(store)) < 30
    with started(*arguments) as client:
        assert client.communicate(timeout=240)[0].startswith("1,500 analyses")
    rows = sql("SELECT hand, value, line FROM analyses ORDER BY analysis", store=store)
    assert [tuple(row.values()) for row in rows] == [
        (n, a.value, list(a.line)) for n, a in enumerate(havilering.survey(1500, **SURVEY), 1)
    ]
    assert list(havilering.simulate(3, scheduler=address, **JOB)) == list(havilering.simulate(3, **JOB))
    assert list(havilering.solve(3, scheduler=address)) == list(havilering.solve(3))
    wanted = ({"points.15": [2]}, "shares.15>=30%")
    assert havilering.tune(*wanted, n=50, scheduler=address).to_json() == havilering.tune(*wanted, n=50).to_json()
    with pytest.raises(havilering.StoppedError):
        list(havilering.solve(3, scheduler=address, nodes=1))

    # A worker of another version is refused, also when it joins a client that is waiting for one.
    workers[1].kill()
    shutil.copytree(ROOT / "solver/havilering", changed := tmp_path / "changed/havilering")
    (changed / "bots/kernels/decisions.py").write_text(
        (changed / "bots/kernels/decisions.py").read_text() + "# changed\n"
    )
    with started("simulate", "--store", tmp_path / "never", "--scheduler", address) as client:
        assert "no workers" in client.stderr.readline()
        start_worker("changed")
        assert re.search(r"worker tcp://127.0.0.1:\d+ has another version", client.communicate(timeout=240)[1])
    assert (client.returncode, parts(tmp_path / "never")) == (2, {})
    with pytest.raises(UsageError, match="another version"):
        list(havilering.solve(scheduler=address))


def test_after_ctrl_c_a_store_says_what_it_holds(tmp_path):
    store = tmp_path / "store"
    list(havilering.survey(120, store=store, **SURVEY))
    with started("survey", "-n", 10**6, "--seed", 3, "--nodes", 2000, "--store", store) as client:
        wait_until(lambda: len(parts(store)) >= 6)
        client.send_signal(signal.SIGINT)
        said = client.communicate(timeout=240)[1]
    (held,) = sql("SELECT count(*) AS n FROM analyses", store=store)
    assert f"holds {held['n']:,} rows" in said
