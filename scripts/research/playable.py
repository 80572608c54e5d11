"""Can every partition be played?"""

import logging
import sys
import time

import numpy as np

from research.setting import share
from research.theorem.proof import Theorem


class _Progress(logging.Handler):
    """A line on standard error every few seconds."""

    due = 0.0

    def emit(self, record):
        if time.monotonic() >= self.due:
            self.due = time.monotonic() + 5
            print(record.getMessage(), file=sys.stderr)


def _with_progress(work):
    logger = logging.getLogger("havilering.progress")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler := _Progress())
    try:
        return work()
    finally:
        logger.removeHandler(handler)


def _summary(theorem, outcome):
    failures = [{"kinds": list(map(str, each.kinds)), "jack": str(each.jack_kind)} for each in outcome.failures]
    return {"kinds": len(theorem.kinds), **vars(outcome), "failures": failures}


def _proof(setting, scope):
    tricks = setting.size(13, 5)
    theorem = Theorem(scope, tricks)
    return {"tricks": tricks} | _summary(theorem, _with_progress(lambda: theorem.prove(setting.workers)))


def playable(setting):
    """The proof for every pointless partition."""
    return _proof(setting, "pointless")


def _untied_share(samples):
    """Of all partitions: those in which no trick of four suits has two cards of its highest rank."""
    tricks = (
        np.random.default_rng(1)
        .permuted(np.tile(np.arange(52, dtype=np.int8), (samples, 1)), axis=1)
        .reshape(-1, 13, 4)
    )
    ranks = np.sort(tricks // 4, axis=2)
    has_four_suits = (2 ** (tricks % 4)).sum(axis=2) == 15
    is_tied = has_four_suits & (ranks[:, :, 3] == ranks[:, :, 2])
    return share(int((~is_tied.any(axis=1)).sum()), samples)


def playable_all(setting):
    """The proof with flushes too, and a sample of the multisets in which highest ranks tie."""
    theorem = Theorem("all", setting.size(13, 5))
    sample = _with_progress(lambda: theorem.sample(setting.size(200, 1), seed=1, workers=setting.workers))
    return {
        "untied": _proof(setting, "untied"),
        "untied_share_of_all_partitions": _untied_share(setting.size(500_000, 100)),
        "multisets_with_ties_too": theorem.size,
        "sample_of_those": _summary(theorem, sample),
        "every_partition_of_a_smaller_deck": {
            tricks: len(Theorem("all", tricks).prove(setting.workers).failures)
            for tricks in range(1, setting.size(10, 4))
        },
    }
