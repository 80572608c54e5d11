import ctypes
import functools
import gc
import io
import json
import logging
import os
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from havilering.cli import main
from havilering.runtime.workspace import Workspaces
from helpers import started

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("long", deadline=None, database=None, max_examples=20_000)
settings.load_profile("seeded")

# A shell starts its background jobs with Ctrl-C ignored. Our children would inherit that, and never stop.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Many tests use other trumps or another pack, and none could wait a minute for each.
os.environ["HAVILERING_TRAINING_GAMES"] = "64"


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
        outcome = Outcome(ended.value.code, *capsys.readouterr())
        assert not (os.environ.get("HAVILERING_ALL_COMPILED") and "Compiling" in outcome.err), "`compile` missed one"
        return outcome

    yield command
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    logging.getLogger("havilering").handlers.clear()


@pytest.fixture(scope="module", autouse=True)
def _give_back_memory():
    """A process runs many modules, and would otherwise keep every search's tables until it ends."""
    yield
    for each in gc.get_objects():
        if type(each) is Workspaces:
            each.clear()
        elif type(each) is functools._lru_cache_wrapper and each.cache_parameters()["maxsize"]:
            each.cache_clear()
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@pytest.fixture(scope="module")
def server():
    with started("web", "--port", 0, "--no-browser", stderr=None) as child:
        yield child.stdout.readline().strip()
        child.kill()


pytest_plugins = ["browsing"]
