import contextlib
import io
import json

from hypothesis import given
from hypothesis import strategies as st

import havilering
from havilering import HavileringError, Rules
from helpers import FREE_PAIRS, GAMES, PARTITIONS, SAMPLES

SAMPLE_BYTES = [
    path.read_bytes() for path in sorted(SAMPLES.rglob("*")) if path.is_file() and path.stat().st_size < 12_000
]
seeds, rules = st.integers(0, 10**6), st.sampled_from([Rules(), FREE_PAIRS])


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
