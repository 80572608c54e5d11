from itertools import permutations, product

import pytest

import havilering
from havilering.search.extremes import rank_scan


@pytest.mark.parametrize(("name", "true_value"), [("max-max", 181), ("min-min", 5)])
def test_an_extreme_that_is_stopped_at_once_has_a_game_and_a_bound(name, true_value):
    found = havilering.extreme(name, nodes=0)
    assert havilering.verify(found.game).total == found.value
    assert min(found.value, found.bound) <= true_value <= max(found.value, found.bound)
    assert found.status == ("proven" if found.value == found.bound else "stopped")


@pytest.mark.parametrize("flush", [20, 100])
def test_the_highest_total_is_found_when_flushes_are_dear(flush):
    highest = havilering.extreme("max-max", rules={"Flush": flush})
    assert highest.status == "proven"
    assert havilering.verify(highest.game).total == highest.value > 12 * flush


def least_by_trying_every_order(layout, costs):
    first, *others = layout.tolist()
    orders = product(*(set(permutations(hand)) for hand in others))
    return min(sum(costs[trick] for trick in zip(first, *order, strict=True)) for order in orders)


def test_the_scan_puts_the_dearest_layout_first():
    assert [len(rank_scan.layouts_of(pack)) for pack in ("2569TJK", havilering.Rules().ranks)] == [35, 200_200]
    rules = havilering.Rules(ranks="256TJ")
    costs = rank_scan.least_by_ranks(rules)
    found = [least_by_trying_every_order(layout, costs) for layout in rank_scan.dearest_layouts(rules, 5, 0, 1)]
    assert found == sorted(found, reverse=True) != sorted(found)


def test_a_layout_that_the_scan_finds_forces_17():
    hands = rank_scan.hands_of(rank_scan.layout_of(["258", "369", "47T", "JQK"], "A"))
    analysis = havilering.analyse(havilering.Deal(hands))
    assert (analysis.value, analysis.status) == (17, "proven")


@pytest.mark.parametrize(("name", "goal"), [("max-min", "min"), ("min-max", "max")])
def test_a_small_pack_has_records_too(name, goal):
    found = havilering.extreme(name, nodes=8, rules={"ranks": "2569TJ", "trumps": "none"})
    totals = havilering.count_deal(found.game).totals
    assert found.value == {"min": min, "max": max}[goal](totals)
