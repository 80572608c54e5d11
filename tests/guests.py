"""A shared site on loopback, and scripted guests at its tables."""

import http.client
import json
import socket
from urllib.parse import urlsplit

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
        self.site, self.cookie, self.table, self.replies = site, "", None, []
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
        self.table = self.ask("friends", action="make", name=name, level=level, pace="instant", season="H")["table"]
        return self.table

    def act(self, action, **fields):
        return self.ask("friends-table", table=self.table, action=action, **fields)

    def stream(self):
        """Each state that the server sends."""
        with self.send("GET", f"/api/friends-events?table={self.table}") as response:
            yield from (json.loads(line[5:]) for line in response if line.startswith(b"data:"))

    def move(self):
        """Do whatever is due, if anything is."""
        state = self.act("look")
        if state["own"]["legal"]:
            return self.act("play", card=state["own"]["legal"][0], cards_played=state["cards_played"])
        return self.act("next", hands=state["hands"]) if state["felt"]["finished"] else state


def seated(site, names, **options):
    """In a match that has begun. The first made the table."""
    first, *others = guests = [Guest(site) for _ in names]
    first.make(names[0], **options)
    for seat, guest in enumerate(others, 1):
        guest.table = first.table
        guest.act("sit", seat=seat, name=names[seat])
    first.act("start")
    return guests


def play_until(guests, condition=lambda state: state["is_over"]):
    for _ in range(20_000):
        for guest in guests:
            if condition(state := guest.move()):
                return state
    raise AssertionError("it never happened")
