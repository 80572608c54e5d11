import os
import resource
import shutil
import subprocess
import sys

import pytest

import havilering
from havilering.jit.source_digest import imported_modules
from helpers import ROOT, SAMPLES, process, started


def test_the_cache_is_shared_reused_mended_and_optional(tmp_path):
    """With a command whose only kernels are the checker's."""
    havilering.write(games := tmp_path / "games.parquet", havilering.solve(64).batches())
    folder = tmp_path / "cache"
    env = os.environ | {"HAVILERING_CACHE": str(folder)}
    children = [started("verify", games, env=env) for _ in range(2)]
    (first, said), (second, said_too) = (child.communicate(timeout=240) for child in children)
    assert first == second != ""
    assert "Compiling the checker" in said + said_too
    assert "Compiling" not in process("verify", games, env=env).stderr
    for entry in filter(os.path.isfile, folder.iterdir()):
        entry.write_bytes(entry.read_bytes()[:-9] + b"scribbled")
    (tmp_path / "a file").touch()
    unwritable = env | {"HAVILERING_CACHE": str(tmp_path / "a file/cache")}
    without = started("verify", games, env=unwritable)
    mended = process("verify", games, env=env)
    assert (mended.stdout, "Compiling" in mended.stderr) == (first, True)
    assert without.communicate(timeout=240)[0] == first
    assert "cannot write to the cache folder" in process("compile", env=unwritable).stderr


def test_imports_are_found_in_any_form():
    source = b"import a.b\nfrom c import (\n  d as e,\n)\nif f:\n  from . import g\n  from ..h import i\n'import j'"
    assert imported_modules(source, "x.y.z") == {"a.b", "c", "c.d", "x.y", "x.y.g", "x.h", "x.h.i"}


PROBE = """
import math
from havilering.jit import Int64s, aligned_zeros, kernel, load_pair, mix, store_pair

@kernel("a probe")
def hashed(value):
    if value < 0:
        raise MemoryError
    if value > 1:
        return hashed(1)
    return mix(value) + int(math.exp(value) % 1.5) + int(1.1**value)

@kernel("a probe")
def swapped(words):
    first, second = load_pair(words)
    store_pair(words, second, first)

@kernel("a probe")
def corner(rows):
    return rows[0, 0]
"""


@pytest.fixture
def python(tmp_path):
    """Runs a script beside a copy of the package that has a few more kernels. Gives its output, and if it compiled."""
    shutil.copytree(ROOT / "solver/havilering", tmp_path / "havilering")
    (tmp_path / "havilering/probe.py").write_text(PROBE)

    def output(script, preexec_fn=None, **settings):
        start = "import logging, numpy; logging.basicConfig(level='INFO'); from havilering.probe import *\n"
        env = os.environ | {"HAVILERING_CACHE": str(tmp_path / "cache"), **settings}
        done = subprocess.run(
            [sys.executable, "-c", start + script],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            preexec_fn=preexec_fn,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout, "Compiling" in done.stderr

    return output


def test_the_cache_survives_a_full_disk_and_damaged_code(python, tmp_path):
    script = "try: hashed(-1)\nexcept MemoryError: print('raised', hashed(5) == hashed(1))"
    raised = "raised True\n"

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert python(script, fill_the_disk, PYTHONDONTWRITEBYTECODE="1") == (raised, True)
    assert [python(script), python(script)] == [(raised, True), (raised, False)]
    (entry,) = (tmp_path / "cache").glob("kernel-*")
    entry.write_bytes(entry.read_bytes().replace(b"\x48", b"\xcc"))
    assert [python(script), python(script)] == [(raised, True), (raised, False)]


def test_an_edit_under_a_running_process_does_not_poison_the_cache(python, tmp_path):
    edit = "from pathlib import Path; path = Path('havilering/jit/hashing.py')\n"
    edit += "path.write_text(path.read_text().replace('27)', '26)'))"
    old, _ = python(f"{edit}; print(hashed(1))")
    new, _ = python("print(hashed(1))")
    assert old != new
    with (tmp_path / "havilering/jit/heap.py").open("a") as unused:
        unused.write("# edited\n")
    assert python("print(hashed(1))") == (new, False)


def test_one_row_and_many_share_their_code_on_a_generic_processor(python):
    script = "words = aligned_zeros((512,), numpy.dtype('i8')); words[0] = 7; swapped(words); print(words[:2])\n"
    script += "print(corner(numpy.ones((ROWS, 3))))"
    assert python(script.replace("ROWS", "1"), NUMBA_CPU_NAME="generic") == ("[0 7]\n1.0\n", True)
    assert python(script.replace("ROWS", "5"), NUMBA_CPU_NAME="generic") == ("[0 7]\n1.0\n", False)


def test_only_a_setting_that_changes_the_code_has_it_compiled_again(python):
    answer, _ = python("print(hashed(1))")
    assert python("print(hashed(1))", NUMBA_NUM_THREADS="2", NUMBA_CACHE_DIR="x") == (answer, False)
    assert python("print(hashed(1))", NUMBA_OPT="1") == (answer, True)


EVERY_KERNEL = """
import gc, importlib, logging, pkgutil, sys, havilering
from havilering.compiling import PARTS
from havilering.jit.decorators import _Kernel

logging.basicConfig(level="INFO")
for part in PARTS:
    part.use()
for module in pkgutil.walk_packages(havilering.__path__, "havilering."):
    if "@kernel(" in open(importlib.util.find_spec(module.name).origin, encoding="utf-8").read():
        importlib.import_module(module.name)
kernels = [each for each in gc.get_objects() if type(each) is _Kernel]
print(*(each._function.__module__ for each in kernels if not each._entry_points))
"""


def test_after_compile_every_kernel_loads_and_none_compiles():
    assert process("compile").returncode == 0
    done = subprocess.run([sys.executable, "-c", EVERY_KERNEL], capture_output=True, text=True)
    assert (done.returncode, "Compiling" in done.stderr, done.stdout.split()) == (0, False, []), done.stderr


def test_stock_numba_gives_the_same_answers():
    command = ("simulate", "-n", 3, "--bots", "random", "--json")
    stock = process(*command, env=os.environ | {"HAVILERING_STOCK_NUMBA": "1"})
    assert stock.stdout == process(*command).stdout != ""


def test_sigterm_in_the_middle_of_compiling_exits_143(tmp_path):
    with started(
        "hint", SAMPLES / "balanced-ending.json", env=os.environ | {"HAVILERING_CACHE": str(tmp_path)}
    ) as child:
        assert any(line.startswith("compiling the master's advice: ") for line in child.stderr)
        child.terminate()
        assert (child.wait(), child.stderr.read().splitlines()[-1]) == (143, "Interrupted.")
