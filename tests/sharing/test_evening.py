"""An evening's comings and goings, and the limits on the socket."""

import asyncio
import json
import signal
import socket
from types import SimpleNamespace

import anyio
import pytest
from starlette.requests import Request
from websockets.exceptions import ConnectionClosed

import havilering
from guests import Guest, SharedSite, play_until, seated
from havilering.errors import UsageError
from havilering.web import addresses, working
from havilering.web.asking import Question, Setting
from havilering.web.sharing import room
from havilering.web.sharing.invitations import Invitations, Visitor
from havilering.web.sharing.lobby import Lobby
from havilering.web.sharing.names import checked_name, comparable
from havilering.web.sharing.store import Keys, opened_store
from helpers import wait_until


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    (folder / "short.toml").write_text("target = 9")
    site = SharedSite(folder / "record").start("--rules", folder / "short.toml")
    yield site
    site.kill()


def test_two_who_ask_for_a_rematch_meet_at_one_table(shared, run, tmp_path):
    guests = andy, bea, cal = seated(shared, ["Andy", "Bea", "Cal"])
    last, first_table = play_until(guests), andy.table
    assert bea.act("rematch", partners="new")["rematch"] == andy.act("rematch", partners="same")["rematch"]
    cal.table = andy.state["rematch"]
    state = cal.connect()
    assert (state["names"], state["seat"], state["season"]) == (["Andy", "Bot East", "Bea", "Cal"], 3, "H")
    assert state["earlier"] == [{"names": last["names"], "scores": last["scores"]}]
    (record := tmp_path / "match.json").write_text(json.dumps(andy.ask("friends-record", table=first_table)))
    outcome = run("report", record, "--out", "report.html")
    assert ("from 1 game" in outcome.out, "Bot West" in (tmp_path / "report.html").read_text()) == (True, True)
    assert all(havilering.verify_file(record))


def test_a_latecomer_takes_a_bots_seat(shared):
    (andy,), late = seated(shared, ["Andy"]), Guest(shared)
    late.table = andy.table
    wait_until(lambda: andy.act("look")["own"]["legal"])
    before = [card for trick in andy.state["felt"]["tricks"] for card in trick["cards"]]
    assert "already" in late.act("sit", seat=3, name="An\u200ddy")["error"]
    assert late.act("sit", seat=3, name="Dee")["own"]["hand"]
    assert "settled" in late.act("sit", seat=2, name="Dee")["error"]
    play_until([andy, late])
    text = json.dumps(andy.ask("friends-record", table=andy.table))
    game = havilering.parse(text)[0]
    assert (game.players[3], set(game.stand_in_cards)) == ("Dee", set(before) & set(game.hands[3]))


def test_the_others_go_on_when_the_maker_has_gone(shared):
    andy, bea = Guest(shared), Guest(shared)
    bea.table = andy.make("Andy")
    andy.connect()
    bea.act("sit", seat=1, name="Bea")
    assert ("only they" in bea.act("start")["error"], "has gone" in bea.act("free", seat=0)["error"]) == (True, True)
    andy.leave()
    while not bea.receive()["seats"][0]["is_away"]:
        pass
    assert bea.act("free", seat=0)["seats"][0]["name"] is None
    assert bea.act("start")["hands"] == 1


def test_the_host_hears_of_a_request_and_a_maker_keeps_their_powers(shared):
    andy, phone, other, host = Guest(shared), Guest(shared), Guest(shared), Guest(shared, shared.hosts_link)
    phone.table = other.table = table = andy.make("Andy")
    host.connect()
    codes = [guest.act("claim", seat=0)["own_request"]["code"] for guest in (phone, other)]
    assert [request["code"] for request in host.act("look")["requests"]] == codes
    host.act("refuse", table=table, code=codes[1])
    assert other.act("look")["own_request"]["is_refused"]
    assert host.act("give-back", table=table, code=codes[0])["requests"] == []
    assert (phone.act("look")["runs_it"], andy.act("look")["runs_it"]) == (True, False)


def test_an_action_that_is_sent_again_counts_once(shared):
    andy = Guest(shared)
    andy.make("Andy")
    andy.act("sit", seat=1, name="Andy", id="first")
    andy.act("sit", seat=2, name="Andy")
    andy.connect()
    assert andy.act("sit", seat=1, name="Andy", id="first")["seat"] == 2


@pytest.mark.parametrize("messages", [["x" * 5000], ["not JSON"], [json.dumps({"id": "1", "action": "look"})] * 400])
def test_a_socket_that_sends_too_much_is_closed(shared, messages):
    guest = Guest(shared)
    guest.connect()

    def send_all():
        for message in messages:
            guest.socket.send(message)
        while True:
            guest.receive(10)

    with pytest.raises(ConnectionClosed):
        send_all()


def test_no_key_or_secret_is_left_in_the_log(shared):
    table = seated(shared, ["Andy"])[0].table
    beside = b"".join(path.read_bytes() for path in shared.folder.glob("private.sqlite-*"))
    assert [
        text for text in (shared.invitation[-32:], shared.hosts_link[-32:], '"secret"') if text.encode() in beside
    ] == []
    assert table.encode() in (shared.folder / "private.sqlite").read_bytes()


def test_a_hang_up_stops_the_server_quietly(site):
    Guest(site.start()).connect()
    site.child.send_signal(signal.SIGHUP)
    assert ("Traceback" in site.child.communicate()[1], site.child.returncode) == (False, 129)


def test_a_bot_can_be_called_in_for_someone_who_is_idle(tmp_path, monkeypatch):
    monkeypatch.setattr(room, "IDLE_SECONDS", 0.05)
    people = [Visitor(name, is_host=False) for name in "abcd"]

    def asking(**fields):
        return Question(json.dumps(fields).encode(), Setting())

    async def evening(store):
        lobby = Lobby(
            store,
            Invitations(store.keys(False), addresses.addresses_of(addresses.address_in("127.0.0.1"), 1)),
            Setting(),
        )
        table = lobby.make_table(asking(name="A", level="easy", pace="steady", season="D"), people[0])["table"]
        here = lobby._room(table)
        for seat, person in enumerate(people):
            here.arrive(person.browser)
            lobby.act(table, asking(action="sit", seat=seat, name=person.browser), person)
        lobby.act(table, asking(action="start"), people[0])
        turn = here.match.turn
        with pytest.raises(UsageError, match="idle for a minute"):
            here.let_a_bot_stand_in(people[turn - 1], turn)
        here.let_a_bot_stand_in(people[turn - 2], (turn - 2) % 4)
        await asyncio.sleep(0.1)
        here.let_a_bot_stand_in(people[turn - 1], turn)
        here.take_over(people[turn - 2])
        assert [seat.has_stand_in for seat in here.match.table.seats] == [seat == turn for seat in range(4)]

    with opened_store(tmp_path) as store:
        asyncio.run(evening(store))


def test_names_in_any_script_are_allowed_and_look_alikes_are_not():
    names = ["علی\u200cرضا", "❤\ufe0f", "👩\u200d🚀", "\U0001fa77", "Zoë"]
    assert list(map(checked_name, names)) == names
    assert len(set(map(comparable, ["Andy", "An\u200ddy", "ANDY", "\uff21ndy"]))) == 1


def test_the_host_gets_a_cookie_at_the_guests_address_too():
    own, for_guests = "http://127.0.0.1:1", "http://10.0.0.7:1"
    invitations = Invitations(Keys("site", "guest", "host"), addresses.Addresses(own, for_guests, {}))

    def opened(origin, query):
        return invitations.welcome(
            Request({"type": "http", "query_string": query.encode(), "headers": []}), origin
        ).headers

    first = opened(own, "key=host")
    origin, _, query = first["location"].partition("/join?")
    second = opened(origin, query)
    assert (origin, second["set-cookie"], second["location"]) == (for_guests, first["set-cookie"], f"{own}/friends")


def test_a_burst_cannot_pass_the_limit_on_waiting():
    async def burst():
        threads, request = working.Threads(1, 2, may_train=False), SimpleNamespace(receive=anyio.sleep_forever)
        return await asyncio.gather(*(threads.answer(request, int, True) for _ in range(100)), return_exceptions=True)

    assert asyncio.run(burst()).count(0) == 33


def test_the_listener_sends_at_once_and_looks_for_overlaps(monkeypatch):
    tried, real = [], socket.create_server
    monkeypatch.setattr(addresses, "_REUSE_HIDES_OVERLAPS", True)
    monkeypatch.setattr(addresses, "_overlapping", lambda _: ["127.0.0.2"])
    monkeypatch.setattr(socket, "create_server", lambda place, family: tried.append(place[0]) or real(("127.0.0.1", 0)))
    with addresses.listening_socket(addresses.address_in("127.0.0.1"), 1) as listener:
        assert (tried, listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)) == (["127.0.0.2", "127.0.0.1"], 1)
