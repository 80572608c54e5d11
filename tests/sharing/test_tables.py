"""Who gets in, what they see, and what is kept."""

import hashlib
import hmac
import itertools
import json
import re
import shutil
import signal
import socket
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatus

import havilering
from guests import Guest, SharedSite, play_until, seated
from havilering.dealing.secret_deals import SecretTerms
from havilering.web import addresses
from helpers import GAME_FILES, SAMPLES, process, wait_until

NAMES = ["Andy", "Bea", "<b>Cal</b>", "=Dée"]
RELEASED = SAMPLES / "released/shared-1"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    site = SharedSite(tmp_path_factory.mktemp("evening")).start(GAME_FILES[0])
    yield site
    site.kill()


def test_nothing_is_served_without_the_invitation(shared):
    stranger, guest, host = Guest(shared, ""), Guest(shared), Guest(shared, shared.hosts_link)
    paths = [
        "/",
        "/friends",
        "/static/style.css",
        "/join",
        "/join?key=0",
        "/nothing",
        "/api/friends-socket",
        "/api/status",
    ]
    name, token = guest.cookie.partition(".")[0].split("=")
    for stranger.cookie in ("", f"{name}={token}.{'0' * 64}", f"{name}={shared.invitation[-32:]}", f"{name}={token}.é"):
        assert {stranger.send(method, path).status for path in paths for method in ("GET", "POST")} == {401}
    assert guest.send("GET", "/friends").status == 200
    assert guest.send("GET", "/friends", Host="elsewhere.invalid").status == 403
    assert guest.send("POST", "/api/friends", "{}", Origin="http://127.0.0.1:1").status == 403
    assert (guest.ask("opened"), guest.connect()["invitation"]) == (None, None)
    host.open(shared.invitation)
    assert host.ask("opened")["records"]
    assert host.connect()["invitation"]["link"] == shared.invitation
    assert "<h1>You need an invitation" in stranger.send("GET", "/friends").read().decode()
    for who, origin in ((stranger, f"http://127.0.0.1:{shared.port}"), (guest, "http://127.0.0.1:1"), (guest, None)):
        with pytest.raises(InvalidStatus):
            who.connect(origin=origin)


def test_no_reply_of_a_whole_match_holds_an_unseen_card(shared):
    guests, watcher = seated(shared, NAMES[:3]), Guest(shared)
    watcher.table = guests[0].table
    watcher.connect()

    def is_over(state):
        if state["cards_played"] % 10 == 0:
            watcher.ask("friends-record", table=watcher.table)
        return state["is_over"]

    last = play_until(guests, is_over)
    watcher.act("look")
    terms = SecretTerms(bytes.fromhex(last["secret"]), "H", havilering.Rules())
    seen = [(seat, json.loads(text)) for seat, guest in [*enumerate(guests), (None, watcher)] for text in guest.replies]
    states = [(seat, state) for seat, state in seen if state.get("felt")]
    for seat, state in states:
        played = {card for trick in state["felt"]["tricks"] for card in trick["cards"]}
        own = set() if seat is None else set(terms.deal(state["hands"]).hands[seat])
        assert set(re.findall(r"\b[2-9TJQKA][DHSC]\b", json.dumps(state))) == played | own
    for _, reply in seen:
        is_done = reply.get("is_over") or reply.get("winner") is not None
        assert (last["secret"] in json.dumps(reply)) == bool(is_done)
        assert is_done or all(len(game["tricks_score_cards_winner_cats"]) == 13 for game in reply.get("games", []))
    assert len(states) > 500
    assert guests[0].ask("friends-review", table=watcher.table, hand=1)["cards"] == 13


def test_a_seat_is_its_owners_alone(shared):
    guests, other = seated(shared, NAMES[:2]), Guest(shared)
    other.table = guests[0].table
    wait_until(lambda: any(guest.act("look")["own"]["legal"] for guest in guests))
    andy, bea = sorted(guests, key=lambda guest: not guest.state["own"]["legal"])
    state, seat = andy.state, andy.state["seat"]
    move = {"card": state["own"]["legal"][0], "cards_played": state["cards_played"]}
    refusals = {
        "no seat": other.act("play", **move),
        "not your turn": bea.act("play", **move),
        "settled": bea.act("sit", seat=2, name="Bea"),
        "disconnected": bea.act("stand-in", seat=seat),
        "still connected": other.act("claim", seat=seat),
        "another seat": bea.act("claim", seat=seat),
        "a bot's": other.act("claim", seat=3),
        "only the host": andy.act("close"),
        "once it is over": andy.ask("friends-review", table=andy.table, hand=1),
        "must be": andy.act("hint"),
    }
    assert {cause: reply for cause, reply in refusals.items() if cause not in reply["error"]} == {}
    for _ in range(2):  # The second is what a page would send if it had lost the first one's ack.
        assert len(andy.act("play", **move)["own"]["hand"]) == 12
    assert "moved on" in andy.act("play", **move | {"card": andy.state["own"]["hand"][0]})["error"]


def test_names_tables_and_training_are_limited(shared):
    guest, making = Guest(shared), {"level": "easy", "pace": "steady", "season": "D"}
    for name in ("", " ", "x" * 25, "a\u202eb", "master", "NA", "you", "Bot  West", "\u200d", "\u3164", "\u2800"):
        assert "name" in guest.ask("friends", name=name, **making)["error"]
    assert ["table" in guest.ask("friends", name="Eve", **making) for _ in range(6)] == [True] * 5 + [False]
    options = {"deal": 1, "season": "D", "style": "random", "finish": "trick", "address": "", "moves": []}
    rules = {"ranks": "2479JK", "trumps": "none"}
    solo = guest.ask("table", action="hint", opponents="master", partner="easy", rules=rules, **options)
    assert "no bot here has learnt" in solo["error"]


def test_a_bot_stands_in_and_the_host_gives_a_seat_back(shared):
    (andy, bea), new_phone, host = seated(shared, NAMES[:2]), Guest(shared), Guest(shared, shared.hosts_link)
    new_phone.table = host.table = andy.table
    bea.leave()
    wait_until(lambda: "error" not in andy.act("stand-in", seat=1))
    play_until([andy], lambda state: state["cards_played"] > 8)
    claim = new_phone.act("claim", seat=1)["own_request"]
    assert (new_phone.act("look")["own"], andy.act("look")["requests"]) == (None, [])
    assert "only the host" in new_phone.act("give-back", code=claim["code"])["error"]
    assert not host.act("give-back", code=claim["code"])["seats"][1]["has_stand_in"]
    assert (new_phone.act("look")["seat"], bea.act("look")["own"]) == (1, None)
    play_until([andy, new_phone], lambda state: state["finished_hands"])
    record = andy.ask("friends-record", table=andy.table)
    assert (record["stand_ins"], record["secret"], record["winner"]) == ([{"hand": 1, "seat": 1}], None, None)
    (game,) = havilering.parse(json.dumps(record))
    assert len(havilering.review(game, seat="Bea", bot="expert:8").moves) == 13 - len(game.stand_in_cards) < 13


def test_a_match_goes_on_after_a_kill_under_its_own_rules(site, tmp_path):
    (rules := tmp_path / "short.toml").write_text("target = 45")
    shutil.copy(SAMPLES / "released/networks-1.npz", tmp_path / "mine.npz")
    invitation = site.start("--rules", rules, "--bots", tmp_path / "mine.npz").invitation
    page = Guest(site).send("GET", "/friends").read().decode()
    guests = seated(site, NAMES[:3], level=re.search("trained_[0-9a-f]+", page)[0])
    assert str(tmp_path) not in page + "".join(guests[0].replies)
    before = play_until(guests, lambda state: state["cards_played"] > 20 and state["own"]["legal"] == [])
    assert (
        "another server"
        in process("web", "--share", "--listen", "127.0.0.1", "--port", 0, "--record", site.folder).stderr
    )
    site.kill()

    assert site.start().invitation == invitation
    assert guests[0].act("look")["cards_played"] >= before["cards_played"]
    site.kill()
    assert site.start("--new-key").invitation != invitation
    assert guests[0].send("GET", "/").status == guests[0].open(invitation).status == 401
    for guest in guests:
        guest.open(site.invitation)
    last = play_until(guests)
    (file,) = site.folder.glob("match-*.json")
    (record,) = json.loads(file.read_text())
    assert (record["target"], record["secret"], record["games"][0]["players"]) == (
        45,
        last["secret"],
        [*NAMES[:3], "mine.npz"],
    )
    assert not any(
        text[-32:] in file.read_text() for text in (site.invitation, site.hosts_link, guests[0].cookie[:-65])
    )
    assert all(verdict.valid for verdict in havilering.verify_file(site.folder))


def test_the_draws_are_those_that_the_docs_give():
    secret = bytes(range(16))
    words = (
        int(hmac.new(secret, f"3:{draw}".encode(), hashlib.sha256).hexdigest()[:16], 16) for draw in itertools.count()
    )
    pack = list(havilering.DECK)
    for place in range(51, 0, -1):
        other = next(word for word in words if word < 2**64 - 2**64 % (place + 1)) % (place + 1)
        pack[place], pack[other] = pack[other], pack[place]
    deal = SecretTerms(secret, "D", havilering.Rules()).deal(3)
    first_dealer = int(hmac.new(secret, b"0:0", hashlib.sha256).hexdigest()[:16], 16) % 4
    assert SecretTerms(secret, "D", havilering.Rules(), draws_dealer=True).deal(1).dealer == first_dealer
    assert (deal.dealer, *map(set, deal.hands)) == (1, *(set(pack[start : start + 13]) for start in range(0, 52, 13)))


def test_verify_holds_a_record_to_its_secret_and_hash(run, tmp_path):
    match = next(each for file in RELEASED.glob("match-*") for each in json.loads(file.read_text()) if each["secret"])
    other = {"secret": "0" * 32, "secret_hash": hashlib.sha256(bytes(16)).hexdigest()}
    faults = {"have the hash": {"secret": "0" * 32}, "that the secret deals": other, "is missing": {"secret": None}}
    for cause, change in faults.items():
        outcome = run("verify", "-", stdin=json.dumps(match | change))
        assert (outcome.code, cause in outcome.out, "was dealt from" in outcome.err) == (1, True, False)
    outcome = run("verify", "-", stdin=json.dumps(match))
    assert f"was dealt from its secret, whose hash is {match['secret_hash']}" in outcome.err
    assert "unfinished" not in outcome.out


def test_a_record_is_shown_with_its_names_and_reads_back(run):
    match = next(each for file in RELEASED.glob("match-*") for each in json.loads(file.read_text()) if each["secret"])
    match["games"] = [game | {"players": ["Andy", "Bea", "easy", "easy"]} for game in match["games"]]
    *_, last = havilering.parse(json.dumps(match))
    shown = run("show", "-", stdin=json.dumps(match)).out
    assert f"(Andy and South: {last.scores[0]}, Bea and West: {last.scores[1]})" in shown
    assert "seat" not in shown.lower()
    *_, again = havilering.parse(shown)
    assert (again, again.match_scores, again.match_winner) == (last, last.match_scores, match["winner"])


@pytest.mark.parametrize("version", [1, 2])
def test_the_released_folder_opens_and_its_match_goes_on(site, run, version):
    shutil.copytree(released := SAMPLES / f"released/shared-{version}", site.folder)
    assert run("verify", site.folder).code == 0
    (row,) = run("sql", "SELECT count(*) AS hands FROM games WHERE players[1] = 'Andy'", site.folder, "--json").objects
    assert row["hands"] == len(list(havilering.read(site.folder))) > 1
    kept = json.loads((released / "guest.txt").read_text())
    guest = Guest(site.start(), "")
    guest.cookie, guest.table = kept["cookie"], kept["table"]
    assert guest.connect()["own"] == kept["own"]
    site.child.send_signal(signal.SIGINT)
    assert ("ERROR" in site.child.communicate()[1], site.child.returncode) == (False, 130)
    guest.leave()
    with closing(sqlite3.connect(site.folder / "private.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    assert "newer" in run("web", "--share", "--listen", "127.0.0.1", "--port", 0, "--record", site.folder).err


def test_the_home_network_is_found_from_the_interfaces(monkeypatch):
    known = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.168.9.9",
        "eth1": "169.254.1.1",
        "VMware Network Adapter VMnet8": "192.168.80.1",
        "lxdbr0": "192.168.7.1",
        "wlan0": "10.0.0.7",
    }
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in known.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: listed)
    monkeypatch.setattr("psutil.net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in known})
    found = addresses.addresses_of(addresses.address_in("0.0.0.0"), 8121)
    assert (found.own, found.for_guests) == ("http://127.0.0.1:8121", "http://10.0.0.7:8121")
    assert (len(found.others), "http://192.168.80.1:8121" in found.others) == (3, True)
    assert addresses.origin_of("https://Cards.example.org:443/") == "https://cards.example.org"


@pytest.mark.parametrize(
    "options", ["--url x.org --share", "--url https://x.org/a --share", "--listen here --share", "--new-key"]
)
def test_a_bad_option_is_named(run, options):
    outcome = run("web", *options.split())
    assert (outcome.code, options.split()[0] in outcome.err) == (2, True)
