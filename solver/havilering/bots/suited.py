"""Bots that suit a set of rules, for the studies that choose their own."""

import functools

from havilering.base.notices import messages
from havilering.bots.learning.trained import shipped
from havilering.bots.learning.training import Trainer
from havilering.bots.levels import BuiltIn, built_in, learner
from havilering.bots.players import TAUGHT
from havilering.rules.house import Rules

BRIEF_TRAINING = 10_000  # games


def taught_bot(rules: Rules, games: int, seed: int, workers: int | None) -> BuiltIn:
    """It goes on from the shipped networks."""
    return learner(f"{TAUGHT} {games:,} games", Trainer(rules, games, seed, shipped()).run(workers))


@functools.lru_cache(maxsize=32)
def _briefly_taught(trumps: str, ranks: str, workers: int | None) -> BuiltIn:
    messages.info("Training a bot for the trumps %s, with the ranks %s.", trumps, ranks)
    return taught_bot(Rules(trumps=trumps, ranks=ranks), BRIEF_TRAINING, 1, workers)


def suited_bot(rules: Rules, workers: int | None) -> BuiltIn:
    """A network looks up what cards score, so only other trumps or another pack call for training."""
    return built_in("network") if shipped().suits(rules) else _briefly_taught(rules.trumps, rules.ranks, workers)
