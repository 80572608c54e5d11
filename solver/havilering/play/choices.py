"""The names of the choices in dealing and playing. They stand apart so that naming one loads no kernel."""

from typing import Literal, get_args

Reward = Literal["competitive", "misere", "max"]
REWARDS: tuple[Reward, ...] = get_args(Reward)
StyleName = Literal["random", "whist", "manille"]
STYLE_NAMES: tuple[StyleName, ...] = get_args(StyleName)

BOT_NAMES = "random, easy, standard, expert[:N], network, master[:N], ismcts:N, FILE.npz[:N]"
