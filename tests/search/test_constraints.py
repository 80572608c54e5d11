import random
from collections import Counter
from pathlib import Path

import pytest
from google.protobuf import text_format
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

import havilering
import naive
from havilering import Deal, NoSolutionError, Partition, StoppedError, UsageError, count_games, games_of, solve, verify
from havilering.rules.cards import deck_of
from havilering.rules.constraints import parse_constraints
from havilering.rules.requests import parse_request
from havilering.runtime.limits import Budget, Limits
from havilering.search.constrained import portfolio
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.reasons import short_reason
from havilering.search.constrained.search import NoMoreGames
from havilering.search.shared.cpsat import Visitor
from helpers import FREE_PAIRS, FREE_RUNS, GAMES, PARTITIONS, ROOT, as_set, chi_square, random_position

METHODS = ["backtrack", "cpsat"]
TEN_CARDS = "TD TH TS TC JD JH JS JC QD QH QS QC KD"


def small_partition(seed, ranks="J58"):
    cards = random.Random(seed).sample(deck_of(ranks), 4 * len(ranks))
    return Partition([cards[start : start + 4] for start in range(0, len(cards), 4)])


def game_of(plays, dealer=3):
    hands = [[cards[(seat - leader) % 4] for leader, cards in plays] for seat in range(4)]
    return havilering.play_cards(Deal(hands, dealer=dealer), [card for _, cards in plays for card in cards])


def constraints_from(game, generator, count):
    """Keyword arguments that this game meets."""
    found = {"holds": [], "play": [], "at": [], "wins": []}
    for _ in range(count):
        number, seat = generator.randrange(len(game.tricks)) + 1, generator.randrange(4)
        trick, option = game.tricks[number - 1], generator.choice(list(found))
        texts = {
            "holds": f"{seat}:{' '.join(generator.sample(game.hands[seat], 2))}",
            "play": f"{number}:{' '.join(trick.cards[: 1 + seat])}",
            "at": f"{number}:{' '.join(generator.sample(trick.cards, 1 + seat))}",
            "wins": f"{trick.winner}:{number}",
        }
        found[option].append(texts[option])
    return found


def meets(game, options):
    return all(constraint.is_met_by(game) for constraint in parse_constraints(**options))


def test_the_check_tells_met_from_unmet():
    game = GAMES[0]
    first = game.tricks[0]
    assert first.cards == ("9D", "8D", "QD", "2H")
    met = {"pinned": "2H QD 9D 8D", "holds": {0: ["9D"]}, "play": "1:9D 8D", "at": "1:2H 9D", "wins": {3: [1]}}
    unmet = {"pinned": "2H QD 9D 7D", "holds": "1:9D", "play": "1:8D 9D", "at": "2:2H", "wins": "3:1-13"}
    assert [meets(game, {name: met[name]}) for name in met] == [True] * 5
    assert [meets(game, {name: unmet[name]}) for name in unmet] == [False] * 5


@pytest.mark.parametrize("seed", range(8))
def test_counting_and_listing_match_plain_enumeration(seed):
    generator, partition, dealer = random.Random(seed), small_partition(seed), seed % 4
    jack = ("other", "dealer", "any")[seed % 3]
    winners = {"other": {0, 1, 2, 3} - {dealer}, "dealer": {dealer}, "any": {0, 1, 2, 3}}[jack]
    every = [game_of(plays, dealer) for plays in naive.games(partition.tricks, winners, (dealer + 1) % 4)]
    mixed = constraints_from(every[0], generator, 1) | {"wins": f"{seed % 4}:2"}
    for options in ({}, constraints_from(generator.choice(every), generator, 2), mixed):
        lines = {game.line for game in every if meets(game, options)}
        options |= {"jack": jack, "dealer": dealer}
        assert count_games(partition, **options).count == len(lines)
        for method in METHODS[: 1 + (len(lines) < 40)]:
            if not lines:
                with pytest.raises(NoSolutionError):
                    havilering.rebuild(partition, method=method, **options)
                continue
            listed = [game.line for game in games_of(partition, 10**6, method=method, **options)]
            assert (len(listed), set(listed)) == (len(lines), lines)
            assert havilering.rebuild(partition, method=method, **options).line in lines


def test_uniform_draws_are_uniform():
    partition = small_partition(1)
    count = count_games(partition, wins="0:1").count
    drawn = Counter(game.line for game in games_of(partition, 30 * count, uniform=True, seed=1, wins="0:1"))
    assert len(drawn) == count > 30
    assert abs(chi_square(drawn.values(), count)) < 4


def test_the_articles_first_partition():
    assert count_games(PARTITIONS[0]).count == 238_670_214_346_948_608
    assert count_games(PARTITIONS[0], wins={0: range(1, 14)}).count == 55_932_125_184
    games = list(games_of(PARTITIONS[0], 50, seed=1, holds="2:AS"))
    assert len({game.line for game in games}) == 50
    assert all(verify(game).total == 5 and "AS" in game.hands[2] for game in games)
    with pytest.raises(StoppedError):
        count_games(PARTITIONS[0], nodes=1000)


@pytest.mark.parametrize("rules", [havilering.Rules(), FREE_PAIRS, FREE_RUNS])
def test_what_a_pointless_game_meets_can_be_found(rules):
    for seed, known in enumerate(solve(12, seed=9, rules=rules, season="S")):
        options = constraints_from(known, random.Random(seed), 1 + seed) | {
            "pinned": [t.cards for t in known.tricks[3 : 3 + seed % 4]]
        }
        games = list(solve(2, seed=seed, rules=rules, season="S", **options))
        assert games[0].line != games[1].line
        assert all(verify(game).total == known.total and meets(game, options) for game in games)


def test_what_a_scoring_game_meets_can_be_found():
    for seed in range(6):
        known = random_position(seed, 52).as_game()
        options = constraints_from(known, random.Random(seed), 5) | {"pinned": [known.tricks[4].cards]}
        (game,) = solve(total=known.total, **options)
        assert (verify(game).total, meets(game, options)) == (known.total, True)


def test_both_methods_list_the_same_endings():
    """With all but two tricks given there are few games, so both methods run out of them, and say so."""
    known = GAMES[0]
    options = {"play": {number: trick.cards for number, trick in enumerate(known.tricks[:11], 1)}}
    asked = {"season": known.seasonal_suit}
    options["wins"] = {known.tricks[11].winner: [12]}
    options["at"] = {12: known.tricks[11].cards[:2]}
    by_backtracking, by_cpsat = (
        {game.line for game in solve(1000, method=method, **asked, **options)} for method in METHODS
    )
    assert known.line in by_backtracking == by_cpsat


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"at": "13:JD", "wins": ["3:13", "0:1"]},
            'at="13:JD" together with wins="3:13": the dealer would win Jack Havel$',
        ),
        ({"holds": f"0:{TEN_CARDS}", "wins": "0:1"}, 'meets holds="0:TD .* KD"$'),
        ({"play": "1:9D 8D QD 2D"}, "2♦, 8♦, 9♦ and Q♦ would be a flush"),
        ({"pinned": "2D 2H 7S 9C"}, "2♦ and 2♥ make a pair"),
        ({"holds": ["0:AS", "1:AS"]}, "together with"),
        ({"wins": ["0:4", "1:4"]}, "together with"),
        ({"at": ["1:2D 4H 6S", "1:9C QC"]}, "together with"),
    ],
)
def test_the_impossible_is_proven_and_its_cause_named(options, message, method):
    with pytest.raises(NoSolutionError, match=message):
        next(solve(method=method, **options))


def test_one_seat_can_win_every_trick_and_a_limit_is_no_proof():
    assert {trick.winner for trick in next(solve(wins="0:1-13")).tricks} == {0}
    with pytest.raises(StoppedError):
        next(solve(wins="0:1-13", nodes=10))


@pytest.mark.parametrize(
    "given",
    [
        "--holds AS",
        "--holds 4:AS",
        "--holds 0:AS,AS",
        "--play 0:2D",
        "--at 1:XX",
        "--wins 0:5-2",
        "--wins 0:14",
        "--with 2D",
        "--wins 0:1 --uniform",
        "--wins 0:1 --store s",
    ],
)
def test_malformed_constraints_exit_2(run, given):
    outcome = run("solve", *given.split())
    assert (outcome.code, given.split()[-2:][0] in outcome.err or given.split()[-1] in outcome.err) == (2, True)


def test_the_commands(run):
    havilering.write("small.json", small_partition(1))
    (count,) = run("rebuild", "small.json", "--count", "--wins", "0:1", "--json").objects
    assert count == {
        "format": "havilering.game_count/1",
        "count": str(count_games(small_partition(1), wins="0:1").count),
    }
    listed = run("rebuild", "small.json", "-n", 10**6, "--wins", "0:1", "--json")
    assert (listed.code, len(listed.objects), "no more" in listed.err) == (0, int(count["count"]), True)
    assert run("rebuild", "small.json", "--count", "--at", "9:JD").out.startswith("0 games")
    assert run("rebuild", "small.json", "--holds", "0:AS").code == 1
    with pytest.raises(UsageError, match="cpsat"):
        games_of(small_partition(1), uniform=True, method="cpsat")


def solved_variables(name):
    """The variables of an exported model that are not 0 in a solution, by name."""
    proto = cp_model_pb2.CpModelProto()
    if name.endswith(".pb"):
        proto.ParseFromString(Path(name).read_bytes())
    else:
        text_format.Parse(Path(name).read_text(), proto)
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format(str(proto))
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return dict(zip((variable.name for variable in proto.variables), solver.response_proto.solution, strict=True))


def test_the_exported_exact_cover_has_our_partitions(run):
    assert run("partitions", "--ranks", "2356", "--with", "2D 3H 5S 6C", "--export", "p.dlx").code == 0
    items, *options = (set(line.split()) for line in Path("p.dlx").read_text().splitlines() if line[0] != "|")

    def covers(left):
        if not left:
            return [[]]
        return [
            [option, *rest]
            for option in options
            if min(left) in option and option <= left
            for rest in covers(left - option)
        ]

    ours = havilering.partitions(None, ranks="2356", pinned="2D 3H 5S 6C")
    assert Counter(map(as_set, covers(items))) == Counter(as_set(partition.tricks) for partition in ours)


def solutions_in(name):
    proto = cp_model_pb2.CpModelProto.FromString(Path(name).read_bytes())
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    model.proto.parse_text_format(str(proto))
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, Visitor(lambda _: found.append(1) or len(found) > 5000))
    return len(found)


@pytest.mark.parametrize("options", [[], ["--wins", "1:2", "--dealer", "0"]])
def test_each_game_is_one_solution_of_the_exported_model(run, options):
    havilering.write("partition.json", havilering.partitions(ranks="2468"))
    options = [*options, "--play", "1:2D", "--at", "2:2H", "--holds", "2:2H 4D", "--holds", "3:6S"]
    assert run("rebuild", "partition.json", *options, "--export", "model.pb").code == 0
    (counted,) = run("rebuild", "partition.json", *options, "--count", "--json").objects
    assert solutions_in("model.pb") == int(counted["count"]) > 0


def test_rebuild_keeps_the_dealer_and_season_of_a_game(run):
    path = ROOT / "data/published/game-2-same-deal-competitive.json"
    asked = ["rebuild", path, "--at", "13:JD", "--wins", "3:13", "--json"]
    assert run(*asked).objects[0]["dealer"] == 1
    assert run(*asked, "--dealer", 3).code == 1
    (game,) = havilering.simulate(deals=havilering.deals(number=1, hand=2, season="S"), bots="random")
    rebuilt = havilering.rebuild(game, jack="any")
    assert (rebuilt.dealer, rebuilt.seasonal_suit) == (0, "S")
    assert havilering.count_games(game, at="1:JS", wins="0:1").count == 0


@pytest.mark.parametrize("name", ["model.pb", "model.pb.txt"])
def test_the_exported_models_can_be_solved(run, name):
    assert run("partitions", "--ranks", "2468J", "--export", name).code == 0
    partition = Partition([trick for trick, chosen in solved_variables(name).items() if chosen])
    assert (partition.ranks, verify(partition).total) == ("2468J", 0)
    havilering.write("partition.json", partition)
    assert run("rebuild", "partition.json", "--wins", "1:2", "--export", name).code == 0
    values = solved_variables(name)
    turn_of = {frozenset(name.split()[1:]): turn for name, turn in values.items() if name.startswith("turn")}
    plays = [
        (int(name.split()[1]), name.split()[2:])
        for name, chosen in values.items()
        if name.startswith("play") and chosen
    ]
    game = game_of(sorted(plays, key=lambda play: turn_of[frozenset(play[1])]))
    assert (verify(game).total, game.tricks[1].winner) == (5, 1)


@pytest.mark.parametrize(
    ("wish", "reason"),
    [
        ({"wins": "3:1-13"}, "the dealer would win Jack Havel"),
        ({"at": "4:5D TD"}, "5♦ and T♦ make fifteen"),
        ({"holds": ["0:AS", "1:AS"]}, "seats 0 and 1 would both hold A♠"),
        ({"holds": "2:AS KS", "at": "3:AS KS"}, "seat 2 would play K♠ and A♠ to one trick"),
        ({"play": ["7:2D 4H 6S 8C", "13:KD 9D"]}, "too few to play 9♦ and K♦ to trick 13"),
        ({"total": 4, "holds": "0:AS"}, "every game scores at least 5"),
    ],
)
def test_an_impossible_request_is_proven_so_with_any_short_reason(wish, reason):
    with pytest.raises(havilering.NoSolutionError, match=reason):
        next(havilering.solve(nodes=3_000_000, **wish))


@pytest.mark.parametrize(
    "wish", [{"total": total, "holds": "0:AS"} for total in (6, 9, 15)] + [{"total": 8, "wins": "3:1-13"}]
)
def test_a_loose_request_with_a_total_is_soon_met(wish):
    games = list(havilering.solve(3, nodes=1_000_000, **wish))
    assert [game.total for game in set(games)] == [wish["total"]] * 3


@pytest.mark.parametrize(
    ("method", "possible", "impossible"),
    [
        ("sieving", {"holds": "0:AS KS"}, {"where": "thirty_one > 0"}),
        ("backtracking", {"holds": "0:AS KS", "wins": "0:1-13"}, {"play": "1:2D 4H 6D 8D", "wins": "2:1"}),
        ("annealing", {"total": 12, "wins": "1:2-4"}, None),
        ("a partition alone", None, {"holds": {0: [rank + suit for rank in "JQK" for suit in "DHSC"]}}),
        ("figures", None, {"want": ["voids>=10", "length.0.S=7", "longest_suit<8"]}),
        ("partitions first", {"total": 181, "wins": "3:1"}, {"total": 182}),
        ("ranks", None, {"want": "times.Prial>=14", "pinned": "2D 3H 5S 6C"}),
        ("suits", None, {"want": "voids=0"}),
        ("cards", None, {"wins": "0:1-13", "holds": "0:2D 2H 2S 2C"}),
    ],
)
def test_each_method_alone_answers_what_it_is_there_for(method, possible, impossible):
    def alone(options):
        request = parse_request(havilering.Rules(), **options)
        plays = portfolio.Portfolio(request, 0, (method,)).next_plays(Budget(Limits(nodes=10**7)))
        return portfolio.checked_plays(request, plays).first

    if possible:
        game = alone(possible)
        assert verify(game).total == possible.get("total", 5)
        assert meets(game, {option: value for option, value in possible.items() if option != "total"})
    if impossible:
        with pytest.raises(NoMoreGames):
            alone(impossible)


def test_no_short_reason_is_given_where_a_game_exists():
    for seed, game in enumerate(havilering.simulate(40, bots="random", seed=5)):
        if game.dealer == 3:
            cards = random.Random(seed).randint(1, 4)
            play = {number: trick.cards[:cards] for number, trick in enumerate(game.tricks, 1)}
            wins = [f"{trick.winner}:{number}" for number, trick in enumerate(game.tricks, 1)]
            pinned, holds = [game.tricks[2].cards], {1: game.hands[1]}
            request = parse_request(game.rules, total=game.total, play=play, wins=wins, holds=holds, pinned=pinned)
            assert short_reason(Wish(request)) is None
