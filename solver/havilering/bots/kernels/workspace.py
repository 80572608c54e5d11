"""What a compiled bot is given to work with. Nothing in it carries over from one decision to the next."""

from typing import Annotated, NamedTuple

import numpy as np

from havilering.bots.kernels.determinise import Sampler
from havilering.bots.kernels.world import World
from havilering.bots.learning.inference import Chain
from havilering.bots.learning.policy import Thinking
from havilering.jit import Float32, Float32s, Float64s, Int8, Int32, Int64s, Layout, Records


class Scratch(Layout):
    reward: int
    exploration: float  # in points
    generator: Annotated[Int64s, 1]
    world: World
    playout: World
    totals: Annotated[Int64s, 52]  # by card
    values: Annotated[Float64s, 52]


class TreeNode(Layout):
    tried: int  # the cards that have a child
    total: float
    average: Float32
    inverse_root_visits: Float32
    visits: Int32
    available: Int32
    first_child: Int32  # an index, where 0, the root, stands for none
    sibling: Int32
    parent: Int32
    card: Int8
    seat: Int8


class Workspace(NamedTuple):
    scratch: Scratch
    sampler: Sampler
    tree: Records[TreeNode]
    root_logs: Float32s  # sqrt(ln(n))
    thinking: Thinking
    chain: Chain


def new_workspace(iterations: int, reward: int) -> Workspace:
    scratch = Scratch()
    scratch.reward = reward
    root_logs = np.sqrt(np.log(np.arange(iterations + 2).clip(1))).astype(np.float32)
    return Workspace(scratch, Sampler(), TreeNode.array(iterations + 1), root_logs, Thinking(), Chain())
