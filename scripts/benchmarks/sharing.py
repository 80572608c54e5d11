"""Shared tables under load, on loopback: how soon a card reaches the other three players."""

import asyncio
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
from websockets.asyncio.client import connect

import havilering
from benchmarks.timing import HAVILERING, Row, on_cores, one_core

TABLES, SECONDS = 25, 20
THINKING_SECONDS = 0.25  # on average; people take several times as long
HARD_QUESTION = {"record": next(havilering.deals(number=1000, hand=10)).to_json(), "line": [], "goal": "max"}


class Player:
    """HTTP/1.0, so that a reply is not in chunks. Each request has a connection of its own."""

    def __init__(self, invitation):
        self.invitation, self.cookie = urlsplit(invitation), ""

    async def send(self, method, path, body=""):
        reader, writer = await asyncio.open_connection(self.invitation.hostname, self.invitation.port, limit=1 << 20)
        headers = f"Host: {self.invitation.netloc}\r\nCookie: {self.cookie}\r\nContent-Length: {len(body)}"
        writer.write(f"{method} {path} HTTP/1.0\r\n{headers}\r\n\r\n{body}".encode())
        return (await reader.readuntil(b"\r\n\r\n")).decode(), reader, writer

    async def join(self):
        head, _, writer = await self.send("GET", f"{self.invitation.path}?{self.invitation.query}")
        self.cookie = head.partition("set-cookie: ")[2].partition(";")[0]
        writer.close()
        return self

    async def ask(self, route, **question):
        _, reader, writer = await self.send("POST", f"/api/{route}", json.dumps(question))
        answer = json.loads(await reader.read())
        writer.close()
        assert "error" not in answer, answer
        return answer

    async def sit_at(self, table):
        place = self.invitation.netloc
        address, cookie = f"ws://{place}/api/friends-socket?table={table}", {"Cookie": self.cookie}
        self.socket = await connect(address, origin=f"http://{place}", additional_headers=cookie, proxy=None)

    async def act(self, **action):
        await self.socket.send(json.dumps({"id": str(random.random()), **action}))

    async def play(self, sent, delays, tasks):
        """`sent` is when each of the table's cards was sent, and by whom."""
        seen, acted = 0, None
        async for message in self.socket:
            if not (state := json.loads(message))["felt"]:
                continue
            for number in range(seen, seen := state["cards_played"]):
                if sent[number][1] is not self:
                    delays.setdefault((state["table"], number), []).append(time.perf_counter() - sent[number][0])
            is_due = state["own"]["legal"] or (state["felt"]["finished"] and not state["is_over"])
            if is_due and acted != (acted := (seen, state["hands"])):
                tasks.create_task(self.move(state, sent))

    async def move(self, state, sent):
        await asyncio.sleep(random.uniform(0, 2 * THINKING_SECONDS))
        if legal := state["own"]["legal"]:
            sent[state["cards_played"]] = time.perf_counter(), self
            await self.act(action="play", card=random.choice(legal), cards_played=state["cards_played"])
        else:
            await self.act(action="next", hands=state["hands"])

    async def search(self):
        while True:
            await self.ask("analyse", **HARD_QUESTION)


async def _seated(invitation):
    players = [await Player(invitation).join() for _ in range(4)]
    table = (await players[0].ask("friends", name="P0", level="easy", pace="instant", season="D"))["table"]
    for seat, player in enumerate(players):
        await player.sit_at(table)
        await player.act(action="sit", seat=seat, name=f"P{seat}")
        while not json.loads(await player.socket.recv())["acks"]:
            pass
    await players[0].act(action="start")
    return players


async def _delays(invitation, tables, searchers):
    """For each card, until the last of the other three had it."""
    delays, asker = {}, await Player(invitation).join()
    while (await asker.ask("status"))["compiling"]:
        await asyncio.sleep(0.5)
    seated = [await _seated(invitation) for _ in range(tables)]
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS), asyncio.TaskGroup() as tasks:
            for players in seated:
                sent = {}
                for player in players:
                    tasks.create_task(player.play(sent, delays, tasks))
            for _ in range(searchers):
                tasks.create_task(asker.search())
    return [max(each) for each in delays.values() if len(each) == 3]


def _under_load(tables, searchers):
    with tempfile.TemporaryDirectory() as folder:
        options = ["--share", "--listen", "127.0.0.1", "--port", "0", "--no-browser", "--record", folder]
        with one_core():
            server = subprocess.Popen([*HAVILERING, "web", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            with on_cores(min(os.sched_getaffinity(0))):
                delays = asyncio.run(_delays(server.stdout.readline().decode().strip(), tables, searchers))
            megabytes = psutil.Process(server.pid).memory_info().rss >> 20
        finally:
            server.kill()
            server.wait()
    slow = 1000 * statistics.quantiles(delays, n=20)[-1]
    return slow, f"{slow:.0f} ms for 95% of {len(delays):,} cards; {megabytes} MB"


def shared_tables():
    """The server has one core, and the players another. The baseline is one table alone."""
    alone, alone_in_words = _under_load(1, 0)
    for searchers, beside in ((0, ""), (4, ", while guests run four searches")):
        slow, in_words = _under_load(TABLES, searchers)
        work = f"a card reaches the other three, at {TABLES} tables of scripted players{beside}"
        yield Row(work, in_words, f"one table: {alone_in_words}", alone / slow)
