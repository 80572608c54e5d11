import pytest

import havilering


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
