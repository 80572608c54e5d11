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

    async def play(self, table, sent, delays, tasks):
        """`sent` is when each of the table's cards was sent, and by whom."""
        _, reader, _open = await self.send("GET", f"/api/friends-events?table={table}")
        seen, acted = 0, None
        async for line in reader:
            if line.startswith(b"data:"):
                state = json.loads(line[5:])
                for number in range(seen, seen := state["cards_played"]):
                    if sent[number][1] is not self:
                        delays.setdefault((table, number), []).append(time.perf_counter() - sent[number][0])
                is_due = state["own"]["legal"] or (state["felt"]["finished"] and not state["is_over"])
                if is_due and acted != (acted := (seen, state["hands"])):
                    tasks.create_task(self.move(state, sent))

    async def move(self, state, sent):
        await asyncio.sleep(random.uniform(0, 2 * THINKING_SECONDS))
        if legal := state["own"]["legal"]:
            sent[state["cards_played"]] = time.perf_counter(), self
            move = {"action": "play", "card": random.choice(legal), "cards_played": state["cards_played"]}
        else:
            move = {"action": "next", "hands": state["hands"]}
        await self.ask("friends-table", table=state["table"], **move)

    async def search(self):
        while True:
            await self.ask("analyse", **HARD_QUESTION)


async def _seated(invitation):
    first, *others = players = [await Player(invitation).join() for _ in range(4)]
    table = (await first.ask("friends", action="make", name="P0", level="easy", pace="instant", season="D"))["table"]
    for seat, player in enumerate(others, 1):
        await player.ask("friends-table", table=table, action="sit", seat=seat, name=f"P{seat}")
    await first.ask("friends-table", table=table, action="start")
    return table, players


async def _delays(invitation, tables, searchers):
    """For each card, until the last of the other three had it."""
    delays, asker = {}, await Player(invitation).join()
    while (await asker.ask("status"))["compiling"]:
        await asyncio.sleep(0.5)
    seated = [await _seated(invitation) for _ in range(tables)]
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS), asyncio.TaskGroup() as tasks:
            for table, players in seated:
                sent = {}
                for player in players:
                    tasks.create_task(player.play(table, sent, delays, tasks))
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
