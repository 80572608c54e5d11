import json
from dataclasses import replace

import pytest

import havilering
import naive
from havilering import Position, count_deal
from havilering.runtime.limits import NO_LIMITS
from havilering.search.deal_counts.answers import estimated_count
from havilering.search.deal_counts.pointless import where_pointless_is_nought
from helpers import FREE_PAIRS, GAME_FILES, GAMES, random_ending, random_position, random_rules


def pointless_by_playing(position):
    if position.tricks and not position.trick:
        trick = position.tricks[-1]
        has_dealers_jack = "J" + position.deal.seasonal_suit in trick.cards and trick.winner == position.deal.dealer
        if has_dealers_jack or havilering.score(trick.cards, rules=position.deal.rules).points:
            return 0
    return position.finished or sum(pointless_by_playing(Position(position, [card])) for card in position.legal_cards)


@pytest.mark.parametrize("seed", range(12))
def test_exact_counts_are_those_of_playing_everything(seed):
    rules = (None, FREE_PAIRS, random_rules(seed, 13))[seed % 3]
    deal = random_ending(seed, 1 + seed % 3 + seed // 6 % 2, played=seed // 3, jack=True, rules=rules)
    found = count_deal(deal)
    assert (found.exact, found.totals) == (True, naive.lines_by_total(deal))
    assert (found.games, found.pointless) == (sum(found.totals.values()), pointless_by_playing(Position(deal)))


@pytest.mark.parametrize("seed", range(8))
def test_the_least_and_greatest_totals_are_those_of_analyse(seed):
    deal = random_ending(seed, 5 + seed % 2, played=seed % 4, rules=random_rules(seed, 13) if seed > 4 else None)
    totals = count_deal(deal).totals
    assert (min(totals), max(totals)) == tuple(havilering.analyse(deal, goal).value for goal in ("min", "max"))


def covers(low, high, true):
    return low * (1 - 1e-9) <= true <= high * (1 + 1e-9)


def test_the_intervals_cover_exact_counts():
    """These deals and seeds played no part in fitting the intervals."""
    solved = havilering.solve(4, seed=2)
    endings = [Position(game.deal, game.line[: 28 + index]).as_deal() for index, game in enumerate(solved)]
    covered = {"games": [], "pointless": [], "totals": [], "rare totals": []}
    for deal in [*endings, *(random_position(seed, 28).as_deal() for seed in range(2, 4))]:
        true = count_deal(deal)
        for seed in range(100, 120):
            found = estimated_count(deal, 32_000, seed, NO_LIMITS, 1)
            low, high = found.low, found.high
            assert 0 not in found.totals.values()
            assert (found.pointless == 0) == (true.pointless == 0)
            assert found.totals.keys() <= true.totals.keys()
            covered["games"].append(covers(low.games, high.games, true.games))
            if true.pointless and found.pointless is not None:
                covered["pointless"].append(covers(low.pointless, high.pointless, true.pointless))
            for total in found.totals:
                kind = "totals" if true.totals[total] > true.games / 10_000 else "rare totals"
                covered[kind].append(covers(low.totals[total], high.totals[total], true.totals[total]))
    shares = {kind: sum(hits) / len(hits) for kind, hits in covered.items()}
    print(shares)
    assert all(0.9 <= share <= 0.99 for share in shares.values()), shares


def test_the_intervals_cover_a_whole_deals_pointless_games():
    """No exact count is within reach, but the estimates are unbiased, so the mean of them all stands for it."""
    deal = next(havilering.solve(seed=11)).deal
    runs = [estimated_count(deal, 64_000, seed, NO_LIMITS, 1) for seed in range(100, 130)]
    true = sum(found.pointless for found in runs) / len(runs)
    assert sum(covers(found.low.pointless, found.high.pointless, true) for found in runs) >= 26


def test_the_articles_deal(run):
    (found,) = run("count", GAME_FILES[0], "-n", 200_000, "--json").objects
    assert found["games"] == pytest.approx(4.0e30, rel=0.1)
    assert 1e21 < found["pointless"] == found["totals"]["5"] < 5e21
    assert found["standard_errors"]["totals"].keys() == found["totals"].keys()
    assert count_deal(GAMES[0], samples=3200, workers=1) == count_deal(GAMES[0], samples=3200, workers=2)


def test_what_was_not_met_is_not_nought():
    deal = next(each.deal for each in havilering.survey(100) if each.value == 5)
    assert count_deal(deal, samples=32).pointless is None
    without_one = next(havilering.deals(number=1))
    assert (
        havilering.analyse(where_pointless_is_nought(without_one)).value
        > count_deal(without_one, samples=32).pointless
        == 0
    )


def test_another_dealer_is_for_a_whole_deal(run):
    deal = next(havilering.deals(number=3, rules={"ranks": "258JK"}))
    text, others = json.dumps(deal.to_json()), [replace(deal, dealer=seat) for seat in range(4)]
    counted = run("count", "-", "--dealer", "E", "--json", stdin=text).objects
    assert [each["games"] for each in counted] == [str(count_deal(others[1]).games)]
    analysed = run("analyse", "-", "--dealer", "all", "--json", stdin=text).objects
    assert [(each["game"]["dealer"], each["value"]) for each in analysed] == [
        (other.dealer, havilering.analyse(other).value) for other in others
    ]
    assert "whole deal" in run("count", "-", "--dealer", 1, stdin=json.dumps(random_ending(1, 3).to_json())).err
    assert "legal games" in run("count", "-", stdin=text).out
