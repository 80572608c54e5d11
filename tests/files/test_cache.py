import os
from pathlib import Path

from havilering.files import cache
from helpers import GAME_FILES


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
