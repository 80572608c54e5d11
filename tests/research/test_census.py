import havilering
import naive
from research import census


def test_the_census_matches_counting():
    deal = havilering.rebuild(next(havilering.partitions(ranks="2356", seed=1))).deal
    lines = naive.lines_by_total(deal)
    estimate, error = census.legal_games(deal, 20_000, 1)
    assert abs(estimate - sum(lines.values())) < 4 * error < 0.1 * estimate
    assert census.pointless_games(deal, 100_000, 2, 1) == (lines[2], 0)
    estimate, error = census.pointless_games(deal, 4, 400, 1)
    assert abs(estimate - lines[2]) <= 4 * error
