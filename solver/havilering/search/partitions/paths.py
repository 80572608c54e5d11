"""Pausing and resuming a backtracking search. A *path* is how many choices each level has passed over."""

from typing import Annotated

from havilering.jit import Int64s, Layout, inline


class Resumable(Layout):
    """The fields of a search that can be resumed."""

    depth: int  # -1 before the start
    step: Annotated[Int64s, 14]  # how many choices each level has tried
    replay: Annotated[Int64s, 14]
    replaying: int  # the length of the path in `replay`, until it has been followed


def path_of(search: Resumable) -> list[int]:
    """The path that leads back to where a paused search stands."""
    if search.depth < 0:
        return list(search.replay[: search.replaying].tolist())
    return [*(search.step[: search.depth] - 1).tolist(), int(search.step[search.depth])]


def follow_path(search: Resumable, path: list[int]) -> None:
    search.replay[: len(path)] = path
    search.replaying = len(path)


@inline
def enter_level(search: Resumable, level: int) -> None:
    search.depth = level
    search.step[level] = 0
    if search.replaying:
        search.step[level] = search.replay[level]
        if level + 1 >= search.replaying:
            search.replaying = 0
