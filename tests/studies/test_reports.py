import os
import re
from pathlib import Path

from helpers import GAME_FILES, GAMES, SAMPLES


def test_a_report(run):
    name = "<b>$x$"
    run("simulate", "-n", 20, "--bots", "easy", "--store", name)
    run("survey", "-n", 3, "--goal", "max", "--nodes", 50, "--out", "greatest.jsonl")
    outcome = run(
        "report",
        name,
        "greatest.jsonl",
        *GAME_FILES,
        SAMPLES / "app-log.json",
        "--out",
        "r.html",
        "--plots",
        "plots",
        "--json",
    )
    assert outcome.objects == [
        {"format": "havilering.report/1", "path": "r.html", "games": 28, "analyses": 3, "skipped": 0}
    ]
    page = Path("r.html").read_text()
    mean = (sum(game.total for game in GAMES) + 26) / 8
    assert f"<td>total</td><td>8</td><td>{mean:.2f}</td><td>5</td><td>31</td>" in page
    assert (
        f"<td>{min(game.reduced_total for game in GAMES)}</td><td>{max(game.reduced_total for game in GAMES)}</td>"
        in page
    )
    assert "&lt;b&gt;$x$" in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    names = ("games-1-totals", "games-1-scoring", "games-2-totals", "games-2-scoring")
    assert {f"{name}.{kind}" for name in names for kind in ("png", "svg", "csv")} <= set(os.listdir("plots"))
    assert ("<h2>Dealing" in page, "A limit stopped 3 deals" in page) == (False, True)
    assert run("report", "nothing", "--out", "r.html").code == 2
    assert Path("r.html").read_text() == page


def test_a_report_says_that_it_leaves_out_a_short_hand(run):
    outcome = run("report", *sorted(SAMPLES.glob("app-log*.json")), "--out", "r.html", "--json")
    assert (outcome.code, outcome.objects[0]["games"]) == (0, 3)  # A person played the short one, so it is reported on.
    assert "Left out of the totals: 1 unfinished hand" in outcome.err
