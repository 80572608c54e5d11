"""The names of the bots and their rewards. They stand apart so that naming one loads no kernel."""

from typing import Literal, get_args

Reward = Literal["competitive", "misere", "max"]
REWARDS: tuple[Reward, ...] = get_args(Reward)

BOT_NAMES = "random, easy, standard, expert[:N], network, master[:N], ismcts:N, FILE.npz[:N]"
