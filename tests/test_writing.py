import contextlib
import io
import json
import tempfile
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import havilering
from havilering import HavileringError, Rules
from havilering.formats.json_lines import json_lines
from havilering.views.replay import replay_page
from helpers import FREE_PAIRS, GAMES, PARTITIONS, SAMPLES, random_ending, random_position

SAMPLE_BYTES = [
    path.read_bytes() for path in sorted(SAMPLES.rglob("*")) if path.is_file() and path.stat().st_size < 12_000
]
seeds, rules = st.integers(0, 10**6), st.sampled_from([Rules(), FREE_PAIRS])
games = st.builds(
    lambda seed, moves, players, rules, pack:
        replace(random_position(seed, min(moves, pack), rules=rules, pack=pack).as_game(), players=players),
    seeds, st.integers(0, 70), st.tuples(*[st.text(max_size=8)] * 4), rules, st.sampled_from([52, 32]),
)  # fmt: skip
endings = st.builds(
    lambda seed, n, played, rules: random_ending(seed, n, played=played, rules=rules),
    seeds,
    st.integers(1, 13),
    st.integers(0, 3),
    rules,
)


def round_trip(records, extension):
    with tempfile.TemporaryDirectory() as folder:
        havilering.write(path := Path(folder, "records" + extension), records)
        return list(havilering.read(path))


@given(st.lists(games, min_size=1, max_size=3), st.sampled_from([".json", ".jsonl", ".parquet"]))
def test_games_round_trip(records, extension):
    assert [game.to_json() for game in round_trip(records, extension)] == [game.to_json() for game in records]


@given(st.lists(endings, min_size=1, max_size=3), st.sampled_from([".json", ".jsonl", ".parquet", ".pbn"]))
def test_deals_round_trip(records, extension):
    def sorted_hands(deals):
        return [replace(deal, hands=tuple(map(sorted, deal.hands))) for deal in deals]

    assert sorted_hands(round_trip(records, extension)) == sorted_hands(records)


@pytest.mark.parametrize("extension", [".json", ".jsonl", ".parquet", ".csv"])
def test_partitions_round_trip(extension):
    assert round_trip(PARTITIONS, extension) == PARTITIONS
    if extension != ".csv":
        small = list(havilering.partitions(3, ranks="2K9", rules=FREE_PAIRS))
        assert [each.to_json() for each in round_trip(small, extension)] == [each.to_json() for each in small]


@pytest.mark.parametrize("extension", [".jsonl", ".parquet"])
def test_bulk_writers_match_the_plain_objects(extension):
    (batch,) = havilering.solve(100, rules=Rules({"Last": 1})).batches()
    assert [json.loads(line) for line in json_lines(batch).splitlines()] == [game.to_json() for game in batch]
    assert round_trip([batch], extension) == list(batch)


def test_a_batch_of_a_smaller_deck_keeps_its_ranks():
    games = [next(havilering.simulate(deals=havilering.deals(number=1, pack=32), bots="random"))]
    batches = list(havilering.simulate(deals=havilering.deals(number=1, pack=32), bots="random").batches())
    assert round_trip(batches, ".jsonl") == round_trip(batches, ".parquet") == games


def survives(data):
    for verdict in havilering.verify_file(io.BytesIO(data)):
        assert verdict.valid or verdict.problem
    with contextlib.suppress(HavileringError):
        havilering.load_rules(io.BytesIO(data))


@given(st.binary(max_size=200) | st.text('[]{}",: \n\tN.:AKT2DHSC♦-0159', max_size=200).map(str.encode))
def test_any_bytes_give_a_result_or_our_own_error(data):
    survives(data)


@given(
    st.sampled_from(SAMPLE_BYTES),
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 12),
            st.binary(max_size=3) | st.sampled_from([b"null", b"[]", b'"', b"\n", b"-1", b"{}", b"1e999"]),
        ),
        max_size=4,
    ),
)
def test_damaged_samples_give_a_result_or_our_own_error(data, edits):
    for where, length, insertion in edits:
        data = data[: int(where * len(data))] + insertion + data[int(where * len(data)) + length :]
    survives(data)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["2D", "N", "", "\ud800", "havilering.game/1"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["hands", "tricks", "game", "points", "format"]), inner)
    ),
    max_leaves=8,
)


@given(st.sampled_from([GAMES[1].to_json(), GAMES[1].deal.to_json(), PARTITIONS[0].to_json()]), st.data(), json_values)
def test_any_value_in_any_field_gives_a_result_or_our_own_error(record, data, value):
    record = inner = json.loads(json.dumps(record))
    key = data.draw(st.sampled_from([*record, "rules", "ranks", "leader", "trick", "number", "complete"]))
    while (
        isinstance(inner[key] if isinstance(inner, list) else inner.get(key), list)
        and inner[key]
        and data.draw(st.booleans())
    ):
        inner, key = inner[key], data.draw(st.integers(0, len(inner[key]) - 1))
    inner[key] = value
    survives(json.dumps(record).encode())


def test_an_error_halfway_leaves_the_old_file(tmp_path):
    def failing():
        yield GAMES[0]
        raise havilering.ReadError("halfway")

    for name in ("old.json", "old.parquet"):
        (tmp_path / name).write_text("precious")
        with pytest.raises(havilering.ReadError):
            havilering.write(tmp_path / name, failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"] * 2


def test_names_stay_text_in_pictures():
    game = replace(GAMES[1], players=("</script><b>", "&\x00\"'", "<svg onload=x>", "]]>"))
    assert "<svg onload=x>" in [text.text for text in ET.fromstring(game._repr_svg_()).iter()]
    assert "<b>" not in replay_page([game])
    for record, cards in ((game, 104), (game.deal, 52), (PARTITIONS[0], 52), (random_ending(1, 3, played=2), 12)):
        assert record._repr_svg_().count("<title>") == cards
