import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts

import havilering


@pytest.fixture(scope="module")
def game():
    havilering.register_openspiel()
    return pyspiel.load_game("havilering")


def test_openspiels_own_checks_pass(game):
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert game.num_players() == 4


def test_its_ismcts_plays_a_hand(game):
    rng = np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 16, 3, random_state=rng)
    state = game.new_initial_state()
    for action in rng.permutation(52).tolist():
        state.apply_action(action)
    while not state.is_terminal():
        player = state.current_player()
        other = state.resample_from_infostate(player, rng.random_sample)
        assert other.information_state_string(player) == state.information_state_string(player)
        assert other.information_state_tensor(player) == state.information_state_tensor(player)
        state.apply_action(bot.step(state))
    played = state.position.as_game()
    assert havilering.verify(played).complete
    assert state.returns()[0] == played.scores[0] - played.scores[1]


def test_a_learning_environment_runs(game):
    environment = rl_environment.Environment(game)
    step, moves = environment.reset(), 0
    while not step.last():
        step = environment.step(step.observations["legal_actions"][step.current_player()][:1])
        moves += 1
    assert (moves, sum(step.rewards)) == (52, 0)


def test_the_game_survives_pickling_and_its_own_name(tmp_path):
    havilering.register_openspiel()
    (tmp_path / "small.toml").write_text('ranks = "789TJQKA"\ntrumps = "none"')
    for game in (
        pyspiel.load_game("havilering"),
        pyspiel.load_game("havilering", {"rules": str(tmp_path / "small.toml")}),
    ):
        for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game), pyspiel.load_game(str(game))):
            assert twin.max_game_length() == game.max_game_length()
            pyspiel.random_sim_test(twin, num_sims=1, serialize=False, verbose=False)
