import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import havilering
from havilering import Rules
from helpers import FREE_PAIRS, GAMES, PARTITIONS, random_ending, random_position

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
    assert round_trip([batch], extension) == list(batch)


def test_a_batch_of_a_smaller_deck_keeps_its_ranks():
    games = [next(havilering.simulate(deals=havilering.deals(number=1, pack=32), bots="random"))]
    batches = list(havilering.simulate(deals=havilering.deals(number=1, pack=32), bots="random").batches())
    assert round_trip(batches, ".jsonl") == round_trip(batches, ".parquet") == games


def test_an_error_halfway_leaves_the_old_file(tmp_path):
    def failing():
        yield GAMES[0]
        raise havilering.ReadError("halfway")

    for name in ("old.json", "old.parquet"):
        (tmp_path / name).write_text("precious")
        with pytest.raises(havilering.ReadError):
            havilering.write(tmp_path / name, failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"] * 2


def test_parquet_has_the_sides_scores(tmp_path):
    import pyarrow.parquet as pq

    match = havilering.match(number=1)
    for results, records in (([match], [match]), (match.games, match.games), (havilering.solve(70).batches(), None)):
        havilering.write(tmp_path / "out.parquet", results)
        rows = pq.read_table(tmp_path / "out.parquet").to_pylist()
        expected = [record.scores for record in records or havilering.solve(70)]
        assert [(row["score_02"], row["score_13"]) for row in rows] == expected
        assert all(havilering.verify_file(tmp_path / "out.parquet"))
