"""The compiled bots by name."""

import functools
import re
from typing import NamedTuple

from havilering.bots.kernels import decisions
from havilering.bots.kernels.pimc import EXPERT_WORLDS
from havilering.bots.kernels.rule_tables import coarse_point_size
from havilering.bots.learning.master import MASTER_DEALS
from havilering.bots.learning.networks import Networks
from havilering.bots.learning.trained import Trained, load_trained, shipped
from havilering.bots.names import BOT_NAMES
from havilering.errors import UsageError, require_range
from havilering.rules.house import Rules, common_factor, in_lowest_terms

MOST_ITERATIONS = 1_000_000


class BuiltIn(NamedTuple):
    name: str
    kind: int
    version: int | str  # raise it when the bot's choices change, so that stores can tell their games apart
    iterations: int = 0  # of ISMCTS; or how many deals it samples
    trained: Trained | None = None
    errs: bool = False  # whether it plays one choice in three at random

    def rules_to_play(self, rules: Rules) -> Rules:
        """The same for all multiples of one set of points, so that the bot plays the same cards under each."""
        return self.trained.rules if self.trained and self.trained.knows(rules) else in_lowest_terms(rules)

    def version_under(self, rules: Rules) -> int | str:
        """The version before, if that played these rules just as this one does."""
        own = self.rules_to_play(rules)
        if self.trained:
            is_as_before = self.kind == decisions.NETWORK and self.trained.knows(rules)
        else:
            is_as_before = coarse_point_size(own) == 1 and self.kind != decisions.RANDOM
        if not is_as_before or common_factor(own) != common_factor(rules):
            return self.version
        return f"{LEARNER_VERSION - 1} ({self.trained.digest})" if self.trained else 1

    @property
    def playouts(self) -> int:
        """A move, roughly. This sizes the chunks of a job."""
        if self.kind == decisions.NETWORK:
            return 25
        return self.iterations * {decisions.EXPERT: 10, decisions.MASTER: 100}.get(self.kind, 1)

    @property
    def tree_size(self) -> int:
        return self.iterations if self.kind == decisions.ISMCTS else 0

    @property
    def networks(self) -> Networks:
        return self.trained.networks if self.trained else _no_networks()


_SEARCHING = {"expert": (decisions.EXPERT, EXPERT_WORLDS), "ismcts": (decisions.ISMCTS, 1000)}
LEARNER_VERSION = 3


@functools.cache
def _no_networks() -> Networks:
    return Networks()


def _stem_and_count(name: str) -> tuple[str, int | None]:
    if not (parts := re.fullmatch(r"(.*):([0-9]{1,12})", name)):
        return name, None
    return parts[1], require_range(f"the N of {parts[1]}:N", int(parts[2]), 1, MOST_ITERATIONS)


def with_networks(bot: BuiltIn, trained: Trained) -> BuiltIn:
    return bot._replace(version=f"{LEARNER_VERSION} ({trained.digest})", trained=trained)


def learner(name: str, trained: Trained, deals: int | None = None) -> BuiltIn:
    """The policy alone, or with a search over so many deals."""
    return with_networks(
        BuiltIn(name, decisions.NETWORK if deals is None else decisions.MASTER, 0, deals or 0), trained
    )


def names_a_file(name: str) -> bool:
    return re.fullmatch(r".*\.npz(:[^:/\\]*)?", name, re.IGNORECASE) is not None


def from_file(name: str) -> BuiltIn:
    path, deals = _stem_and_count(name)
    if not path.lower().endswith(".npz"):
        raise UsageError(f"in the bot {name!r}, what follows the colon must be a number of deals")
    return learner(name, load_trained(path), deals)


@functools.cache
def built_in(name: str) -> BuiltIn:
    stem, count = _stem_and_count(name)
    if name == "random":
        return BuiltIn(name, decisions.RANDOM, version=1)
    if name in ("easy", "standard"):
        return BuiltIn(name, decisions.STANDARD, version=2, errs=name == "easy")
    if stem in _SEARCHING:
        kind, usual = _SEARCHING[stem]
        return BuiltIn(name, kind, version=2, iterations=count or usual)
    if name == "network" or stem == "master":
        return learner(name, shipped(), None if name == "network" else count or MASTER_DEALS)
    raise UsageError(f"a bot must be {BOT_NAMES} or file.py:function, not {name!r}")
