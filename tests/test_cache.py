import os
import shutil

from helpers import ROOT, process, started

ARGUMENTS = ("partitions", "--ranks", "2356", "--order", "cards", "--json")


def test_the_cache_is_shared_reused_mended_and_optional(tmp_path):
    cache = tmp_path / "cache"
    env = os.environ | {"HAVILERING_CACHE": str(cache)}
    (first, said), (second, _) = (
        child.communicate(timeout=240) for child in [started(*ARGUMENTS, env=env) for _ in range(2)]
    )
    assert first == second != ""
    assert "Compiling" in said + _
    assert "Compiling" not in process(*ARGUMENTS, env=env).stderr
    for entry in filter(os.path.isfile, cache.iterdir()):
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
    bits = tmp_path / "havilering/runtime/bits.py"
    bits.write_text(bits.read_text().replace("shift_down(value, 27)", "shift_down(value, 26)"))
    assert before != process(*arguments, cwd=tmp_path).stdout != ""
