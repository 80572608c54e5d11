import io
import json
import logging
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from havilering.cli import main
from helpers import started

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("long", deadline=None, database=None, max_examples=20_000)
settings.load_profile("seeded")

# A shell starts its background jobs with Ctrl-C ignored. Our children would inherit that, and never stop.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """The command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["havilering", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main.main()
        return Outcome(ended.value.code, *capsys.readouterr())

    yield command
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    logging.getLogger("havilering").handlers.clear()


@pytest.fixture(scope="module")
def server():
    with started("web", "--port", 0, "--no-browser", stderr=None) as child:
        yield child.stdout.readline().strip()
        child.kill()


pytest_plugins = ["browsing"]
GROUPS = {
    "searches": ("analysis", "bounds", "estimates", "rebuild", "theorem"),
    "designing": ("variants", "puzzles"),
    "laboratory": (
        "constraints",
        "counting",
        "openspiel",
        "partitions",
        "play",
        "position",
        "rules",
        "learning",
        "advice",
    ),
    "commands": ("api", "batches", "cache", "commands"),
    "pages": ("browser", "server"),
}


# The files of `scripts/test --quick`.
QUICK = ("rules", "position", "rebuild", "released", "versions", "writing", "typed_deals", "analysis", "play")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark each test with its file's group, for scripts/test. Any other file is in `others`."""
    for item in items:
        topic = item.path.stem.split("_")[1]
        item.add_marker(next((group for group, topics in GROUPS.items() if topic in topics), "others"))
        if item.path.stem.removeprefix("test_") in QUICK:
            item.add_marker("quick")
