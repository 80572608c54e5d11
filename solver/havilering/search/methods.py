"""The two ways to find partitions and games, and how a search that may be stopped answers."""

from typing import Literal, get_args

Method = Literal["backtrack", "cpsat"]
METHODS: tuple[Method, ...] = get_args(Method)
NO, YES, STOPPED = range(3)
