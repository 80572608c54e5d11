import http.client
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import havilering
from havilering.web import viewer
from havilering.web.asking import Question, Setting
from helpers import GAMES, process, wait_until

OPTIONS = {"deal": 42, "season": "H", "style": "whist", "opponents": "standard", "partner": "easy", "address": "here"}
OPTIONS |= {"finish": "trick"}
# Its bound stays a tenth above its best line, so the search does not end by itself.
HARD_QUESTION = {"record": next(havilering.deals(number=1000, hand=10)).to_json(), "line": [], "goal": "max"}


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server).netloc, timeout=240)
    connection.request(
        "GET" if body is None else "POST", path, json.dumps(body) if isinstance(body, dict) else body, headers
    )
    response = connection.getresponse()
    return response.status, response.read().decode()


def table(server, **question):
    status, text = request(server, "/api/table", OPTIONS | question)
    assert status == 200, text
    return json.loads(text), text


def test_only_its_own_pages_are_answered(server):
    assert server.startswith("http://127.0.0.1:")
    assert request(server, "/")[0] == request(server, "/", Origin=server[:-1])[0] == 200
    assert request(server, "/", Host="elsewhere.invalid")[0] == 403
    assert request(server, "/api/opened", {}, Origin="http://elsewhere.invalid")[0] == 403
    assert request(server, "/api/opened", {}, Origin="null")[0] == 403
    assert request(server, "/static/../server.py")[0] == request(server, "/static/%2e%2e/server.py")[0] == 404
    assert request(server, "/api/open", b" " * ((2 << 20) + 1))[0] == 413
    assert "cannot listen" in process("web", "--port", urlsplit(server).port).stderr


@pytest.mark.parametrize("name", ["solve", "follow", "puzzle", "table", "lab", "analyse", "rebuild"])
def test_a_bad_question_gets_a_clear_answer(server, name):
    wrong = OPTIONS | {
        "record": GAMES[0].to_json(),
        "line": ["2D"] * 9,
        "moves": [["2D"] * 9],
        "action": "play",
        "season": "X",
    }
    for body in (b"\xff", b"[]", {}, wrong):
        status, text = request(server, f"/api/{name}", body)
        assert (status, list(json.loads(text))) == (400, ["error"])


def test_it_answers_during_a_search():
    endless = (
        "import logging; logging.basicConfig(level='INFO');"
        "from havilering.web import server, viewer; viewer.SEARCH_SECONDS = 1e6;"
        "server.serve(None, 0, False, None, None, ())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with ThreadPoolExecutor(2) as pool, subprocess.Popen([sys.executable, "-c", endless], **pipes) as child:
        try:
            server = child.stdout.readline().strip()
            search = pool.submit(request, server, "/api/analyse", HARD_QUESTION)
            wait_until(lambda: "a line scores" in child.stderr.readline())
            pool.submit(child.stderr.read)  # a full pipe would block the server
            assert [request(server, "/api/lab", {"picture": "hands"})[0] for _ in range(5)] == [200] * 5
            assert not search.done()
        finally:
            child.kill()


def test_a_search_is_limited(monkeypatch):
    monkeypatch.setattr(viewer, "SEARCH_SECONDS", 0.01)
    answer = viewer.analyse(Question(json.dumps(HARD_QUESTION).encode(), Setting()))
    assert answer["lower"] < answer["upper"]


def test_the_table_never_sends_another_seats_cards(server):
    state, text = table(server, moves=[], action="resume")
    assert request(server, "/api/table", OPTIONS | {"moves": state["moves"], "action": "reveal"})[0] == 400
    for _ in range(2):
        while not state["finished"]:
            for text in (text, table(server, moves=state["moves"], action="hint")[1]):  # noqa: B020
                assert set(
                    re.findall(
                        r'"([2-9TJQKA][DHSC])"',
                        text.replace(json.dumps(state["moves"][:-1], separators=",:")[1:-1], ""),
                    )
                ) == {*state["hand"], *state["moves"][-1]}
            state, text = table(server, moves=state["moves"], action="play", card=state["legal"][0])
        games = havilering.parse(state["details"])
        assert [list(game.line) for game in games] == state["moves"]
        assert table(server, moves=state["moves"], action="reveal")[0]["all_hands"] == games[-1].to_json()["hands"]
        state, text = table(server, moves=state["moves"], action="next")
    assert state["before"] == [sum(game.scores[side] for game in games) for side in (0, 1)]
