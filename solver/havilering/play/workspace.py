"""What a compiled bot is given to work with. Nothing in it carries over from one decision to the next."""

from typing import NamedTuple

import numpy as np

from havilering.play.determinise import new_sampler
from havilering.play.world import WORLD
from havilering.runtime.records import Array, Record, layout, new_record, new_records

_SCRATCH = layout(
    reward=np.int64,
    exploration=np.float64,  # in points
    generator=(np.int64, 1),
    world=WORLD,
    playout=WORLD,
    totals=(np.int64, 52),  # by card
)
_TREE_NODE = layout(
    tried=np.int64,  # the cards that have a child
    total=np.float64,
    average=np.float32,
    inverse_root_visits=np.float32,
    visits=np.int32,
    available=np.int32,
    first_child=np.int32,  # an index, where 0, the root, stands for none
    sibling=np.int32,
    parent=np.int32,
    card=np.int8,
    seat=np.int8,
)


class Tables(NamedTuple):
    """What the rules come to, for a bot."""

    scoring: Record
    expected: Record


class Workspace(NamedTuple):
    scratch: Record
    sampler: Record
    tree: Array
    root_logs: Array  # sqrt(ln(n))


def new_workspace(iterations: int, reward: int, exploration: float) -> Workspace:
    scratch = new_record(_SCRATCH)
    scratch.reward = reward
    scratch.exploration = exploration
    root_logs = np.sqrt(np.log(np.arange(iterations + 2).clip(1))).astype(np.float32)
    return Workspace(scratch, new_sampler(), new_records(iterations + 1, _TREE_NODE), root_logs)
