import json

import numpy as np
import pytest

import havilering
import naive
from havilering import analyse, review, verify
from havilering.formats.analyses import analysis_from
from havilering.rules.referee import Table
from havilering.runtime.jit import kernel, new_record
from havilering.runtime.limits import Budget
from havilering.search.analysis import floors, least
from havilering.search.analysis.floors import forced_flushes
from havilering.search.analysis.greatest import Greatest
from havilering.search.analysis.positions import Analyst
from havilering.search.analysis.results import GOALS, goal_value
from havilering.search.analysis.sketch import SKETCH, draw_sketch, sketch_allows
from havilering.search.analysis.state import Board
from havilering.studies import census
from helpers import FREE_PAIRS, FREE_RUNS, GAMES, ROOT, random_ending, random_table

CORPUS = [json.loads(line) for line in (ROOT / "data/solved-deals.jsonl").read_text().splitlines()]


def replayed_value(analysis):
    table = Table(analysis.deal, analysis.line)
    assert table.finished
    return goal_value(analysis.goal, table.scores)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("rules", [None, FREE_PAIRS, FREE_RUNS])
def test_endings_match_exhaustive_search(goal, rules):
    for seed in range(48 if rules is None else 16):
        deal = random_ending(seed, (4, 3, 4, 2, 4, 1)[seed % 6], played=seed // 2 % 4, jack=seed % 5 < 3, rules=rules)
        expected, analysis = naive.card_values(deal, goal), analyse(deal, goal, cards=True)
        best = max if goal == "max" or (goal == "duel" and deal.turn % 2 == 0) else min
        assert analysis.cards == expected
        assert analysis.value == analysis.bound == replayed_value(analysis) == best(expected.values())
        assert (analysis.status, expected[analysis.line[0]]) == ("proven", analysis.value)
        assert analyse(deal, goal).value == analysis.value


@pytest.mark.parametrize("goal", GOALS)
def test_a_stopped_search_brackets_the_true_value(goal):
    statuses = set()
    for seed in range(6):
        deal = random_ending(seed, 7, played=seed % 3)
        true = analyse(deal, goal, cards=True)
        assert true.status == "proven"
        for nodes in (0, 30, 1000):
            analysis = analyse(deal, goal, cards=True, nodes=nodes)
            statuses.add(analysis.status)
            assert analysis.lower <= true.value <= analysis.upper
            assert analysis.lower <= analysis.value == replayed_value(analysis) <= analysis.upper
            assert all(low <= true.cards[card] <= high for card, (low, high) in analysis.card_bounds.items())
            assert ("lower" in analysis.to_json()) == (goal == "duel" and analysis.status == "stopped")
    assert "stopped" in statuses


def balanced_ending(seed, tricks, rules=None):
    """Two suits shared almost evenly, which forces flushes and strains every floor."""
    cards = [card for card in np.random.default_rng(seed).permutation(havilering.DECK).tolist() if card[1] in "DH"]
    cards = sorted(cards[: 4 * tricks], key=lambda card: card[1])
    return havilering.Deal([cards[seat::4] for seat in range(4)], dealer=seed % 4, rules=rules or havilering.Rules())


@kernel
def sketch_says(scoring, costs, position, sketch, meter, allowed):
    draw_sketch(scoring, position, sketch, position.cards, costs.scarcest, 0 * allowed)
    return sketch_allows(position, sketch, meter, position.cards, position.leader, allowed)


def test_the_two_searches_for_the_least_total_agree_and_the_sketch_is_a_floor():
    priced, board, sketch, bites = Greatest(-1), Board(1), new_record(SKETCH), 0
    for seed in range(60):
        deal = balanced_ending(seed, 6 if seed < 12 else 5) if seed % 3 else random_ending(seed, 7)
        value = analyse(deal).value
        assert Analyst(deal, "min", priced, board).bounds(Budget()).value == value
        shared = (
            least.scoring_table(deal.rules),
            floors.cost_table(deal.rules),
            board.position,
            sketch,
            Budget().meter,
        )
        assert sketch_says(*shared, value - 2)
        bites += value > 2 and not sketch_says(*shared, value - 3)
    assert bites > 10


@kernel
def flushes_of(memo, lengths):
    return forced_flushes(memo, lengths, 13 + 0 * lengths)


def test_the_flush_floor_matches_its_twin():
    memo, found = np.zeros(2 << floors.MEMO_BITS, np.int64), set()
    for seed in range(40):
        deal = balanced_ending(seed, 4) if seed % 2 else random_ending(seed, 4)
        hands = tuple("".join(sorted(card[1] for card in hand)) for hand in deal.hands)
        lengths = sum(
            hand.count(suit) << 16 * seat + 4 * at for seat, hand in enumerate(hands) for at, suit in enumerate("DHSC")
        )
        found.add(flushes := naive.fewest_flushes(hands))
        assert flushes_of(memo, lengths) == flushes
    assert len(found) > 3


@pytest.mark.parametrize("goal", GOALS)
def test_the_corpus(goal):
    solved = [analysis_from(fields) for fields in CORPUS if fields["goal"] == goal]
    assert len(solved) >= 4
    for known in solved:
        analysis = analyse(known.deal, goal)
        assert (analysis.status, analysis.value) == ("proven", known.value)


def test_published_deals():
    assert analyse(GAMES[0]).value == 5
    assert verify(analyse(GAMES[5]).game).total == analyse(GAMES[5]).value < GAMES[5].total
    greatest = analyse(GAMES[1], "max", nodes=600_000)
    assert 141 <= greatest.value <= greatest.bound <= 145


def test_results_depend_on_neither_history_nor_the_table():
    deal = next(havilering.deals(number=9))
    first = [analyse(deal, goal, nodes=20_000) for goal in GOALS]
    analyse(random_ending(1, 6, rules=FREE_PAIRS))
    assert [analyse(deal, goal, nodes=20_000) for goal in GOALS] == first
    ending = random_ending(3, 7)
    assert analyse(ending, "duel", table_megabytes=1).value == analyse(ending, "duel").value


@pytest.mark.parametrize("goal", GOALS)
def test_a_review_equals_fresh_analyses(goal):
    game = havilering.rebuild(next(havilering.partitions(ranks="2356", seed=3)))
    game = havilering.play_cards(game.deal, analyse(game, "max" if goal == "min" else "min").line)
    moves = review(game, goal).moves
    for ply, move in enumerate(moves):
        values = naive.card_values(Table(game, game.line[:ply]).position(), goal)
        assert (move.value, move.loss) == (values[move.card], abs(move.best - values[move.card]))
        assert move.best == analyse(Table(game, game.line[:ply]).position(), goal).value
        assert values[move.better or move.card] == move.best
    assert any(move.loss for move in moves)


def test_an_unfinished_game_is_analysed_where_it_stands():
    table = random_table(4, 38)
    assert analyse(table.game(), "max").value == max(naive.card_values(table.position(), "max").values())


def test_the_census_matches_counting():
    deal = havilering.rebuild(next(havilering.partitions(ranks="2356", seed=1))).deal
    lines = naive.lines_by_total(deal)
    estimate, error = census.legal_games(deal, 20_000, 1)
    assert abs(estimate - sum(lines.values())) < 4 * error < 0.1 * estimate
    assert census.pointless_games(deal, 100_000, 2, 1) == (lines[2], 0)
    estimate, error = census.pointless_games(deal, 4, 400, 1)
    assert abs(estimate - lines[2]) <= 4 * error
