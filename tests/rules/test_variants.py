"""Every tool under seeded random rules, against exhaustive search."""

import pickle
import random

import pytest

import havilering
import naive
import oracles
from havilering import DECK, Deal, NoSolutionError, Position, ReadError, Rules, UsageError, verify
from havilering.rules.cards import RANKS, deck_of
from helpers import as_set, random_rules

SEEDS = range(8)


def ending_under(rules, seed, tricks, played=0):
    chance = random.Random(seed)
    cards = chance.sample(deck_of(rules.ranks), 4 * tricks)
    deal = Deal(
        [cards[seat::4] for seat in range(4)], "DHSC"[seed // 2 % 4], seed % 4, chance.randrange(4), rules=rules
    )
    position = Position(deal)
    for _ in range(played):
        position.play(chance.choice(position.legal_cards))
    return position.as_deal()


@pytest.mark.parametrize(
    ("trumps", "winners"),
    [("cycle", "3H 9D 4S AC"), ("reversed", "9D 9D 2D AC"), ("season", "9D 4S 4S 4S"), ("none", "9D 9D 3H 2D")],
)
def test_who_wins_under_each_kind_of_trumps(trumps, winners):
    tricks = ("2D 3H 9D 5D", "2D 4S 9D 5D", "3H 4S 2D 2H", "2D 3H 4S AC")
    scored = [havilering.score(trick, season="S", rules={"trumps": trumps}) for trick in tricks]
    assert " ".join(trick.cards[trick.winner] for trick in scored) == winners


def test_values_and_own_categories_count_every_set():
    own = {
        "21": {"count": 21, "points": 2},
        "Marriage": {"ranks": "KQ", "points": 2},
        "Idle": {"count": 10, "points": 0},
    }
    rules = Rules(values={"A": 11, "2": 15}, categories=own)
    assert havilering.score("KD KH QS AC", rules=rules).categories == tuple(
        sorted(["21"] * 3 + ["31"] * 3 + ["3-run"] * 2 + ["Marriage"] * 2 + ["Pair"])
    )
    assert havilering.score("2D 4H 7S 9C", rules=rules).categories == ("15", "31")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('trumps = "hearts"', "trumps must be one of"),
        ('ranks = "778"', "ranks '778' name a rank twice"),
        ("target = 0", "target must be"),
        ("[values]\nA = 51", "values.A must be"),
        ("[values]\nT = 1\n10 = 2", "values.T is given twice"),
        ("[categories]\npair = {count = 3, points = 1}", "categories.pair: that is a built-in"),
        ("[categories]\nX = {count = 3, points = 1}\nx = {count = 4, points = 1}", "categories.x is named twice"),
        ("[categories]\nX = {count = 3, points = 1}\nX = {count = 4, points = 1}", "given twice, in 'X = "),
        ('[categories]\nX = {count = 3, ranks = "K", points = 1}', "categories.X needs points, and either"),
        ('[categories]\nX = {ranks = "KKKKK", points = 1}', "categories.X.ranks must be 1 to 4"),
        (
            "[values]\n2 = 0\n[categories]\nX = {count = 10, points = 100}\nY = {count = 10, points = 100}",
            "limit is 1,000",
        ),
    ],
)
def test_a_wrong_rules_file_gets_the_key_and_the_cause(tmp_path, text, cause):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(ReadError, match=cause):
        havilering.load_rules(tmp_path / "rules.toml")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_catalogue_agrees_with_the_referee(seed):
    rules = random_rules(seed)
    assert pickle.loads(pickle.dumps(rules)) == Rules(**rules.to_json()) == rules
    rows = havilering.sql("SELECT cards, points, categories FROM tricks WHERE id % 97 = 0", rules=rules)
    for row in rows:
        trick = havilering.score(row["cards"], rules=rules)
        assert (row["points"], row["categories"]) == (trick.points, ",".join(trick.categories))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("goal", ["min", "max", "duel", "side"])
def test_every_goal_equals_exhaustive_search(seed, goal):
    for played in range(4):
        deal = ending_under(random_rules(seed), 4 * seed + played, 3 + (played == 3), played)
        assert havilering.analyse(deal, goal, cards=True).cards == oracles.card_values(deal, goal)


@pytest.mark.parametrize("seed", SEEDS)
def test_longer_endings_equal_exhaustive_search(seed):
    deal = ending_under(random_rules(seed), seed, 5)
    expected = oracles.values(deal)
    assert {goal: havilering.analyse(deal, goal).value for goal in expected} == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_the_games_of_a_partition_are_those_of_exhaustive_search(seed):
    rules, suit = random_rules(seed, pack=3), "DHSC"[seed // 4]
    partition = next(havilering.simulate(seed=seed, bots="random", rules=rules)).partition
    expected = sum(1 for _ in naive.games(list(partition.tricks), {0, 1, 2}, rules=rules, suit=suit))
    assert havilering.count_games(partition, season=suit).count == expected > 0
    for method in ("backtrack", "cpsat"):
        assert as_set(havilering.rebuild(partition, season=suit, method=method).partition.tricks) == as_set(
            partition.tricks
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_partitions_totals_and_constraints_follow_a_small_pack(seed):
    rules = random_rules(seed, pack=3)
    expected = {as_set(tricks) for tricks in naive.partitions(list(deck_of(rules.ranks)), rules)}
    try:
        assert {as_set(each.tricks) for each in havilering.partitions(None, rules=rules)} == expected
        assert next(havilering.solve(rules=rules)).reduced_total == 0
    except NoSolutionError:
        assert not expected

    game = next(havilering.simulate(seed=seed, bots="random", season="H", rules=rules))
    wish = {"total": game.total, "holds": {1: game.hands[1]}, "wins": {game.tricks[1].winner: 2}}
    for method in ("backtrack", "cpsat"):
        assert next(havilering.solve(rules=rules, season="H", method=method, **wish)).total == game.total
    lowest, highest = (havilering.extreme(name, rules=rules, season="H") for name in ("min-min", "max-max"))
    assert lowest.status == highest.status == "proven"
    assert lowest.value <= game.total <= highest.value


@pytest.mark.parametrize("seed", SEEDS)
def test_games_travel_with_their_rules(seed, tmp_path, run):
    rules = random_rules(seed)
    options = {"bots": "easy,standard,expert:20,ismcts:20", "season": "DHSC"[seed % 4], "rules": rules}
    games = [*havilering.simulate(3, **options), *havilering.simulate(style="manille", **options)]
    assert all(map(verify, games))
    assert {len(game.tricks) for game in games} == {len(rules.ranks)}
    for name in ("games.json", "games.parquet", "games.csv"):
        havilering.write(tmp_path / name, games)
        assert list(havilering.read(tmp_path / name)) == games
    havilering.write(tmp_path / "deals.pbn", games)
    for deal, game in zip(havilering.read(tmp_path / "deals.pbn"), games, strict=True):
        assert (as_set(deal.hands), deal.rules) == (as_set(game.hands), rules)
    assert havilering.parse(run("show", tmp_path / "games.json").out) == games
    reduced = havilering.sql("SELECT reduced_total FROM games ORDER BY game", files=tmp_path / "games.parquet")
    assert [row["reduced_total"] for row in reduced] == [game.reduced_total for game in games]
    assert havilering.match(number=1, **options).target == rules.target


def test_a_name_stays_text_in_a_report_and_a_picture(tmp_path):
    rules = Rules(categories={"<i>$\\x$": {"count": 10, "points": 1}})
    havilering.write(tmp_path / "games.json", havilering.simulate(5, bots="easy", rules=rules))
    havilering.report([tmp_path / "games.json"], tmp_path / "report.html", dealing=False)
    havilering.save_picture(tmp_path / "games.svg", havilering.read(tmp_path / "games.json"))
    assert "<i>" not in (tmp_path / "report.html").read_text() + (tmp_path / "games.svg").read_text()


def test_a_pack_that_disagrees_with_the_rules_is_refused():
    rules = Rules(ranks="789TJQKA")
    with pytest.raises(UsageError, match="disagree"):
        havilering.partitions(ranks=RANKS, rules=rules)
    with pytest.raises(UsageError, match="disagrees"):
        havilering.deals(pack=52, rules=rules)
    with pytest.raises(ReadError, match="not in the rules' pack"):
        Deal(next(havilering.deals(number=1)).hands, rules=rules)
    assert next(havilering.deals(number=1, rules=rules)).hands == next(havilering.deals(number=1, pack=32)).hands


def test_four_winners_for_most_tricks_fit_the_candidates():
    hands = [[card for card in DECK if card[1] == suit] for suit in "DHSC"]
    analysis = havilering.analyse(Deal(hands, rules={"trumps": "none"}), "max", nodes=3000)
    assert analysis.lower == analysis.game.total <= analysis.upper
