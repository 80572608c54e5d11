import dataclasses
import math
import random
import statistics
from collections import Counter

import numpy as np
import pytest

import havilering
import naive
import oracles
from havilering import deals, verify
from havilering.bots.kernels.determinise import determinise, prepare_sampler
from havilering.bots.kernels.workspace import new_workspace
from havilering.bots.levels import built_in
from havilering.bots.players import play_on
from havilering.bots.playing import chance_key, choose, information_set
from havilering.compiled.cards import card_set
from havilering.jit import kernel
from havilering.jit.intrinsics import nth_bit, nth_bit_by_halving
from havilering.rules.position import Position
from havilering.rules.standing import Ending
from havilering.rules.view import View
from helpers import FREE_PAIRS, chi_square, random_position

BOTS = ["random", "easy", "standard", "expert", "ismcts:50", "expert:30", "network", "master:10"]


def play_game(deal, names, key):
    return play_on(Position(deal), tuple(map(built_in, names)), key)


@kernel("a test")
def both_nth_bits(bits, n):
    return nth_bit(bits, n), nth_bit_by_halving(bits, n)


def test_both_ways_to_pick_a_card_match_counting():
    for seed in range(200):
        cards = sorted(random.Random(seed).sample(range(52), 1 + seed % 13))
        mask = sum(1 << card for card in cards)
        assert [both_nth_bits(mask, n) for n in range(len(cards))] == [(card, card) for card in cards]


def test_a_view_has_no_room_for_a_secret():
    assert [field.name for field in dataclasses.fields(View)] == [
        "match_scores",
        "target",
        "finish",
        "seat",
        "hand",
        "unseen",
        "tricks",
        "scores",
        "dealer",
        "seasonal_suit",
        "rules",
    ]


@pytest.mark.parametrize("bot", BOTS)
def test_swapping_unseen_cards_never_changes_a_choice(bot):
    """Through the whole-game kernel, which holds the real hands."""
    swaps = 0
    for seed in range(6):
        deal, generator = next(deals(number=seed + 1)), random.Random(seed)
        line = play_game(deal, (bot,) * 4, seed).line
        assert all(
            choose(built_in(bot), Position(deal, line[:ply]).view(), seed) == line[ply] for ply in range(seed, 52, 6)
        )
        for _ in range(6):
            first, second = generator.sample([1, 2, 3], 2)
            mine, theirs = generator.choice(deal.hands[first]), generator.choice(deal.hands[second])
            hands = [[{mine: theirs, theirs: mine}.get(card, card) for card in hand] for hand in deal.hands]
            other, position = play_game(dataclasses.replace(deal, hands=hands), (bot,) * 4, seed).line, Position(deal)
            for card, other_card in zip(line, other, strict=True):
                if card != other_card:
                    assert position.turn in (first, second)
                    break
                position.play(card)
            swaps += bool(position.tricks)
    assert swaps > 3


@kernel("a test")
def determinise_many(known, sampler, generator, world, hands):
    prepare_sampler(known, sampler)
    for row in range(len(hands)):
        determinise(known, sampler, generator, world)
        for seat in range(4):
            hands[row, seat] = world.hands[seat]


@pytest.mark.parametrize("seed", range(6))
def test_sampled_hands_fit_the_voids_and_are_uniform(seed):
    position = random_position(seed, 37 + seed)
    fitting = {tuple(map(card_set, world)) for world in naive.worlds(position)}
    work, hands = new_workspace(0, 0), np.zeros((40 * len(fitting), 4), np.int64)
    determinise_many(information_set(position.view()), work.sampler, np.array([seed]), work.scratch.world, hands)
    drawn = Counter(map(tuple, hands.tolist()))
    assert drawn.keys() == fitting
    assert len(fitting) == 1 or abs(chi_square(drawn.values(), len(fitting))) < 4


@pytest.mark.parametrize(("reward", "goal"), [("competitive", "duel"), ("misere", "min"), ("max", "max")])
def test_the_searching_bots_find_the_best_last_choice(reward, goal):
    """With two tricks left and the last card of a trick to play, the mean over all worlds is exact."""
    decided = 0
    for seed in range(40):
        position = random_position(seed, 47, rules=FREE_PAIRS if seed % 2 else havilering.Rules())
        sign = -1 if goal == "min" or (goal == "duel" and position.turn % 2) else 1
        values = [
            oracles.card_values(dataclasses.replace(position.as_deal(), hands=world), goal)
            for world in naive.worlds(position)
        ]
        means = {card: sign * statistics.fmean(each[card] for each in values) for card in values[0]}
        if max(means.values()) - min(means.values()) > 2:
            decided += 1
            assert {choose(built_in(bot), position.view(), 1, reward) for bot in ("expert", "ismcts:2000")} == {
                max(means, key=means.get)
            }
    assert decided >= 3


@pytest.mark.parametrize(
    ("better", "worse", "n"),
    [
        ("easy", "random", 60),
        ("standard", "easy", 200),
        ("expert", "standard", 20),
        ("ismcts:300", "easy", 40),
        ("network", "standard", 60),
        ("master:20", "standard", 20),
    ],
)
def test_the_levels_are_in_order(better, worse, n):
    leads = []
    for deal in deals(n, number=11):
        key = chance_key(11, deal.origin["hand"])
        ours, theirs = (play_game(deal, seats * 2, key).scores for seats in ((better, worse), (worse, better)))
        leads.append(ours[0] - ours[1] + theirs[1] - theirs[0])
    assert statistics.fmean(leads) > 2 * statistics.stdev(leads) / math.sqrt(n)


def test_a_match_ends_at_the_trick_that_reaches_the_target():
    options = {"number": 5, "bots": "easy,standard,easy,random", "style": "manille"}
    played, played_out = (list(havilering.matches(30, finish=finish, **options)) for finish in ("trick", "hand"))
    assert [match.number for match in played] == list(range(5, 35))
    for match, whole in zip(played, played_out, strict=True):
        assert [game.dealer for game in match.games] == [(3 + hand) % 4 for hand in range(len(match.games))]
        deciding = match.games[-1].tricks[-1]
        assert deciding.winner % 2 == match.winner
        assert match.scores[match.winner] >= 121 > match.scores[match.winner] - deciding.score
        assert match.scores[1 - match.winner] < 121
        assert all(map(verify, match.games))
        assert whole.games[len(match.games) - 1].line[: len(match.games[-1].line)] == match.games[-1].line
    assert any(match.winner != whole.winner for match, whole in zip(played, played_out, strict=True))
    assert len(havilering.match(number=1, target=1).games[0].tricks) == 1


def test_the_first_releases_finish_plays_the_hand_out_and_replays_a_tie():
    ending = Ending(finish="hand")
    assert [ending.winner(scores, True) for scores in ((121, 90), (122, 90), (130, 131), (125, 125))] == [
        None,
        0,
        1,
        None,
    ]
    assert ending.winner((130, 0), False) is None
