"""The kernels that write and read text, beside the plain writer and reader."""

import csv
import dataclasses
import io
import json
import random

import pytest

import havilering
from havilering.checking.batches import GameBatch
from havilering.formats.defaults import Defaults
from havilering.formats.json import pieces
from havilering.formats.reader import batched_entries, entries
from helpers import random_rules

AWKWARD = ('=Zoë "Z", \\', "♠\n", "", "}{")


def games(seed, count=70):
    rules = random_rules(seed) if seed else None
    (batch,) = havilering.simulate(count, seed=seed + 1, bots="random", rules=rules, season="DHSC"[seed % 4]).batches()
    return dataclasses.replace(batch, players=AWKWARD) if seed % 2 else batch


@pytest.mark.parametrize("extension", [".jsonl", ".json", ".csv"])
@pytest.mark.parametrize("seed", range(3))
def test_a_batch_has_the_bytes_of_its_objects(seed, extension, tmp_path):
    batches = [games(seed), games(seed, 3), *havilering.solve(65).batches()]
    havilering.write(quick := tmp_path / f"quick{extension}", batches)
    havilering.write(plain := tmp_path / f"plain{extension}", [game for batch in batches for game in batch])
    assert quick.read_bytes() == plain.read_bytes()


@pytest.mark.parametrize("extension", [".jsonl", ".json", ".csv"])
def test_so_do_partitions_and_verdicts(extension, run, tmp_path):
    run("partitions", "-n", 300, "--out", quick := tmp_path / f"quick{extension}")
    havilering.write(plain := tmp_path / f"plain{extension}", havilering.partitions(300))
    assert quick.read_bytes() == plain.read_bytes()
    run("solve", "-n", 300, "--out", 'a "b".json')
    run("verify", 'a "b".json', "--out", quick)
    havilering.write(plain, havilering.verify_file('a "b".json'))
    assert quick.read_bytes() == plain.read_bytes()


def laid_out(objects, chance):
    keys = chance.sample(list(objects[0]), len(objects[0]))
    objects = [{key: each[key] for key in keys if key in each} | each for each in objects]
    style = chance.choice([{"separators": (",", ":")}, {}, {"indent": 1}, {"indent": "\t"}])
    style |= {"ensure_ascii": chance.random() < 0.5}
    if chance.random() < 0.5:
        return json.dumps(objects, **style)
    return chance.choice(["\n", "\r\n", "", " "]).join(json.dumps(each, **style) for each in objects)


def outcome(text, monkeypatch, shortest):
    monkeypatch.setattr(pieces, "SHORTEST_IN_BULK", shortest)
    monkeypatch.setattr("havilering.formats.csv.reader.FEWEST_IN_BULK", shortest)
    data, told = text.encode(), []
    read = [
        (str(entry.place), str(entry.value) if isinstance(entry.value, Exception) else entry.value.to_json())
        for entry in entries(io.BytesIO(data), Defaults(tell=told.append))
    ]
    return read, told, list(havilering.verify_file(io.BytesIO(data)))


@pytest.mark.parametrize("seed", range(12))
def test_any_layout_is_read_in_bulk_and_as_the_plain_reader_reads_it(seed, monkeypatch):
    chance = random.Random(seed)
    objects = [game.to_json() for batch in (games(seed % 4, 20), games(0, 20)) for game in batch]
    chance.shuffle(objects[5]["hands"][0])
    text = laid_out(objects, chance)
    assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0)
    assert {type(entry.value) for entry in batched_entries(io.BytesIO(text.encode()), Defaults())} == {GameBatch}


def test_records_that_straddle_the_pieces_keep_their_places(monkeypatch):
    monkeypatch.setattr("havilering.files.streams._BLOCK_BYTES", 40_000)
    objects = [game.to_json() for game in games(1, 300)]
    objects[200]["total"] += 1
    del objects[100]["seasonal_suit"]
    for text in (json.dumps(objects, ensure_ascii=False, indent=0), "\n# a note\n".join(map(json.dumps, objects))):
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0)


def damaged(text, chance):
    at = chance.randrange(len(text))
    match chance.randrange(5):
        case 0:
            return text[:at] + text[at + chance.randint(1, 12) :]
        case 1:
            return text[:at] + chance.choice([*'[]{}",:\\ 0-.e\0é', "null", '"dealer":0,', '"15",']) + text[at:]
        case 2:
            return text[:at] + text[max(0, at - chance.randint(1, 40)) :]
        case 3:
            return text[:at]
    alike = next((kind for kind in ("0123456789", "DHSC", "TJQKA") if text[at] in kind), '[]",0x')
    return text[:at] + chance.choice(alike) + text[at + 1 :]


@pytest.mark.parametrize("seed", range(4))
def test_no_falsified_or_malformed_record_passes(seed, monkeypatch):
    """`.ci/run` runs this again with every index checked."""
    chance, objects = random.Random(seed), [game.to_json() for game in games(seed, 3)]
    for _ in range(150):
        text = damaged(laid_out(objects, chance), chance)
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0), text


def as_csv(batches, folder):
    havilering.write(folder / "games.csv", batches)
    return (folder / "games.csv").read_text()


@pytest.mark.parametrize("seed", range(4))
def test_a_csv_is_read_in_bulk_and_as_the_plain_reader_reads_it(seed, monkeypatch, tmp_path):
    monkeypatch.setattr("havilering.formats.csv.reader._CHUNK", 16)
    text = as_csv([games(seed, 20), *havilering.solve(20).batches()], tmp_path)
    assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0)
    assert {type(entry.value) for entry in batched_entries(io.BytesIO(text.encode()), Defaults())} == {GameBatch}


@pytest.mark.parametrize("seed", range(4))
def test_no_falsified_or_malformed_row_passes(seed, monkeypatch, tmp_path):
    chance, (header, _, rows) = random.Random(seed), as_csv([games(seed, 4)], tmp_path).partition("\n")
    for _ in range(150):
        text = f"{header}\n{damaged(rows, chance)}"
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0), text


@pytest.mark.parametrize("column", ["total", "score_02", "score_13", "dealer", "number", "hand0", "line"])
def test_a_false_cell_is_found_among_true_rows(column, monkeypatch, tmp_path):
    rows = list(csv.DictReader(io.StringIO(as_csv([games(0, 5)], tmp_path))))
    rows[2][column] = rows[1][column] if column in ("hand0", "line") else "0"
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    _, _, verdicts = outcome(text.getvalue(), monkeypatch, 0)
    assert [verdict.valid for verdict in verdicts] == [True, True, False, True, True]


def test_a_csv_of_games_has_no_limit_of_size(tmp_path, monkeypatch):
    monkeypatch.setattr("havilering.formats.reader.MOST_DOCUMENT", 1000)
    monkeypatch.setattr("havilering.files.streams._BLOCK_BYTES", 5000)
    havilering.write(path := tmp_path / "games.csv", [batch := games(2, 200)])
    assert list(havilering.read(path)) == list(batch)
