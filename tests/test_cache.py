import os
import shutil

from havilering.runtime import cache
from havilering.runtime.kernel_cache import imported_modules
from helpers import ROOT, process, started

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


def test_a_change_to_a_callee_in_another_file_is_noticed(tmp_path):
    shutil.copytree(ROOT / "solver/havilering", tmp_path / "havilering")
    arguments = ("count", "--ranks", "2356", "--estimate", "-n", 50, "--json")
    before = process(*arguments, cwd=tmp_path).stdout
    bits = tmp_path / "havilering/runtime/hashing.py"
    bits.write_text(bits.read_text().replace("shift_right(value, 27)", "shift_right(value, 26)"))
    assert before != process(*arguments, cwd=tmp_path).stdout != ""


def test_imports_are_found_in_any_form():
    source = b"import a.b\nfrom c import (\n  d as e,\n)\nif f:\n  from . import g\n  from ..h import i\n'import j'"
    assert imported_modules(source, "x.y.z") == {"a.b", "c", "c.d", "x.y", "x.y.g", "x.h", "x.h.i"}


def test_only_our_own_long_unused_entries_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("HAVILERING_CACHE", str(tmp_path))
    used, unused, new = (cache.entry_name("test", number) for number in range(3))
    for name in (used, unused, "notes.txt"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    cache.load(used)
    cache.save(new, b"")
    assert set(os.listdir(tmp_path)) == {used, new, "notes.txt"}
