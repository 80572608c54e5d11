"""A shared site on loopback, and scripted guests at its tables."""

import http.client
import json
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from websockets.sync.client import connect

from helpers import started


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class SharedSite:
    def __init__(self, folder):
        self.folder, self.port, self.child = folder, free_port(), None

    def start(self, *options):
        place = ["--listen", "127.0.0.1", "--port", self.port, "--record", self.folder]
        self.child = started("web", "--share", "--no-browser", *place, *options)
        self.invitation = self.child.stdout.readline().strip()
        self.hosts_link = next(line for line in self.child.stderr if "Your own link" in line).split()[-1]
        return self

    def kill(self):
        if self.child.poll() is None:
            self.child.kill()
            assert "Traceback" not in self.child.communicate()[1]


class Guest:
    def __init__(self, site, link=None):
        self.site, self.cookie, self.table, self.replies = site, "", "", []
        self.socket, self.state, self.sent = None, None, 0
        if link != "":
            self.open(link or site.invitation)

    def open(self, link):
        response = self.send("GET", "{0.path}?{0.query}".format(urlsplit(link)))
        self.cookie = (response.getheader("set-cookie") or self.cookie).partition(";")[0]
        return response

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.site.port, timeout=240)
        connection.request(method, path, body, {"Cookie": self.cookie} | headers)
        return connection.getresponse()

    def ask(self, route, **question):
        self.replies.append(self.send("POST", f"/api/{route}", json.dumps(question)).read().decode())
        return json.loads(self.replies[-1])

    def make(self, name, level="standard"):
        self.table = self.ask("friends", name=name, level=level, pace="instant", season="H")["table"]
        return self.table

    def connect(self, **options):
        """Open the page of `table`, in place of any other."""
        self.leave()
        place = f"127.0.0.1:{self.site.port}"
        options = {"origin": f"http://{place}", "additional_headers": {"Cookie": self.cookie}, "proxy": None} | options
        self.socket = connect(
            f"ws://{place}/api/friends-socket?table={self.table}", max_queue=None, **options
        ).__enter__()
        self.connected_to = self.table, self.site.child
        return self.receive()

    def leave(self):
        if self.socket:
            self.socket.close()
        self.socket = None

    def receive(self, timeout=240):
        self.replies.append(self.socket.recv(timeout))
        self.state = json.loads(self.replies[-1])
        return self.state

    def act(self, action, **fields):
        """Return the table as it stands after the action, or its error."""
        if not self.socket or self.connected_to != (self.table, self.site.child):
            self.connect()
        self.sent += 1
        message = {"id": str(self.sent), "action": action} | fields
        self.socket.send(json.dumps(message))
        while not (acks := [ack for ack in self.receive()["acks"] if ack["id"] == message["id"]]):
            pass
        return acks[0] if acks[0]["error"] else self.state

    def move(self):
        """Do whatever is due, if anything is."""
        if not self.socket or self.connected_to != (self.table, self.site.child):
            self.connect()
        with suppress(TimeoutError):
            while True:
                self.receive(0.002)
        state = self.state
        if state["own"]["legal"]:
            return self.act("play", card=state["own"]["legal"][0], cards_played=state["cards_played"])
        is_awaited = state["felt"]["finished"] and not (state["is_over"] or state["seats"][state["seat"]]["is_ready"])
        return self.act("next", hands=state["hands"]) if is_awaited else state


def seated(site, names, **options):
    """In a match that has begun. The first made the table."""
    first, *others = guests = [Guest(site) for _ in names]
    first.make(names[0], **options)
    for seat, guest in enumerate(others, 1):
        guest.table = first.table
        guest.act("sit", seat=seat, name=names[seat])
    first.act("start")
    for guest in others:
        guest.act("look")
    return guests


def play_until(guests, condition=lambda state: state["is_over"]):
    for _ in range(20_000):
        for guest in guests:
            if condition(state := guest.move()):
                return state
    raise AssertionError("it never happened")
