import datetime
import hashlib
import random
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

import havilering
from havilering import DECK, Partition, Rules, score, verify
from havilering.catalogue.tables import points_by_shape, suit_shapes
from havilering.checking.checks import as_batch, check_pointless, checked_batch, replay_batch
from havilering.checking.tables import checker_tables
from havilering.compiled.play import trumps_for, winning_places
from havilering.rules.cards import RANKS, seasonal_suit
from havilering.rules.house import STANDARD
from havilering.rules.tricks import (
    combination_categories,
    played_categories,
    points_of,
    scoring_items,
    winning_position,
)
from helpers import FREE_PAIRS, FREE_RUNS, GAMES, PARTITIONS, ROOT

SCORES_DIGEST = "142203203c2d740acd1dd405d4328343cb4fd8d8ea62e2720efddc86dae54f42"
WINNERS_DIGEST = "aea85dd210f55681919b3a45a0f025c5c7c2bf643dc6158df796501427cfd6f1"


def digest_of(rows):
    return hashlib.sha256(
        "".join(f"{' '.join(c)};{p};{','.join(names)}\n" for c, p, names in rows).encode()
    ).hexdigest()


@pytest.mark.parametrize("rules", [Rules(), FREE_PAIRS, FREE_RUNS])
def test_python_sql_and_both_tables_agree_on_every_trick(rules):
    names = [combination_categories(trick, rules) for trick in combinations(DECK, 4)]
    points = np.array([points_of(found, rules) for found in names])
    plain = digest_of(zip(combinations(DECK, 4), points.tolist(), names, strict=True))
    assert plain == digest_of((trick.cards, trick.points, trick.categories) for trick in havilering.tricks(rules=rules))
    assert (plain == SCORES_DIGEST) == (rules == Rules())
    cards = np.array(list(combinations(range(52), 4)))
    lookup = checker_tables(rules).lookup
    assert (
        lookup.points[6 * lookup.combination[lookup.colex[np.arange(4), cards].sum(axis=1)].astype(int)] == points
    ).all()
    cards = np.random.default_rng(1).permuted(cards, axis=1)
    assert (
        points_by_shape(rules)[suit_shapes()[cards % 4 @ [64, 16, 4, 1]], cards // 4 @ [4096, 256, 16, 1]] == points
    ).all()


def test_plain_and_compiled_winners_match_the_authors_digest():
    winners = np.fromiter((winning_position(trick, STANDARD, "D") for trick in permutations(DECK, 4)), np.int8)
    assert hashlib.sha256((winners + ord("0")).tobytes()).hexdigest() == WINNERS_DIGEST
    orders = np.fromiter(permutations(range(52), 4), np.dtype((np.int8, 4)))
    assert (winning_places(trumps_for("cycle", "D"), orders) == winners).all()
    batch, _ = replay_batch(orders[::7, None], np.zeros((len(orders[::7]), 1)), "D", Rules(), Rules().ranks)
    assert (batch.winners[:, 0] == winners[::7]).all()


@pytest.mark.parametrize(
    ("cards", "points", "categories"),
    [
        ("9S TD TC JD", 8, "3-run 3-run Pair"),
        ("9D TD TC JD", 9, "3-ruffle 3-run Pair"),
        ("5D 5H 5S 5C", 16, "15 15 15 15 Morny"),
        ("KC QC AC 2C", 11, "4-ruffle Flush"),
    ],
)
def test_examples(cards, points, categories):
    assert (score(cards).points, score(cards).categories) == (points, tuple(categories.split()))


def test_house_rules_turn_off_wrapping_and_categories():
    assert score("KC AD 2H 7S").categories == ("3-run",)
    assert score("KC AD 2H 7S", rules=Rules(wrap=False)).categories == ()
    assert score("QC KD AH 7S", rules=Rules({"3-run": 5}, wrap=False)).points == 5
    assert score("QC KD AH 7S", rules=Rules({"3-run": 0})).categories == ()


@pytest.mark.parametrize(
    ("month", "day", "suit"),
    [(3, 19, "D"), (3, 20, "H"), (6, 20, "H"), (6, 21, "S"), (9, 21, "S"), (9, 22, "C"), (12, 20, "C"), (12, 21, "D")],
)
def test_seasons(month, day, suit):
    assert seasonal_suit("today", datetime.date(2027, month, day)) == suit


def test_published_results_pass():
    assert [verify(game).total for game in GAMES] == [5, 31, 8, 15, 7, 30, 18]
    assert [verify(partition).total for partition in PARTITIONS] == [0] * 12
    assert [as_batch(game).totals[0] for game in GAMES] == [5, 31, 8, 15, 7, 30, 18]


def test_catalogue_figures():
    tables = {name: [tuple(row.values()) for row in rows] for name, rows in havilering.stats().items()}
    assert [count for _, count in tables["funnel"]] == [270725, 715, 598, 567, 256, 256, 64512]
    assert (
        " ".join(f"{rank}:{n}" for rank, n in tables["ranks"])
        == "5:13 8:71 9:74 2:78 4:83 A:83 6:86 7:86 3:88 J:90 Q:90 K:90 T:92"
    )
    by_points = [64512, 57220, 71812, 26300, 27572, 8536, 2952, 1936, 2472, 4096, 1988, 516, 628, 152, 16, 16, 1]
    assert tables["points"] == list(enumerate(by_points))
    published = (ROOT / "data/published/rank-patterns.txt").read_text().splitlines()
    ours = {row["pattern"] for row in havilering.sql("SELECT pattern FROM tricks WHERE points = 0")}
    assert ours == {line.replace(" ", "") for line in published if line.strip()}


def with_trick(game, index, **changes):
    return replace(
        game, tricks=(*game.tricks[:index], game.tricks[index]._replace(**changes), *game.tricks[index + 1 :])
    )


def test_the_referee_names_each_kind_of_fault():
    game = GAMES[0]
    first = game.tricks[0]
    assert first.cards == ("9D", "8D", "QD", "2H")
    off_suit = next(card for card in game.hands[1] if card[1] != "D")
    faults = {
        "trick 1: seat 1 played 9D but it was seat 0's turn": with_trick(game, 0, seats=(1, 2, 3, 0)),
        f"trick 1: seat 1 played {off_suit} but holds a diamond": with_trick(
            game, 0, cards=("9D", off_suit, "QD", "2H")
        ),
        "trick 1: seat 1 played QD but does not hold it": with_trick(game, 0, cards=("9D", "QD", "8D", "2H")),
        "trick 1: seat 3 wins with 2H, not seat 2": with_trick(game, 0, winner=2),
        "trick 1: seat 3 scores nothing for 9D 8D QD 2H, not Pair": with_trick(game, 0, categories=("Pair",)),
        "trick 1: seat 3 scores 0 for 9D 8D QD 2H (nothing), not 1": with_trick(game, 0, score=1),
        "the total is 5, not 6": replace(game, stated_total=6),
    }
    assert [verify(wrong).problem for wrong in faults.values()] == list(faults)


def test_an_unfinished_game_verifies_as_far_as_it_goes():
    verdict = verify(havilering.play_cards(GAMES[1].deal, GAMES[1].line[:22]))
    assert (verdict.valid, verdict.complete, verdict.total) == (True, False, sum(t.score for t in GAMES[1].tricks[:5]))


def test_the_compiled_checker_agrees_with_the_referee_on_damaged_games():
    generator, verdicts = np.random.default_rng(2), []
    for game in GAMES * 40:
        batch = as_batch(game)
        cards = batch.cards.copy().reshape(-1)
        swapped = generator.choice(52, 2, replace=False)
        cards[swapped] = cards[swapped[::-1]]
        seats = ((batch.leaders[0, :, None] + np.arange(4)) % 4).ravel()
        deal = replace(game.deal, hands=[[DECK[card] for card in cards[seats == seat]] for seat in range(4)])
        try:
            total = havilering.play_cards(deal, [DECK[card] for card in cards]).total
        except havilering.IllegalPlayError:
            total = None
        replayed, legal = replay_batch(
            cards.reshape(1, 13, 4), batch.leaders, game.seasonal_suit, game.rules, game.rules.ranks
        )
        assert (replayed.totals[0] if legal[0] else None) == total
        verdicts.append(total is None)
    assert 10 < sum(verdicts) < len(verdicts) - 10


def test_the_checkers_refuse_wrong_results():
    batch = as_batch(GAMES[1])
    with pytest.raises(havilering.CheckError):
        check_pointless(batch.cards, RANKS, Rules())
    with pytest.raises(havilering.CheckError):
        check_pointless(as_batch(GAMES[0]).cards[:, [0, *range(12)]], RANKS, Rules())
    with pytest.raises(havilering.CheckError):
        checked_batch(batch.cards[:, ::-1], batch.leaders, "D", Rules())
    assert not verify(Partition(GAMES[1].partition.tricks, stated_points=0))


def test_a_tricks_items_are_its_categories_with_their_cards():
    rng = random.Random(1)
    for _ in range(3000):
        trick = rng.sample(havilering.DECK[rng.randrange(40) :][:20], 4)
        found = played_categories(trick, "D", dealer_won=rng.random() < 0.5, last=True, rules=STANDARD)
        assert sorted(name for name, _ in scoring_items(trick, found, "D", STANDARD)) == sorted(found)
    assert scoring_items(["9D", "TD", "TC", "JD"], ["3-ruffle", "3-run", "Pair"], "H", STANDARD) == [
        ("Pair", ("TD", "TC")),
        ("3-ruffle", ("9D", "TD", "JD")),
        ("3-run", ("9D", "TC", "JD")),
    ]
