import json

import pytest

import havilering
import naive
from havilering import Rules, StoppedError, UsageError, count, estimate_count, extreme, verify
from havilering.results.goals import goal_named
from havilering.rules.cards import deck_of, ranks_of
from havilering.search.counting import exact, plan
from havilering.search.extremes.starts import record_deal, scanned_deals
from helpers import FREE_PAIRS, FREE_RUNS, ROOT


@pytest.mark.parametrize(
    ("ranks", "expected"), [("2356", 13005), ("589234", 0), ("58924A673", 3948295900302720), ("K", 0)]
)
def test_known_counts(ranks, expected):
    assert count(ranks).count == expected


@pytest.mark.parametrize(
    ("ranks", "rules"),
    [
        ("2468T", Rules()),
        ("2356", Rules({"Flush": 0})),
        ("2345", Rules({"4-ruffle": 0, "Flush": 0})),
        ("2345", Rules({"4-run": 0})),
    ],
)
def test_the_count_matches_enumeration(ranks, rules):
    rows = havilering.partition_array(8_000_000, ranks=ranks, rules=rules)
    counted = count(ranks, rules=rules)
    assert 0 < counted.count == len(rows) < 8_000_000
    assert counted.patterns == len({tuple(sorted(map(bytes, row))) for row in rows[::997] // 4})


def test_the_pattern_count_matches_its_twin():
    ranks = "58924A673"
    patterns = [row["pattern"] for row in havilering.sql("SELECT DISTINCT pattern FROM tricks WHERE points = 0")]
    ways = {(0,) * 9: 1}
    for pattern in (pattern for pattern in patterns if set(pattern) <= set(ranks)):
        for used, number in list(ways.items()):
            while max(used := tuple(cards + (rank in pattern) for cards, rank in zip(used, ranks, strict=True))) <= 4:
                ways[used] = ways.get(used, 0) + number
    assert count(ranks).patterns == ways[(4,) * 9]


def test_the_estimate_is_close_and_works_under_any_rules():
    exactly = sum(1 for _ in naive.partitions(deck_of("2K9"), FREE_PAIRS))
    for found, true in (
        (estimate_count("58924A673", samples=20_000), 3948295900302720),
        (estimate_count("2K9", samples=5000, rules=FREE_PAIRS), exactly),
    ):
        assert abs(found.estimate - true) <= 4 * found.standard_error < 0.2 * true
    assert estimate_count("2356", samples=5000, workers=1) == estimate_count("2356", samples=5000, workers=2)


def test_what_cannot_be_counted_is_refused_by_name():
    with pytest.raises(UsageError, match="Pair"):
        count("2356", rules=FREE_PAIRS)
    with pytest.raises(UsageError, match="3-ruffle"):
        count("23479", rules=FREE_RUNS)
    with pytest.raises(UsageError, match=r"needs 7\d\d MB"):
        count(memory="500MB")


def test_an_interrupted_count_resumes_and_a_finished_one_is_not_kept(monkeypatch):
    passes, real = [], plan.Plan.partitions

    def interrupted_once(self, prime):
        passes.append(prime)
        if len(passes) == 2:
            raise StoppedError("stop")
        return real(self, prime)

    count("58924A673")
    monkeypatch.setattr(plan.Plan, "partitions", interrupted_once)
    with pytest.raises(StoppedError):
        count("58924A673", workers=1)
    assert count("58924A673", workers=1).count == 3948295900302720
    assert passes == [exact.PRIMES[0], exact.PRIMES[1], exact.PRIMES[1]]
    count("58924A673")
    assert len(passes) == 5


def test_the_recorded_count_agrees_with_a_fresh_estimate():
    recorded = json.loads((ROOT / "data/count.jsonl").read_text().splitlines()[0])
    found = estimate_count(samples=30_000, seed=9)
    assert abs(found.estimate - int(recorded["count"])) < 4 * found.standard_error < 0.2 * found.estimate


def test_the_proven_extremes():
    for name, value in (("min-min", 5), ("max-max", 181)):
        found = extreme(name)
        assert (found.status, found.value, found.bound, verify(found.game).total) == ("proven", value, value, value)


@pytest.mark.parametrize("ranks", ["589234", "5J"])
def test_the_least_total_where_no_partition_is_pointless(ranks):
    found = extreme("min-min", ranks=ranks)
    assert (found.status, verify(found.game).total, found.game.ranks) == ("proven", found.value, ranks_of(ranks))
    assert found.game.reduced_total > 0
    if ranks == "5J":  # four fives apart from four jacks score 28, but two of each twice score 16
        assert found.value == 16 + 5


def test_a_given_total():
    assert [verify(game).total for game in havilering.solve(2, total=100, season="S")] == [100, 100]
    for total in (4, 182):
        with pytest.raises(havilering.NoSolutionError):
            next(havilering.solve(total=total))


def test_the_least_total_where_the_dealers_jack_is_cheaper():
    found = extreme("min-min", rules=FREE_PAIRS)
    assert (found.value, verify(found.game).total, found.to_json()["rules"]["wrap"]) == (1, 1, False)


@pytest.mark.parametrize("name", ["max-min", "min-max"])
def test_the_record_deals_hold(name):
    recorded = json.loads((ROOT / f"data/records/{name}.json").read_text())[0]
    (game,) = havilering.read(ROOT / f"data/records/{name}.json")
    analysis = havilering.analyse(game, name[4:])
    assert (analysis.status, analysis.value, verify(game).total) == ("proven", recorded["value"], recorded["value"])


@pytest.mark.parametrize(("name", "value", "season"), [("max-min", 17, "S"), ("min-max", 40, "C")])
def test_a_plain_search_starts_from_the_record_in_any_season(name, value, season):
    (game,) = havilering.read(ROOT / f"data/records/{name}.json")
    assert record_deal(goal_named(name[4:]), "D") == game.deal
    found = extreme(name, nodes=0, season=season)
    assert (found.value, found.analysis.status, found.game.seasonal_suit) == (value, "proven", season)


def test_a_total_with_few_partitions_still_has_many_games():
    games = list(havilering.solve(200, total=181))
    assert len({game.line for game in games}) == 200
    assert {verify(game).total for game in games} == {181}


def test_a_search_over_deals_improves_and_does_not_depend_on_workers():
    (deal,) = scanned_deals(goal_named("max"), 0, "D", havilering.Rules(), 1)
    start, one, two = (extreme("min-max", start=deal, nodes=n, workers=w) for n, w in ((0, 1), (16, 1), (16, 2)))
    assert one == two
    assert (one.status, one.bound) == ("stopped", 5)
    assert verify(one.game).total == one.value < start.value
