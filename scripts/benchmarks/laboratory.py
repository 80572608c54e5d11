"""Positions, balance, and our ISMCTS beside OpenSpiel's."""

import random

import numpy as np

import havilering
from benchmarks.timing import Row, best_seconds, one_core, seconds
from havilering.bots.levels import built_in
from havilering.bots.playing import EXPLORATION, choose


def position():
    """No game comes twice, so that few tricks are found in the cache."""
    games = list(havilering.simulate(2000, seed=1000, bots="random"))
    steps = [(havilering.Position(game.deal), game.line) for game in games]

    def play_and_undo():
        for start, line in steps:
            for card in line:
                start.play(card)
            for _ in line:
                start.undo()

    with one_core():
        yield Row("cards played and undone a second", f"{52 * len(games) / seconds(play_and_undo):,.0f}")


def balance():
    variants = [{"Pair": 0}, {"Last": 5}, {"wrap": False}]
    havilering.balance(n=2)
    yield Row("four rule sets of 2,000 deals", f"{seconds(lambda: havilering.balance(variants, 2000)):.1f} s")


def openspiel():
    """Theirs is OpenSpiel's ISMCTS in Python, on our adapter, with the same exploration constant."""
    import pyspiel
    from open_spiel.python.algorithms import ismcts, mcts

    iterations, deals = 40, 24
    havilering.register_openspiel()
    games = [pyspiel.load_game("havilering", {"dealer": dealer}) for dealer in range(4)]

    def theirs(view, rng):
        if len(view.legal_cards) == 1:
            return view.legal_cards[0]
        sample = view.sample(rng)
        game = games[view.dealer]
        state = game.new_initial_state()
        for card in (*(card for cards in zip(*sample.deal.hands, strict=True) for card in cards), *sample.line):
            state.apply_action(havilering.DECK.index(card))
        chance = np.random.RandomState(rng.getrandbits(32))
        rollouts = mcts.RandomRolloutEvaluator(1, chance)
        bot = ismcts.ISMCTSBot(game, rollouts, EXPLORATION["competitive"], iterations, random_state=chance)
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
        return havilering.DECK[bot.step(state)]

    view = havilering.Position(next(havilering.deals(number=1000))).view()
    with one_core():
        ours = iterations / best_seconds(lambda: choose(built_in(f"ismcts:{iterations}"), view, 1), 30)
        other = iterations / best_seconds(lambda: theirs(view, random.Random(1)), 3)
    yield Row(
        f"ISMCTS iterations a second, {iterations} a move", f"{ours:,.0f}", f"OpenSpiel: {other:,.0f}", ours / other
    )
    lead = havilering.compare(f"ismcts:{iterations}", theirs, deals, seed=1000, workers=1).lead
    yield Row(f"our lead over it, on {deals} duplicate deals", f"{lead.mean:.1f} ({lead.low:.1f} to {lead.high:.1f})")
