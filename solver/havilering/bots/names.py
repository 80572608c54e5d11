"""The names of the bots and their rewards. They stand apart so that naming one loads no kernel."""

import re
from typing import Literal, get_args

Reward = Literal["competitive", "misere", "max"]
REWARDS: tuple[Reward, ...] = get_args(Reward)

BOT_NAMES = "random, easy, standard, expert[:N], network, master[:N], ismcts:N, FILE.npz[:N]"
DEFAULT_BOT = "network"


def default_bot(reward: str) -> str:
    """`network` is strong and quick, but it only plays for its own side."""
    return DEFAULT_BOT if reward == "competitive" else "ismcts:1000"


def names_a_bot(name: str) -> bool:
    """Of a game's player. The article's games have names such as `ismcts1000`."""
    built_in = r"(random|easy|standard|erring|network|expert|ismcts|master)[:0-9]*"
    return re.fullmatch(rf"{built_in}|trained[ _].*|.*\.npz.*|[\w./\\-]+:\w+", name, re.IGNORECASE) is not None
