"""The kernels that write and read text, beside the plain writer and reader."""

import csv
import dataclasses
import functools
import io
import json
import random

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import havilering
from havilering.checking.batches import GameBatch
from havilering.formats.bulk import pieces
from havilering.formats.defaults import Defaults
from havilering.formats.reader import batched_entries, entries
from helpers import random_rules

AWKWARD = ('=Zoë "Z", \\', "♠\n", "", "}{")


def games(seed, count=70):
    rules = random_rules(seed) if seed else None
    (batch,) = havilering.simulate(count, seed=seed + 1, bots="random", rules=rules, season="DHSC"[seed % 4]).batches()
    return dataclasses.replace(batch, players=AWKWARD) if seed % 2 else batch


@pytest.mark.parametrize("extension", [".jsonl", ".json", ".csv"])
@pytest.mark.parametrize("seed", range(2))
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
    monkeypatch.setattr("havilering.formats.parquet.files.FEWEST_IN_BULK", shortest)
    data, told = text.encode() if isinstance(text, str) else text, []
    read = [
        (str(entry.place), str(entry.value) if isinstance(entry.value, Exception) else entry.value.to_json())
        for entry in entries(io.BytesIO(data), Defaults(tell=told.append))
    ]
    return read, told, list(havilering.verify_file(io.BytesIO(data)))


@pytest.mark.parametrize("seed", range(6))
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


@pytest.mark.parametrize("seed", range(2))
def test_no_falsified_or_malformed_record_passes(seed, monkeypatch):
    """`.ci/run` runs this again with every index checked."""
    chance, objects = random.Random(seed), [game.to_json() for game in games(seed, 3)]
    for _ in range(150):
        text = damaged(laid_out(objects, chance), chance)
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0), text


def as_csv(batches, folder):
    havilering.write(folder / "games.csv", batches)
    return (folder / "games.csv").read_text()


@pytest.mark.parametrize("seed", range(2))
def test_a_csv_is_read_in_bulk_and_as_the_plain_reader_reads_it(seed, monkeypatch, tmp_path):
    text = as_csv([games(seed, 20), *havilering.solve(20).batches()], tmp_path)
    assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0)
    assert {type(entry.value) for entry in batched_entries(io.BytesIO(text.encode()), Defaults())} == {GameBatch}


@pytest.mark.parametrize("seed", range(2))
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


def partitions(seed, count=70):
    """Those of odd seeds score points, and the others have cursors."""
    if seed % 2:
        return [game.partition for game in games(seed, count)]
    return list(havilering.partitions(count, seed=seed, rules={"Pair": 0} if seed else None))


def deals(seed, count=70):
    return list(games(seed, count).deals)


KINDS = {"games": lambda seed, count: list(games(seed, count)), "partitions": partitions, "deals": deals}


@pytest.mark.parametrize("extension", [".jsonl", ".json", ".parquet"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_every_kind_is_read_and_written_in_bulk_as_its_objects_are(seed, kind, extension, monkeypatch, tmp_path):
    records = KINDS[kind](seed, 70)
    havilering.write(plain := tmp_path / f"plain{extension}", records)
    assert outcome(plain.read_bytes(), monkeypatch, 10**9) == outcome(plain.read_bytes(), monkeypatch, 0)
    batches = [entry.value for entry in batched_entries(plain, Defaults())]
    assert (len(batches) < 4, list(havilering.read(plain))) == (True, records)
    havilering.write(quick := tmp_path / f"quick{extension}", batches)
    if extension == ".parquet":
        assert pq.read_table(quick).equals(pq.read_table(plain))
    else:
        assert quick.read_bytes() == plain.read_bytes()


@pytest.mark.parametrize("kind", ["partitions", "deals"])
@pytest.mark.parametrize("seed", [1])
def test_no_falsified_partition_or_deal_passes(seed, kind, monkeypatch):
    chance, objects = random.Random(seed), [record.to_json() for record in KINDS[kind](seed, 4)]
    for _ in range(150):
        text = damaged(laid_out(objects, chance), chance)
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0), text


def test_no_falsified_csv_of_partitions_passes(monkeypatch, tmp_path):
    chance, (header, _, rows) = random.Random(0), as_csv(partitions(0, 5), tmp_path).partition("\n")
    for _ in range(300):
        text = f"{header}\n{damaged(rows, chance)}"
        assert outcome(text, monkeypatch, 10**9) == outcome(text, monkeypatch, 0), text
    assert [
        len(entry.value)
        for entry in batched_entries(tmp_path / "games.csv", Defaults())
        if entry.place.lines is not None
    ] == [4]


def falsified(value, chance):
    if isinstance(value, list) and value and chance.random() < 0.8:
        at = chance.randrange(len(value))
        return [*value[:at], falsified(value[at], chance), *value[at + 1 :]]
    if isinstance(value, list):
        return chance.choice([value[1:], None, value * 2])
    if isinstance(value, str) and value:
        return chance.choice([damaged(value, chance), None])
    return None if value is None else chance.choice([None, -1, 0, 3, 4, 99])


@pytest.mark.parametrize("kind", KINDS)
def test_no_falsified_row_of_parquet_passes(kind, monkeypatch, tmp_path):
    havilering.write(path := tmp_path / "true.parquet", KINDS[kind](2, 4))
    chance, true = random.Random(0), pq.read_table(path)
    for _ in range(150):
        rows = true.to_pylist()
        row, column = chance.choice(rows), chance.choice(true.column_names)
        row[column] = falsified(row[column], chance)
        pq.write_table(
            pa.Table.from_pylist(rows, true.schema), data := io.BytesIO(), use_dictionary=chance.random() < 0.5
        )
        assert outcome(data.getvalue(), monkeypatch, 10**9) == outcome(data.getvalue(), monkeypatch, 0), row


@pytest.mark.parametrize("extension", [".jsonl", ".csv", ".parquet"])
def test_tricks_and_verdicts_in_bulk_are_as_their_objects(extension, run, tmp_path):
    def content(name):
        return pq.read_table(name) if extension == ".parquet" else (tmp_path / name).read_bytes()

    havilering.write("deals.json", havilering.deals(300, number=1))
    run("verify", "deals.json", "--out", "quick" + extension)
    havilering.write("plain" + extension, list(havilering.verify_file("deals.json")))
    assert content("quick" + extension) == content("plain" + extension)
    tricks = functools.partial(havilering.tricks, order="score", rules=random_rules(2, 6))
    havilering.write("quick" + extension, tricks())
    havilering.write("plain" + extension, list(tricks()))
    assert content("quick" + extension) == content("plain" + extension)


@pytest.mark.parametrize("limit", [[], ["--nodes", 14]])
def test_rebuilding_in_bulk_gives_what_each_record_gives_alone(limit, run, monkeypatch):
    """Some of these cannot be played so, some are stopped, and the dealers differ."""
    havilering.write("games.jsonl", [games(1, 90)])
    asked = ["rebuild", "games.jsonl", "--jack", "dealer", "--json", *limit]
    run(*asked)  # A first run may say that it is compiling.
    in_bulk = run(*asked)
    monkeypatch.setattr(pieces, "SHORTEST_IN_BULK", 10**9)
    assert in_bulk == run(*asked)
    assert len({game["dealer"] for game in in_bulk.objects}) > 1
    assert ("stopped after" in in_bulk.err) == bool(limit)


def test_the_iterators_are_arrow_streams_and_lose_nothing(tmp_path):
    havilering.write(path := tmp_path / "games.jsonl", havilering.solve(100))
    for make in (
        lambda: havilering.tricks(rules={"ranks": "2345"}),
        lambda: havilering.partitions(9),
        lambda: havilering.deals(9, number=1),
        lambda: havilering.deals(3, number=1, style="whist"),
        lambda: havilering.solve(9),
        lambda: havilering.simulate(9, bots="random"),
        lambda: havilering.survey(3),
        lambda: havilering.read(path),
    ):
        havilering.write(written := tmp_path / "all.parquet", list(make()))
        next(results := make())
        assert pa.table(results).equals(pq.read_table(written).slice(1))
        assert list(results) == []
    solved = havilering.solve(500)  # noqa: F841 (DuckDB finds it by its name)
    assert duckdb.sql("SELECT count(*), max(total) FROM solved").fetchall() == [(500, 5)]
