"""Every bound, asked directly. One that is unsound gives a false proof, and no replayed line can show that."""

import functools
from itertools import combinations

import numpy as np
import pytest

import naive
from havilering import Rules
from havilering.compiled.rank_counts import rank_counts
from havilering.compiled.suitings import suiting_of
from havilering.results.goals import MIN
from havilering.rules.cards import CARD_INDEX, SUITS
from havilering.rules.position import Position
from havilering.rules.tricks import combination_points
from havilering.runtime.intrinsics import as_int64
from havilering.runtime.jit import kernel
from havilering.runtime.limits import Budget, new_meter
from havilering.runtime.records import new_record
from havilering.search.analysis.abstraction_bound import ABSTRACTION, abstraction_allows, build_abstraction
from havilering.search.analysis.analyser import Analyser
from havilering.search.analysis.candidates import earliest_turn
from havilering.search.analysis.exhaustive import search_exhaustively
from havilering.search.analysis.fives_bound import FIVES, fives_allow, list_five_tricks
from havilering.search.analysis.flush_bound import forced_flushes
from havilering.search.analysis.greatest import Greatest
from havilering.search.analysis.root import new_search, root_node
from havilering.search.analysis.transposition import cleared, new_table
from havilering.search.rank_bound import pattern_costs, ranks_allow
from havilering.search.suit_lengths import suit_lengths
from havilering.search.threshold_memo import THRESHOLD_MEMO
from helpers import DEAR_FLUSHES, FREE_PAIRS, FREE_RUNS, balanced_ending, random_ending

RULES = [Rules(), FREE_PAIRS, FREE_RUNS, DEAR_FLUSHES]
by_rules = pytest.mark.parametrize("rules", RULES, ids=["standard", "free pairs", "free runs", "dear flushes"])


@functools.cache
def solved_endings(rules):
    """Endings with their true values. Some have every five, which the bounds single out."""
    endings = [random_ending(seed, 4, jack=seed % 2 == 0, rules=rules) for seed in range(12)]
    endings += [balanced_ending(seed, 4 + seed % 2, suits=1 + seed % 3, rules=rules) for seed in (1, 2, 4, 5, 7, 8)]
    endings += [with_every_five(seed, rules) for seed in range(12)]
    return [(deal, naive.values(deal)) for deal in endings]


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
    return naive.values(bare)["min"]


def threshold(allows):
    return next(points for points in range(1000) if allows(points))


@kernel
def flushes_of(root, memo):
    return forced_flushes(memo, suit_lengths(root, root.cards, root.leader), as_int64(13))


@kernel
def ranks_say(costs, memo, cards, allowed):
    return ranks_allow(costs, memo, rank_counts(cards), allowed)


@kernel
def fives_say(search, costs, fives, allowed):
    list_five_tricks(search.scoring, costs, search.root, fives, allowed)
    return fives_allow(fives, search.meter, as_int64(0), search.root.cards, allowed)


@kernel
def abstraction_says(search, costs, abstraction, node, allowed):
    build_abstraction(search.scoring, search.root, abstraction, node.cards, costs.scarcest, as_int64(0))
    return abstraction_allows(search.root, abstraction, search.meter, node, allowed)


@by_rules
def test_the_flush_bound_adds_to_those_of_the_ranks_and_the_fives(rules):
    costs, fives = pattern_costs(rules), new_record(FIVES)
    flush_memo, rank_memo = new_record(THRESHOLD_MEMO), new_record(THRESHOLD_MEMO)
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
    memo, found = new_record(THRESHOLD_MEMO), set()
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

    memo, costs = new_record(THRESHOLD_MEMO), pattern_costs(Rules())
    for seed in range(8):
        deal = random_ending(seed, 3)
        says = functools.partial(ranks_say, costs, memo, search_of(deal).root.cards)
        assert threshold(says) == least([card for hand in deal.hands for card in hand])


@by_rules
def test_the_abstraction_is_a_lower_bound(rules):
    abstraction, tight = new_record(ABSTRACTION), 0
    for deal, values in solved_endings(rules):
        search, true = search_of(deal), values["min"] - rules["Last"]
        says = functools.partial(abstraction_says, search, pattern_costs(rules), abstraction, root_node(search.root))
        assert says(true), deal
        tight += true > 0 and not says(true - 1)
    assert tight > 2


@by_rules
def test_the_lagrangian_bounds_both_totals(rules):
    upper, lower, tight = Greatest(), Greatest(sign=-1), 0
    for deal, values in solved_endings(rules):
        assert lower.root_bound(search_of(deal), rules) <= values["min"]
        bound = upper.root_bound(search_of(deal), rules)
        assert bound >= values["max"]
        tight += bound == values["max"]
        assert Analyser(deal, MIN, lower, new_table(1)).bounds(Budget()).bound == values["min"]
    assert tight > 2


@kernel
def earliest_turn_of(root, a, b, c, d):
    return earliest_turn(suit_lengths(root, root.cards, 0), suiting_of(a, b, c, d), root.leader)


def test_no_trick_is_played_before_its_earliest_turn():
    generator, late = np.random.default_rng(1), 0
    for seed in range(150):
        deal = random_ending(seed, 3 + seed % 11)
        root, position = search_of(deal).root, Position(deal)
        while not position.finished:
            position.play(str(generator.choice(position.legal_cards)))
        for turn, trick in enumerate(position.tricks):
            by_seat = [CARD_INDEX[card] for _, card in sorted(zip(trick.seats, trick.cards, strict=True))]
            earliest = earliest_turn_of(root, *by_seat)
            assert earliest <= turn
            late += earliest == turn > 0
    assert late > 20


@pytest.mark.parametrize("seed", range(8))
def test_exhaustive_search_matches_its_twin(seed):
    deal = balanced_ending(seed, 4, suits=3) if seed % 2 else random_ending(seed, 4, played=seed // 2)
    search = new_search(deal, deal.trick, cleared(new_table(1)), new_meter())
    assert search_exhaustively(search, root_node(search.root))
    assert search.root.line_value + deal.rules["Last"] == max(naive.card_values(deal, "max").values())
