import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from havilering.clock import clock
from havilering.files import cache
from havilering.jit.source_digest import imported_modules
from helpers import GAME_FILES, ROOT, process, started

ARGUMENTS = ("partitions", "--ranks", "2356", "--order", "cards", "--json")


def test_the_cache_is_shared_reused_mended_and_optional(tmp_path):
    folder = tmp_path / "cache"
    env = os.environ | {"HAVILERING_CACHE": str(folder)}
    (first, said), (second, _) = (
        child.communicate(timeout=240) for child in [started(*ARGUMENTS, env=env) for _ in range(2)]
    )
    assert first == second != ""
    assert "Compiling" in said + _
    assert "Compiling" not in process(*ARGUMENTS, env=env).stderr
    for entry in filter(os.path.isfile, folder.iterdir()):
        entry.write_bytes(entry.read_bytes()[:-9] + b"scribbled")
    (tmp_path / "a file").touch()
    unwritable = started(*ARGUMENTS, env=env | {"HAVILERING_CACHE": str(tmp_path / "a file/cache")})
    mended = process(*ARGUMENTS, env=env)
    assert (mended.stdout, "Compiling" in mended.stderr) == (first, True)
    assert unwritable.communicate(timeout=240)[0] == first


def test_imports_are_found_in_any_form():
    source = b"import a.b\nfrom c import (\n  d as e,\n)\nif f:\n  from . import g\n  from ..h import i\n'import j'"
    assert imported_modules(source, "x.y.z") == {"a.b", "c", "c.d", "x.y", "x.y.g", "x.h", "x.h.i"}


def test_the_entries_used_longest_ago_are_dropped_and_only_our_own(tmp_path, monkeypatch):
    monkeypatch.setenv("HAVILERING_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    used, unused, new = (cache.entry_name("test", number) for number in range(3))
    for age, name in enumerate((used, unused, "notes.txt")):
        (tmp_path / name).write_bytes(bytes(1000))
        os.utime(tmp_path / name, (age, age))
    cache.load(used)
    cache.save(new, bytes(1000))
    assert set(os.listdir(tmp_path)) == {used, new, "notes.txt"}


def test_a_query_on_a_file_needs_no_cache(run, monkeypatch):
    Path("a file").touch()
    monkeypatch.setenv("HAVILERING_CACHE", "a file/cache")
    assert run("sql", "SELECT total FROM games", GAME_FILES[0], "--json").objects[0]["total"] == 5


PROBE = """
import math
from havilering.jit.decorators import kernel
from havilering.jit.hashing import mix

@kernel
def hashed(value):
    if value < 0:
        raise MemoryError
    return mix(value) + int(math.exp(value) % 1.5) + int(1.1**value)
"""


@pytest.fixture(params=["1", "0"], ids=["fast start", "plain path"])
def python(request, tmp_path):
    """Runs a script beside a copy of the package that has one more kernel."""
    shutil.copytree(ROOT / "solver/havilering", tmp_path / "havilering")
    (tmp_path / "havilering/probe.py").write_text(PROBE)
    env = os.environ | {"HAVILERING_CACHE": str(tmp_path / "cache"), "HAVILERING_FAST_START": request.param}

    def output(script):
        start = "import logging, sys; logging.basicConfig(level='INFO'); from havilering.probe import hashed\n"
        done = subprocess.run(
            [sys.executable, "-c", start + script], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout, "Compiling" in done.stderr

    return output


def test_a_kernel_raises_alike_when_fresh_and_when_cached(python):
    script = "try: hashed(-1)\nexcept MemoryError: print('raised')"
    assert [python(script), python(script)] == [("raised\n", True), ("raised\n", False)]


def test_an_edit_under_a_running_process_does_not_poison_the_cache(python):
    edit = "from pathlib import Path; path = Path('havilering/jit/hashing.py')\n"
    edit += "path.write_text(path.read_text().replace('27)', '26)'))"
    old, _ = python(f"{edit}; print(hashed(1))")
    new, _ = python("print(hashed(1))")
    assert old != new
    assert python("print(hashed(1))") == (new, False)


def test_the_plain_path_gives_the_same_games():
    plain = process("solve", "-n", 3, "--json", env=os.environ | {"HAVILERING_FAST_START": "0"})
    assert plain.stdout == process("solve", "-n", 3, "--json").stdout != ""


def test_a_limit_does_not_count_compiling():
    before = clock.now()
    with clock.paused():
        start = clock.now()
        time.sleep(0.01)
        assert clock.now() == start >= before
