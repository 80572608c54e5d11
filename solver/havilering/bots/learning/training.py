"""Teaching a bot a set of rules.

Training goes in rounds. While one thread fits the networks to the last round's lessons, the others play the next round
with a copy that does not change. So the result depends on the seed alone, not on the number of threads.
"""

import operator
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from havilering.base.notices import messages, progress
from havilering.base.splitmix import derive
from havilering.base.wording import wording
from havilering.bots.kernels.rule_tables import tables_for
from havilering.bots.kernels.world import World
from havilering.bots.learning.networks import SECOND_WIDTH, Networks, weight_arrays
from havilering.bots.learning.policy import Thinking, new_brain
from havilering.bots.learning.self_play import MOST_LESSONS_A_GAME, Lesson, fit, play_for_lessons
from havilering.bots.learning.trained import Trained, load_trained, save_trained, shipped
from havilering.compiled.cards import card_set
from havilering.errors import CheckError, UsageError, require_range
from havilering.files.atomic import Unfinished, replacing
from havilering.jit import Array, Records
from havilering.results.trainings import Training
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, deck_of
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.interrupts import uninterrupted
from havilering.runtime.threads import ordered_map

DEFAULT_GAMES = 30_000

_GAMES_A_TASK = 8
_GAMES_A_ROUND = 64
_FIRST_RATE = 0.005  # it falls in a straight line, almost to 0
_LONG_TRAINING = 100_000  # games; a longer one can afford smaller steps, which leave less noise
_FOR_NEW_POINTS = (
    0.15  # of that rate, for networks that know the trumps and the pack; more would shake that out of them
)
_FIRST_SPREADS = {"first": 0.1, "second": 0.4}
_FIRST_OUTPUT = 0.3


def require_games(games: int) -> int:
    return require_range("the number of games", games, 1, 10**9)


def _first_networks(start: Trained | None, seed: int) -> Networks:
    if start:
        return replace(start).networks  # a copy's, since `start` keeps its own
    networks = Networks()
    chance = np.random.RandomState(derive("weights", seed) % 2**32)  # NumPy has frozen this generator
    for network in (networks.policy, networks.value):
        for layer, spread in _FIRST_SPREADS.items():
            weights = getattr(network, layer)
            weights[:] = spread * (chance.random_sample(weights.shape) - 0.5)
        network.output[:] = _FIRST_OUTPUT * (-1) ** np.arange(SECOND_WIDTH)
    return networks


class Trainer:
    """`trained` may be asked for at any time, and so also after Ctrl-C."""

    def __init__(self, rules: Rules, games: int, seed: int, start: Trained | None = None) -> None:
        self._rules = rules
        self._games = require_games(games)
        self._seed = seed
        self._first_rate = _FIRST_RATE * min(1.0, _LONG_TRAINING / self._games) ** 0.2
        if start and start.suits(rules):
            self._first_rate *= _FOR_NEW_POINTS
        self._tables = tables_for(rules, "D")
        self._fitted = _first_networks(start, seed)
        self._playing = _first_networks(start, seed)
        self._games_learnt = 0
        self._lessons = [Lesson.array(_GAMES_A_ROUND * MOST_LESSONS_A_GAME) for _ in range(2)]  # by the round's parity

    @property
    def trained(self) -> Trained:
        weights = {name: array.astype(np.float16) for name, array in weight_arrays(self._playing).items()}
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise CheckError("the training diverged under these rules; try another seed")
        return Trained(self._rules, self._games_learnt, self._seed, weights)

    def _lessons_of(self, game: int) -> Records[Lesson]:
        return self._lessons[game // _GAMES_A_ROUND % 2]

    def _play(self, first_game: int) -> Array:
        """Returns where its lessons are among those of the round."""
        world = World()
        world.dealer = DEFAULT_DEALER
        world.jack = CARD_INDEX["JD"]
        start = first_game % _GAMES_A_ROUND * MOST_LESSONS_A_GAME
        room = min(_GAMES_A_TASK, self._games - first_game) * MOST_LESSONS_A_GAME
        count = play_for_lessons(
            new_brain(self._tables, self._playing, Thinking()),
            world,
            card_set(deck_of(self._rules.ranks)),
            np.array([derive("self-play", self._seed, first_game)]),
            self._lessons_of(first_game)[start : start + room],
        )
        return np.arange(start, start + count)

    def _fit(self, places: Array) -> Array:
        """To the first round that is not yet learnt. It makes no lessons of its own."""
        done = self._games_learnt
        order = np.random.RandomState(derive("lessons", self._seed, done) % 2**32).permutation(places)
        fit(self._fitted, Thinking(), self._lessons_of(done), order, self._first_rate * (1.01 - done / self._games))
        return places[:0]

    def run(self, workers: int | None) -> Trained:
        places = np.zeros(0, np.int64)
        playing, fitted = weight_arrays(self._playing), weight_arrays(self._fitted)
        for start in range(0, self._games + _GAMES_A_ROUND, _GAMES_A_ROUND):
            first_games = range(start, min(self._games, start + _GAMES_A_ROUND), _GAMES_A_TASK)
            tasks = [partial(self._fit, places), *(partial(self._play, game) for game in first_games)]
            places = np.concatenate(list(ordered_map(operator.call, tasks, workers, ahead=len(tasks))))
            with uninterrupted():
                for name, array in playing.items():
                    array[:] = fitted[name]
                self._games_learnt = min(start, self._games)
            progress.info("learnt from %s of %s games", f"{self._games_learnt:,}", f"{self._games:,}")
        return self.trained


def _start_named(name: str) -> Trained | None:
    if name.lower().endswith(".npz"):
        return load_trained(name)
    if name.lower() not in ("network", "nothing"):
        raise UsageError(
            f"{wording().name('start')} must be network, nothing or a trained bot's .npz file, not {name!r}"
        )
    return shipped() if name.lower() == "network" else None


def train(
    out: str | os.PathLike[str],
    n: int = DEFAULT_GAMES,
    *,
    seed: int = 1,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    start: str | os.PathLike[str] = "network",
) -> Training:
    """Teach a bot these rules by `n` games of self-play, and write it to an .npz file, whose path then names the bot.

    It goes on from the networks of `start`, whatever rules those learnt: "network", a file, or "nothing".
    Ctrl-C writes what has been learnt so far; to NAME.partial.npz, if there is a bot at `out` already.
    """
    if (path := Path(out)).suffix.lower() != ".npz":
        raise UsageError(f"cannot write {path}: a trained bot needs the extension .npz")
    trainer = Trainer(as_rules(rules), n, seed, _start_named(os.fspath(start)))
    with replacing(path) as file:
        try:
            trained = trainer.run(workers)
            with uninterrupted():
                save_trained(trained, file)
        except KeyboardInterrupt:
            if not trainer.trained.games:
                raise
            with uninterrupted():
                if not file.tell():
                    save_trained(trainer.trained, file)
            messages.warning("The bot is saved as it was after %s games.", f"{trainer.trained.games:,}")
            raise Unfinished from None
    return Training(str(path), trained.games, seed, trained.rules)
