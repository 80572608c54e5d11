"""Wants, conditions and extremes, held to exhaustive search on small packs and to known answers on the whole one."""

import functools
import random
from itertools import combinations
from pathlib import Path

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

import havilering
from havilering import Deal, NoSolutionError, Position, Rules, StoppedError, extreme, solve
from havilering.rules.cards import deck_of
from havilering.rules.figures import every_figure, parse_figure
from havilering.rules.house import all_fields
from havilering.rules.requests import parse_request
from havilering.runtime.limits import Budget, Limits
from havilering.search.constrained.portfolio import METHODS, Portfolio, checked_plays
from havilering.search.constrained.search import NoMoreGames
from havilering.search.shared.cpsat import Visitor
from helpers import GAMES, PARTITIONS, random_rules

CONDITIONS = {
    "card1 % 4 <> 1": lambda cards, rules: havilering.DECK.index(cards[0]) % 4 != 1,
    "points % 2 = 0": lambda cards, rules: havilering.score(cards, rules=rules).points % 2 == 0,
}


def lines_from(position):
    if position.finished:
        yield position.as_game()
    for card in position.legal_cards:
        position.play(card)
        yield from lines_from(position)
        position.undo()


@functools.cache
def small_world(seed):
    """Random rules for three ranks, two given hands, and every game that those allow."""
    chance, rules = random.Random(seed), random_rules(seed, 3)
    ranks = "J" + rules.ranks.replace("J", "")[:2] if seed % 2 else rules.ranks
    rules = Rules(**all_fields(rules) | {"ranks": ranks, "target": chance.randint(3, 25), "categories": {}})
    cards = chance.sample(deck_of(rules.ranks), 12)
    games = []
    for third in combinations(cards[6:], 3):
        fourth = [card for card in cards[6:] if card not in third]
        games += lines_from(Position(Deal([cards[:3], third, cards[3:6], fourth], "S", rules=rules)))
    return rules, {"holds": {0: cards[:3], 2: cards[3:6]}}, games


def random_want(chance, games):
    """Its value is that of some game, or near it."""
    by_name = {}
    for figure in every_figure(games[0].rules):
        by_name.setdefault(figure.name, []).append(figure)
    figure = chance.choice(chance.choice(list(by_name.values())))
    value = figure.of(chance.choice(games))
    if figure.name == "shape":
        return f"{figure}={'-'.join(map(str, value))}"
    return f"{figure}{chance.choice(['=', '=', '<=', '>=', '<', '>'])}{(value or 2) + chance.choice([0, 0, 0, 1, -1])}"


def random_request(seed, index):
    _, options, games = small_world(seed)
    chance = random.Random(1000 * seed + index)
    options = options | {"want": [random_want(chance, games) for _ in range(chance.randint(1, 4))]}
    if chance.random() < 0.3:
        options["where"] = chance.choice(list(CONDITIONS))
    if chance.random() < 0.3:
        options["wins"] = f"{chance.choice(['NS', 'EW', 1])}:{chance.randint(1, 3)}"
    return options


def meeting(request, games):
    def passes(trick):
        return request.where is None or CONDITIONS[request.where](
            sorted(trick.cards, key=havilering.DECK.index), request.rules
        )

    return [game for game in games if not request.unmet_by(game) and all(map(passes, game.tricks))]


def listed_by(method, request, most):
    """Return the lines that one method finds in a while, and whether it proved that there are no more."""
    portfolio, lines = Portfolio(request, 1, (method,)), []
    portfolio.round = 40 if method == "whole model" else 3
    try:
        for _ in range(most):
            if plays := portfolio.finish_round(Budget(Limits(nodes=100_000))):
                lines += [game.line for game in checked_plays(request, plays)]
            elif portfolio.round > 5:
                break
    except NoMoreGames:
        return lines, True
    return lines, False


@pytest.mark.parametrize("seed", range(4))
def test_every_method_agrees_with_exhaustive_search(seed):
    rules, _, games = small_world(seed)
    for index in range(5):
        request = parse_request(rules, "S", **random_request(seed, index))
        true = {game.line for game in meeting(request, games)}
        for method in METHODS:
            lines, is_complete = listed_by(method, request, 13)
            assert len(set(lines)) == len(lines), (method, request)
            assert set(lines) == true if is_complete else set(lines) <= true, (method, request)
            if method == "whole model":
                assert (len(lines), is_complete) == (min(len(true), 13), len(true) < 13), request
            if method == "annealing":
                assert bool(lines) == bool(true), request


@pytest.mark.parametrize("seed", range(4))
def test_extremes_agree_with_exhaustive_search(seed):
    rules, given, games = small_world(seed)
    chance = random.Random(seed)
    for name in chance.sample(
        ["total", "lead", "score_13", "trumped", "won.EW", "voids", "times.Pair", "tricks_to_target"], 4
    ):
        figure, (end, best) = parse_figure(name, rules), chance.choice([("most", max), ("least", min)])
        options = given | {"want": ["total>=0", random_want(chance, games)]}
        values = [figure.of(game) for game in meeting(parse_request(rules, "S", **options), games)]
        if values := [value for value in values if value is not None]:
            found = extreme(**{end: name}, **options, season="S", rules=rules)
            assert (found.value, found.bound, found.status) == (best(values), best(values), "proven"), (name, options)
        else:
            with pytest.raises(NoSolutionError):
                extreme(**{end: name}, **options, season="S", rules=rules)


@pytest.mark.parametrize("index", range(4))
def test_each_game_is_one_solution_of_an_exported_request(index, run):
    rules, given, games = small_world(1)
    Path("rules.toml").write_text(havilering.rules.house_files.rules_file_text(rules))
    wants = ["total>=0", "won.0=1", *random_request(1, index)["want"][:1]]
    where = list(CONDITIONS)[index] if index < 2 else None
    arguments = [word for want in wants for word in ("--want", want)] + ["--where", where] * bool(where)
    arguments += [word for seat, cards in given["holds"].items() for word in ("--holds", f"{seat}:{' '.join(cards)}")]
    outcome = run("solve", *arguments, "--rules", "rules.toml", "--season", "S", "--export", "model.pb")
    true = len(meeting(parse_request(rules, "S", want=wants, where=where, **given), games))
    if outcome.code:
        assert (outcome.code, true) == (1, 0)
        return
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    model.proto.parse_text_format(str(cp_model_pb2.CpModelProto.FromString(Path("model.pb").read_bytes())))
    solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, True
    solver.solve(model, Visitor(lambda _: found.append(1)))
    assert len(found) == true


def test_the_figures_of_a_published_game():
    values = {str(figure): figure.of(GAMES[1]) for figure in every_figure(Rules())}
    assert values["total"] == 31 == values["score_02"] + values["score_13"]
    assert values["won.NS"] + values["won.EW"] == 13 == sum(values[f"length.2.{suit}"] for suit in "DHSC")
    assert (values["tricks_to_target"], values["times.Last"]) == (None, 1)
    first = GAMES[0].tricks[0]
    assert (first.cards, first.winner) == (("9D", "8D", "QD", "2H"), 3)
    assert parse_figure("trumped", Rules()).of(havilering.play_cards(GAMES[0].deal, first.cards)) == 1


@pytest.mark.parametrize("want", [["trumped=0"], ["trumped=13"], ["voids=1", "longest_suit<=5"], ["voids=12"]])
def test_known_pointless_games_are_found(want):
    (game,) = solve(want=want, nodes=10**7)
    assert havilering.verify(game).total == 5


def test_flat_hands_force_a_flush():
    shapes = [f"shape.{seat}={shape}" for seat, shape in enumerate(["5-4-4-0", "5-3-3-2", "4-3-3-3", "4333"])]
    with pytest.raises(NoSolutionError, match="the suits force a flush"):
        next(solve(want=shapes))


@pytest.mark.parametrize(
    ("aim", "value"), [({"most": "times.Pair"}, 26), ({"least": "voids"}, 1), ({"least": "tricks_to_target"}, 9)]
)
def test_extremes_that_a_projection_bounds_are_proven(aim, value, run):
    found = extreme(**aim)
    assert (found.value, found.status) == (value, "proven")
    havilering.write("true.json", found)
    havilering.write("false.json", [found.to_json() | {"request": found.request.to_json() | {"want": ["total<0"]}}])
    assert (run("verify", "true.json").code, run("verify", "false.json").code) == (0, 1)


def test_a_stopped_extreme_has_a_true_bound():
    found = extreme(most="score_13", want="score_02=0", nodes=30_000)
    assert (found.status, found.game.scores[0]) == ("stopped", 0)
    assert found.value < 172 <= found.bound
    with pytest.raises(StoppedError):
        next(solve(want="score_13=179", nodes=100))


def test_rebuild_takes_wants_and_extremes(run):
    game = havilering.rebuild(PARTITIONS[0], want=["won.EW=9", "trumped<=4"], dealer=1)
    assert (game.dealer, sum(trick.winner % 2 for trick in game.tricks)) == (1, 9)
    havilering.write("partition.json", PARTITIONS[0])
    (found,) = run("rebuild", "partition.json", "--most", "won.0", "--json").objects
    assert (found["name"], found["value"], found["status"]) == ("most won.0", 13, "proven")
    assert run("rebuild", "partition.json", "--count", "--want", "voids=3").code == 2


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--want", "void=1"], 2, "the nearest is voids"),
        (["--want", "times.Pear=1"], 2, "times.Pair"),
        (["--want", "voids"], 2, "cannot read the want"),
        (["--want", "voids!=1"], 2, "cannot read the want"),
        (["--want", "shape.0>=5-4-4-0"], 2, "write a shape with ="),
        (["--want", "shape.0=5-4-4-1"], 2, "14 cards"),
        (["--most", "shape.0"], 2, "no most or least"),
        (["--most", "total", "--least", "total"], 2, "either"),
        (["--wins", "02:1"], 2, "a side is NS or EW"),
        (["--want", "won.NS=7", "--want", "won.EW=7", "--want", "voids>1"], 1, 'with --want "won.EW=7": no scores'),
        (["--want", "times.Pair>26"], 1, "the ranks cannot be split"),
        (["--want", "total=40"], 0, "Seeking a game, pointless or not, that meets"),
        (["--wins", "NS:1-13", "--holds", "3:J3.Q85.KT964.A72", "--want", "total>20"], 0, "Seeking"),
        (["--ranks", "2356"], 0, "Seeking a pointless game of the ranks 2356"),
    ],
)
def test_the_command_says_what_it_sought_or_why_it_cannot(arguments, code, words, run):
    outcome = run("solve", *arguments)
    assert (outcome.code, words in outcome.err) == (code, True), outcome.err
