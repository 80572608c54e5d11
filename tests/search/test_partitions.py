from collections import Counter

import pytest

import havilering
import naive
from havilering import DECK, NoSolutionError, Rules, StoppedError, UsageError, partition_array, partitions
from havilering.rules.cards import deck_of
from helpers import FREE_PAIRS, FREE_RUNS, PARTITIONS, as_set, chi_square

WALKS = [{}, {"seed": 3}, {"order": "score", "seed": 2}, {"order": "cards", "pick": "first", "start": 5}]
METHODS = [*WALKS, {"method": "cpsat"}, {"method": "cpsat", "seed": 1}]


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("rules", [Rules(), FREE_PAIRS, FREE_RUNS])
def test_every_method_finds_what_the_naive_search_finds(options, rules):
    pinned = PARTITIONS[0].tricks[:10]
    free = [card for card in DECK if not any(card in trick for trick in pinned)]
    expected = Counter(as_set(tricks + pinned) for tricks in naive.partitions(free, rules))
    assert expected
    assert (
        Counter(as_set(found.tricks) for found in partitions(None, pinned=pinned, rules=rules, **options)) == expected
    )


def test_the_seeded_order_never_repeats_across_many_outlines():
    pinned = PARTITIONS[0].tricks[:9]
    plain, seeded = (
        Counter(as_set(p.tricks) for p in partitions(None, pinned=pinned, seed=seed)) for seed in (None, 3)
    )
    assert plain == seeded


@pytest.mark.parametrize("options", WALKS[:3])
def test_a_small_deck_is_streamed_once(options):
    found = [as_set(partition.tricks) for partition in partitions(None, ranks="2356", **options)]
    assert len(found) == len(set(found)) == 13005


def test_equal_ranks_and_equal_patterns_come_once():
    expected = Counter(map(as_set, naive.partitions(deck_of("2K9"), FREE_PAIRS)))
    for options in ({}, {"seed": 1}, {"method": "cpsat"}):
        assert (
            Counter(as_set(p.tricks) for p in partitions(None, ranks="2K9", rules=FREE_PAIRS, **options))
            == expected
            != {}
        )


@pytest.mark.parametrize(
    "options", [{}, {"seed": 1}, {"method": "cpsat"}, {"method": "cpsat", "seed": 1}, {"uniform": True}]
)
def test_none_is_proven(options):
    with pytest.raises(NoSolutionError):
        next(partitions(ranks="589234", **options))


@pytest.mark.parametrize("options", [*WALKS, {"uniform": True}])
def test_a_cursor_continues_exactly(options):
    options = options | {"ranks": "2356" if "start" in options else "58924A673"}
    whole = list(partitions(60, **options))
    for stop in (0, 17, 58):
        rest = list(partitions(59 - stop, resume=whole[stop].cursor, **options))
        assert [(p.tricks, p.cursor) for p in rest] == [(p.tricks, p.cursor) for p in whole[stop + 1 :]]


@pytest.mark.parametrize("options", WALKS)
def test_a_node_limit_stops_with_a_cursor_that_loses_nothing(options):
    options = options | {"pinned": PARTITIONS[1].tricks[:8]}
    whole, found, cursor, stops = list(partitions(30, **options)), [], None, 0
    while len(found) < len(whole):
        try:
            found.extend(partitions(len(whole) - len(found), resume=cursor, nodes=7, **options))
        except StoppedError as stopped:
            cursor, stops = stopped.cursor, stops + 1
    assert found == whole
    assert stops > 3


def test_a_cursor_from_elsewhere_is_refused():
    cursor = next(partitions(seed=1)).cursor
    for other in ({"seed": 2}, {}, {"seed": 1, "rules": FREE_RUNS}, {"seed": 1, "ranks": "2356"}):
        with pytest.raises(UsageError, match="other rules or options"):
            partitions(resume=cursor, **other)
    with pytest.raises(UsageError, match="cut short"):
        partitions(resume=cursor[:-1], seed=1)
    with pytest.raises(havilering.VersionError):
        partitions(resume="2" + cursor[1:], seed=1)


@pytest.mark.parametrize("method", ["backtrack", "cpsat"])
def test_seeded_partitions_are_not_neighbours(method):
    found = [as_set(partition.tricks) for seed in (1, 2) for partition in partitions(8, seed=seed, method=method)]
    assert max(len(first & second) for first in found for second in found if first is not second) <= 3


def test_the_array_holds_the_same_partitions():
    for options in ({}, {"seed": 4}, {"ranks": "2K9", "rules": FREE_PAIRS}, {"pinned": PARTITIONS[0].tricks[:3]}):
        names = [[[DECK[card] for card in trick] for trick in rows] for rows in partition_array(700, **options)]
        assert names == [partition.to_json()["tricks"] for partition in partitions(700, **options)]


@pytest.mark.parametrize("order", ["cards", "score", "scarcest"])
def test_picking_the_scarcest_finishes_in_any_order(order):
    assert len(list(partitions(3, order=order, nodes=100_000))) == 3


def test_first_fit_takes_the_first_trick_and_stalls_in_card_order():
    saved = [trick for partition in PARTITIONS[:3] for trick in partition.tricks]
    assert as_set(next(partitions(order=saved, pick="first", start=13)).tricks) == as_set(PARTITIONS[1].tricks)
    with pytest.raises(StoppedError):
        next(partitions(order="cards", pick="first", nodes=20_000))


@pytest.mark.parametrize(
    "options", [{"ranks": "2356"}, {"pinned": PARTITIONS[0].tricks[:9]}, {"ranks": "2K9", "rules": FREE_PAIRS}]
)
def test_uniform_draws_match_full_enumeration(options):
    def keys(rows):
        return [frozenset(row) for row in (1 << rows.astype("int64")).sum(axis=2).tolist()]

    everything = set(keys(partition_array(10**6, **options)))
    drawn = Counter(keys(partition_array(12 * len(everything), uniform=True, seed=1, **options)))
    assert len(everything) > 100
    assert drawn.keys() <= everything
    assert abs(chi_square(drawn.values(), len(everything))) < 4


def test_pins_that_cannot_hold_are_named():
    with pytest.raises(NoSolutionError, match="scores Pair"):
        partitions(pinned=["2D 2H 7C KS"])
    with pytest.raises(havilering.DeckError, match="2D appears twice"):
        partitions(pinned=["2D 4H 7C KS", "2D 4S 7H KC"])
