"""Every bound, asked directly. One that is unsound gives a false proof, and no replayed line can show that."""

import functools
from itertools import combinations

import numpy as np
import pytest

import naive
import oracles
from havilering import Deal, Rules
from havilering.compiled.rank_counts import rank_counts
from havilering.jit import as_int64, kernel
from havilering.results.goals import MAX, MIN
from havilering.rules.cards import DECK, RANKS, SUITS
from havilering.rules.tricks import combination_points
from havilering.runtime.limits import Budget, Limits, new_meter
from havilering.search.analysis.analyser import Analyser
from havilering.search.analysis.greatest.solver import GREATEST_SCHEDULE
from havilering.search.analysis.lagrangian.branch_and_bound import BranchAndBound, build_root, relax_root
from havilering.search.analysis.lagrangian.builder import source_node
from havilering.search.analysis.lagrangian.candidates import UNIT, Candidates
from havilering.search.analysis.lagrangian.card_weights import Shares, weigh_cards
from havilering.search.analysis.lagrangian.diagram import MOST_ARCS
from havilering.search.analysis.lagrangian.effort import Effort
from havilering.search.analysis.lagrangian.exact_cover import Covers, cover_allows
from havilering.search.analysis.lagrangian.openings import NO_OPENING
from havilering.search.analysis.lagrangian.solver import Lagrangian
from havilering.search.analysis.least.abstraction_bound import Abstraction, abstraction_allows, build_abstraction
from havilering.search.analysis.least.fives_bound import Fives, fives_allow, list_five_tricks
from havilering.search.analysis.least.flush_bound import forced_flushes
from havilering.search.analysis.least.solver import LEAST_SCHEDULE
from havilering.search.analysis.root import new_search, root_node
from havilering.search.analysis.stakes import stakes_of
from havilering.search.analysis.transposition import cleared, new_table
from havilering.search.shared.rank_bound import pattern_costs, ranks_allow
from havilering.search.shared.suit_lengths import suit_lengths
from havilering.search.shared.threshold_memo import ThresholdMemo
from helpers import DEAR_FLUSHES, FREE_PAIRS, FREE_RUNS, balanced_ending, random_ending

RULES = [Rules(), FREE_PAIRS, FREE_RUNS, DEAR_FLUSHES]
by_rules = pytest.mark.parametrize("rules", RULES, ids=["standard", "free pairs", "free runs", "dear flushes"])


@functools.cache
def solved_endings(rules):
    """Endings with their true values. Some have every five, which the bounds single out."""
    endings = [random_ending(seed, 4, jack=seed % 2 == 0, rules=rules) for seed in range(12)]
    endings += [balanced_ending(seed, 4 + seed % 2, suits=1 + seed % 3, rules=rules) for seed in (1, 2, 4, 5, 7, 8)]
    endings += [with_every_five(seed, rules) for seed in range(12)]
    return [(deal, oracles.values(deal)) for deal in endings]


def with_every_five(seed, rules):
    deal = random_ending(seed, 4, rules=rules)
    spare = ["5" + suit for suit in SUITS if not any("5" + suit in hand for hand in deal.hands)]
    hands = [
        [spare.pop() if spare and card[0] != "5" and i == 0 else card for i, card in enumerate(h)] for h in deal.hands
    ]
    return type(deal)(hands, dealer=deal.dealer, rules=rules)


def search_of(deal):
    return new_search(deal, (), new_table(1), new_meter())


def least_combination_points(deal):
    """The least total under the same rules without Jack Havel and Last."""
    points = deal.rules.to_json()["points"] | {"J. Havel": 0, "J. Havel (d)": 0, "Last": 0}
    bare = type(deal)(deal.hands, dealer=deal.dealer, leader=deal.leader, rules=Rules(points, wrap=deal.rules.wrap))
    return oracles.values(bare)["min"]


def threshold(allows):
    return next(points for points in range(1000) if allows(points))


@kernel("a test")
def flushes_of(root, memo):
    return forced_flushes(root.trumps, memo, suit_lengths(root.hands, root.cards, root.leader), as_int64(13))


@kernel("a test")
def ranks_say(costs, memo, cards, allowed):
    return ranks_allow(costs, memo, rank_counts(cards), allowed)


@kernel("a test")
def fives_say(search, costs, fives, allowed):
    list_five_tricks(search.scoring, costs, search.root, fives, allowed)
    return fives_allow(fives, search.meter, as_int64(0), search.root.cards, allowed)


@kernel("a test")
def abstraction_says(search, costs, abstraction, node, allowed):
    build_abstraction(search.scoring, search.root, abstraction, node.cards, costs.scarcest, as_int64(0))
    return abstraction_allows(search.root, abstraction, search.meter, node, allowed)


@by_rules
def test_the_flush_bound_adds_to_those_of_the_ranks_and_the_fives(rules):
    costs, fives = pattern_costs(rules), Fives()
    flush_memo, rank_memo = ThresholdMemo(), ThresholdMemo()
    tight = set()
    for deal, _ in solved_endings(rules):
        search, true = search_of(deal), least_combination_points(deal)
        flushes = costs.flush * flushes_of(search.root, flush_memo)
        bounds = {
            "ranks": threshold(functools.partial(ranks_say, costs, rank_memo, search.root.cards)),
            "fives": threshold(functools.partial(fives_say, search, costs, fives)),
        }
        assert flushes + max(bounds.values()) <= true, deal
        tight |= {name for name, bound in bounds.items() if bound and flushes + bound == true}
    assert tight == {"ranks", "fives"} or rules != Rules()


def test_the_flush_bound_matches_its_twin():
    memo, found = ThresholdMemo(), set()
    for seed in range(40):
        deal = balanced_ending(seed, 4) if seed % 2 else random_ending(seed, 4)
        hands = ["".join(sorted(card[1] for card in deal.hands[(deal.first_seat + place) % 4])) for place in range(4)]
        found.add(flushes := naive.fewest_flushes(tuple(hands)))
        assert flushes_of(search_of(deal).root, memo) == flushes
    assert len(found) > 3


def test_the_rank_bound_matches_its_twin():
    def least(cards):
        """With four suits in every trick, ranks score their least under the standard rules."""
        return min(
            (
                combination_points([card[0] + suit for card, suit in zip(trick, SUITS, strict=True)])
                + least([card for card in cards if card not in trick])
                for others in combinations(cards[1:], 3)
                for trick in [(cards[0], *others)]
            ),
            default=0,
        )

    memo, costs = ThresholdMemo(), pattern_costs(Rules())
    for seed in range(8):
        deal = random_ending(seed, 3)
        says = functools.partial(ranks_say, costs, memo, search_of(deal).root.cards)
        assert threshold(says) == least([card for hand in deal.hands for card in hand])


@by_rules
def test_the_abstraction_is_a_lower_bound(rules):
    abstraction, tight = Abstraction(), 0
    for deal, values in solved_endings(rules):
        search, true = search_of(deal), values["min"] - rules["Last"]
        says = functools.partial(abstraction_says, search, pattern_costs(rules), abstraction, root_node(search.root))
        assert says(true), deal
        tight += true > 0 and not says(true - 1)
    assert tight > 2


@by_rules
@pytest.mark.parametrize("goal", [MIN, MAX], ids=["min", "max"])
def test_the_lagrangian_search_finds_both_totals(goal, rules):
    solver = Lagrangian(LEAST_SCHEDULE if goal == MIN else GREATEST_SCHEDULE)
    for deal, values in solved_endings(rules):
        for nodes in (0, 10, 30, None):
            found = Analyser(deal, goal, solver, cleared(new_table(1))).bounds(Budget(Limits(nodes=nodes)))
            assert found.lower <= values[goal.name] <= found.upper
        assert found.status == "proven"


@by_rules
def test_no_trick_scores_more_than_its_cards_weigh(rules):
    candidates, shares = Candidates(), Shares()
    for deal, _ in solved_endings(rules)[::3]:
        weigh_cards(search_of(deal), candidates, shares, stakes_of(rules), 0, 1)
        weights = dict(zip(DECK, candidates.weights.tolist(), strict=True))
        slacks = [sum(map(weights.get, cards)) - UNIT * points for cards, _, points in naive.candidates(deal)]
        assert min(slacks) == 0


@kernel("a test")
def cover_says(search, covers, candidates, wanted, effort):
    return cover_allows(search, covers, candidates, wanted, effort, as_int64(0))


@by_rules
def test_the_exact_cover_matches_its_twin(rules):
    candidates, covers, effort = Candidates(), Covers(), Effort(0.7, 1, 1, 0.2, 2)
    for deal, _ in solved_endings(rules)[:12:2]:
        search, best = search_of(deal), UNIT * oracles.best_partition(deal)
        weigh_cards(search, candidates, covers.shares, stakes_of(rules), 0, 1)
        assert [cover_says(search, covers, candidates, wanted, effort) for wanted in (best, best + UNIT)] == [
            True,
            False,
        ]


def diagram_of(deal, openings):
    search, work = search_of(deal), BranchAndBound()
    weigh_cards(
        search, work.relaxation.diagram.levels[0].candidates, work.relaxation.covers.shares, stakes_of(deal.rules), 0, 1
    )
    build_root(search, work, np.array(openings))
    return search, work


@by_rules
def test_the_longest_path_matches_its_twin(rules):
    generator = np.random.default_rng(1)
    for deal, values in solved_endings(rules)[::2]:
        search, work = diagram_of(deal, [NO_OPENING])
        multipliers = generator.integers(-2 * UNIT, 4 * UNIT, 52)
        work.relaxation.diagram.levels[0].candidates.multipliers[:] = multipliers
        bound = relax_root(search, work, source_node(search.root, 0, NO_OPENING))
        assert bound >= UNIT * (values["max"] - rules["Last"])
        assert bound == naive.lagrangian_bound(deal, dict(zip(DECK, multipliers.tolist(), strict=True)), UNIT)


def test_the_largest_known_diagram_fits():
    unused = {suit: list(RANKS) for suit in SUITS}
    lengths = [(3, 3, 2, 5), (2, 2, 9, 0), (4, 4, 1, 4), (4, 4, 1, 4)]
    hands = [
        [unused[suit].pop() + suit for suit, n in zip(SUITS, row, strict=True) for _ in range(n)] for row in lengths
    ]
    shuffled = [[RANKS[5 * RANKS.index(card[0]) % 13] + card[1] for card in hand] for hand in hands]
    _, work = diagram_of(Deal(shuffled), [NO_OPENING])
    assert MOST_ARCS // 4 < work.relaxation.diagram.levels[0].arc_count < MOST_ARCS * 3 // 4
