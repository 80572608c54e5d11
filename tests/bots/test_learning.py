"""Bots that teach themselves."""

import contextlib
import json
import random
import signal
import zipfile
from itertools import combinations

import numpy as np
import pytest

import havilering
import oracles
from havilering import ReadError, Rules, VersionError, compare, train
from havilering.bots.kernels.rule_tables import tables_for
from havilering.bots.kernels.world import World, copy_public
from havilering.bots.learning.endgame import exact_lead
from havilering.bots.learning.networks import SECOND_WIDTH, ValueNetwork, descend, move_rows, output_of, sum_of_rows
from havilering.bots.learning.policy import Thinking, describe_hands, new_brain, points_an_output, rate_options
from havilering.bots.learning.policy_features import POLICY_FEATURES, Options
from havilering.bots.learning.replies import last_reply
from havilering.bots.learning.trained import load_trained, shipped
from havilering.bots.playing import information_set
from havilering.compiled.cards import card_set
from havilering.compiled.scoring import scoring_for
from havilering.jit import as_int64, kernel
from havilering.rules.cards import CARD_INDEX
from havilering.rules.position import finished_trick
from helpers import ROOT, SAMPLES, random_ending, random_position, started

NO_TRUMPS = Rules(trumps="none", ranks="789TJQKA")


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    return train(tmp_path_factory.mktemp("bots") / "Bot.npz", 4000, rules=NO_TRUMPS).path


def plain_output(network, features):
    hidden = network.first[features].sum(axis=0, dtype=float).clip(min=0)
    second = (network.second[:SECOND_WIDTH] @ hidden + network.second_bias).clip(min=0)
    return network.second[SECOND_WIDTH] @ hidden + second @ network.output


@kernel("a test")
def rated(brain, known, options):
    return rate_options(brain, known, known.hand, options)


@pytest.mark.parametrize("moves", range(0, 48, 5))
def test_the_policy_equals_plain_arithmetic(moves):
    view, networks, options = random_position(moves, moves).view(), shipped().networks, Options()
    rated(new_brain(tables_for(view.rules, "D"), networks, Thinking()), information_set(view), options)
    assert [havilering.DECK[card] for card in options.cards[: options.count]] == view.legal_cards
    for index, led in enumerate(options.led[: options.count]):
        features = [*options.shared[led, : options.shared_size[led]], *options.own[index, : options.own_size[index]]]
        assert 0 <= min(features) <= max(features) < POLICY_FEATURES
        assert options.ratings[index] == pytest.approx(plain_output(networks.policy, features), abs=1e-4)


@kernel("a test")
def stepped(network, features, step):
    gradient = descend(network, sum_of_rows(network, features, len(features)), step)
    move_rows(network, features, len(features), 1.0, gradient)


def test_a_step_follows_the_gradient():
    network, features, step = ValueNetwork(), np.array([3, 50, 700], np.int16), 1e-3
    chance = np.random.default_rng(1)
    for layer in ("first", "second", "output"):
        getattr(network, layer)[:] = chance.normal(0, 0.3, getattr(network, layer).shape)
    slopes = []
    for unit in range(8):
        network.first[3, unit] += 1e-3
        above = plain_output(network, features)
        network.first[3, unit] -= 1e-3
        slopes.append((above - plain_output(network, features)) / 1e-3)
    before = network.first[3, :8].copy()
    stepped(network, features, step)
    assert (network.first[3, :8] - before) / step == pytest.approx(slopes, abs=0.01)


@kernel("a test")
def replied(scoring, known, pool):
    return last_reply(scoring, known, known.trick, pool, as_int64(3))


def test_the_last_reply_is_the_best_card_of_each_holding():
    position = random_position(5, 3)
    view, pool = position.view(), position.view().unseen[:3]
    gains = {}
    for card in pool:
        trick = finished_trick((*view.trick, card), position.leader, 3, "D", False, view.rules)
        gains[card] = trick.score * (-1) ** (trick.winner - position.leader)
    holdings = [held for size in (1, 2, 3) for held in combinations(pool, size)]
    chances = [(1 / 3) ** len(held) * (2 / 3) ** (3 - len(held)) for held in holdings]
    expected = np.average([min(map(gains.get, held)) for held in holdings], weights=chances)
    assert replied(scoring_for(view.rules, "D"), information_set(view), card_set(pool)) == pytest.approx(
        (expected, 8 / 27)
    )


@kernel("a test")
def _exact_lead(scoring, known, world, card):
    copy_public(known, world)
    return exact_lead(scoring, world, card)


@pytest.mark.parametrize("rules", [None, Rules({"Trick": 1}, trumps="season")])
def test_the_endgame_matches_exhaustive_search(rules):
    for seed in range(24):
        deal = random_ending(seed, 1 + seed % 4, played=seed // 4 % 4, jack=seed % 3 > 0, rules=rules)
        known, world = information_set(havilering.Position(deal).view()), World()
        world.hands[:] = [card_set(hand) for hand in deal.hands]
        scoring, sign = scoring_for(deal.rules, "D"), 1 - 2 * (deal.turn % 2)
        for card, value in oracles.card_values(deal, "duel").items():
            assert _exact_lead(scoring, known, world, CARD_INDEX[card]) == sign * value


def test_training_repeats_with_any_number_of_workers(tmp_path):
    files = [tmp_path / f"{name}.npz" for name in "abc"]
    for file, seed, workers in zip(files, (1, 1, 2), (1, 2, 2), strict=True):
        assert train(file, 150, seed=seed, workers=workers).games == 150
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()


def test_a_short_training_beats_the_heuristic_in_any_season(bot):
    for season in "DS":
        assert compare(bot, "standard", 400, rules=NO_TRUMPS, season=season).lead.low > 0
    assert compare(f"{bot}:10", "standard", 60, rules=NO_TRUMPS).lead.low > 0


def test_a_bot_under_other_rules_is_warned_of(bot, run):
    assert "learnt other rules (there are no trumps" in run("simulate", "--bots", bot).err
    assert "learnt" not in run("match", "--bots", "network", "--target", "20").err


def test_the_shipped_weights_are_small_and_open():
    assert (ROOT / "solver/havilering/bots/learning/standard.npz").stat().st_size < 3_000_000
    assert shipped().rules == Rules()


@kernel("a test")
def valued(brain, known, world):
    copy_public(known, world)
    value, features = brain.networks.value, brain.thinking.value_features
    return points_an_output(brain) * output_of(value, sum_of_rows(value, features, describe_hands(world, features)))


def test_released_bots_rate_positions_as_they_did():
    """This pins what a file means: its features, the tables that those read, and the size of its points."""
    for sample in map(json.loads, (SAMPLES / "released/ratings-1.jsonl").read_text().splitlines()):
        trained = shipped() if sample["bot"] == "network" else load_trained(SAMPLES / "released" / sample["bot"])
        position = havilering.Position(next(havilering.deals(rules=trained.rules, **sample["deal"])), sample["line"])
        view, options, world = position.view(), Options(), World()
        brain = new_brain(tables_for(trained.rules, view.seasonal_suit), trained.networks, Thinking())
        rated(brain, information_set(view), options)
        ratings = {havilering.DECK[options.cards[index]]: options.ratings[index] for index in range(options.count)}
        assert ratings == pytest.approx(sample["ratings"], abs=1e-3), sample
        if "value" in sample:
            world.hands[:] = [card_set(hand) for hand in position.hands]
            assert valued(brain, information_set(view), world) == pytest.approx(sample["value"], abs=1e-2), sample


def test_a_bot_of_the_first_format_still_plays():
    games = havilering.simulate(2, bots=SAMPLES / "released/networks-1.npz")
    assert all(map(havilering.verify, games))


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"format": "havilering.networks/2"}, VersionError, "newer than this release"),
        ({"format": "other"}, ReadError, "not written by `train`"),
        ({"rules": '{"trumps": "x"}'}, ReadError, "its rules: trumps must be"),
        ({"rules": np.array([print], object)}, ReadError, "damaged"),
        ({"value_output": np.zeros(3, np.float16)}, ReadError, "value_output must hold"),
        ({"value_output": np.full(SECOND_WIDTH, np.nan, np.float16)}, ReadError, "not a finite number"),
    ],
)
def test_a_file_is_checked_when_it_is_loaded(bot, tmp_path, change, error, cause):
    np.savez(tmp_path / "bad.npz", **dict(np.load(bot)) | change)
    with pytest.raises(error, match=cause):
        havilering.simulate(bots=tmp_path / "bad.npz")


def test_ctrl_c_keeps_what_was_learnt(tmp_path):
    with started("train", "-n", 10**7, "--out", tmp_path / "bot.npz") as child:
        assert any("learnt from" in line and "from 0 " not in line for line in child.stderr)
        child.send_signal(signal.SIGINT)
        assert child.wait() == 130
    assert 0 < load_trained(tmp_path / "bot.npz").games < 10**7


def test_balance_can_train_a_bot_for_each_set_of_rules():
    standard, same, other = havilering.balance([{"target": 121}, NO_TRUMPS], 60, train=200)
    assert standard.bots == other.bots == "trained on 200 games"
    assert standard.retraining["total"].mean != 0
    assert not any(change.clear for change in same.change.values())
    assert other.change["choices"].clear


def test_a_damaged_or_oddly_packed_file_is_refused(tmp_path):
    sound = (SAMPLES / "released/networks-1.npz").read_bytes()
    for seed in range(40):
        damaged, chance = bytearray(sound), random.Random(seed)
        for _ in range(4):
            damaged[chance.choice([chance.randrange(400), -1 - chance.randrange(1500)])] = chance.randrange(256)
        (tmp_path / "bot.npz").write_bytes(damaged)
        with contextlib.suppress(havilering.ReadError):
            assert load_trained(tmp_path / "bot.npz").digest == load_trained(SAMPLES / "released/networks-1.npz").digest
    with zipfile.ZipFile(tmp_path / "bot.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("format.npy", bytes(1 << 20))
    with pytest.raises(havilering.ReadError, match="packed in a way"):
        load_trained(tmp_path / "bot.npz")


def test_training_goes_on_from_other_networks(run, tmp_path):
    assert run("train", "-n", 64, "--from", "network", "--out", "a.npz").code == 0
    assert run("train", "-n", 64, "--from", "a.npz", "--out", "b.npz").code == 0
    assert havilering.compare(tmp_path / "b.npz", "standard", 200).lead.low > 5
    assert run("train", "--from", "expert", "--out", "c.npz").code == 2
