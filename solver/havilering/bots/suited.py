"""The networks behind `network` and `master`: those that suit the rules in play.

A network looks up what cards score, so the shipped ones serve under any points. Other trumps or another pack call for
training, which happens on first use and is kept in the cache.
"""

import functools
import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar, cast

from havilering.base.clock import clock
from havilering.base.notices import messages, with_progress
from havilering.bots.learning.trained import Trained, save_trained, shipped, trained_in
from havilering.bots.learning.training import Trainer, require_games
from havilering.bots.levels import LEARNER_VERSION, BuiltIn, learner, with_networks
from havilering.errors import UsageError
from havilering.files import cache
from havilering.rules.house import Rules
from havilering.rules.house_words import changes_in_words
from havilering.runtime.limits import Cancellation, current_cancellation

AnyBot = TypeVar("AnyBot")
USUAL_GAMES = 100_000  # about a minute on two cores
_may_train = ContextVar("may_train", default=True)
_one_training_at_a_time = threading.Lock()


def _training_games() -> int:
    given = os.environ.get("HAVILERING_TRAINING_GAMES") or str(USUAL_GAMES)
    if not given.isdecimal():
        raise UsageError(f"HAVILERING_TRAINING_GAMES must be a whole number, not {given!r}")
    return require_games(int(given))


@contextmanager
def without_training() -> Iterator[None]:
    """For work that someone else asked of this machine."""
    token = _may_train.set(False)
    try:
        yield
    finally:
        _may_train.reset(token)


def is_training() -> bool:
    return _one_training_at_a_time.locked()


def _train(rules: Rules, games: int, workers: int | None) -> Trained:
    current_cancellation.set(Cancellation())  # others may be waiting for it, when whoever asked first gives up
    messages.info("Training a bot for these rules: %s. Later runs skip this.", "; ".join(changes_in_words(rules)))
    with clock.paused(), with_progress():
        return Trainer(rules, games, 1, shipped()).run(workers)


def _cached(name: str) -> Trained | None:
    stored = cache.load(name)
    return None if stored is None else trained_in(io.BytesIO(stored))


@functools.lru_cache(maxsize=32)
def _trained_for(rules: Rules, games: int, workers: int | None) -> Trained:
    name = cache.entry_name("networks", rules, games, shipped().digest, LEARNER_VERSION)
    if trained := _cached(name):
        return trained
    if not _may_train.get():
        raise UsageError("no bot here has learnt these trumps or this pack; choose a lower level than Master")
    with _one_training_at_a_time:
        if not (trained := _cached(name)):
            trained = copy_context().run(_train, rules, games, workers)
            save_trained(trained, file := io.BytesIO())
            cache.save(name, file.getvalue())
    return trained


def suited_networks(rules: Rules, workers: int | None = None) -> Trained:
    if shipped().suits(rules):
        return shipped()
    return _trained_for(Rules(trumps=rules.trumps, ranks=rules.ranks), _training_games(), workers)


def suited(bot: AnyBot, rules: Rules, workers: int | None = None) -> AnyBot:
    """`network` or `master` with the networks for these rules. Any other bot is left as it is."""
    if isinstance(bot, BuiltIn) and bot.trained is shipped():
        return cast(AnyBot, with_networks(bot, suited_networks(rules, workers)))
    return bot


def taught_bot(rules: Rules, games: int, seed: int, workers: int | None) -> BuiltIn:
    """For a training of a chosen length, on these very points. It goes on from the shipped networks."""
    return learner(f"trained on {games:,} games", Trainer(rules, games, seed, shipped()).run(workers))
