"""Options that go together. A command names a group once, and gets its options as one value.

A group is a function whose parameters are the options. `Annotated[Value, Group(function)]` stands for them all.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple


class Group(NamedTuple):
    gather: Callable[..., object]


def _group_of(parameter: inspect.Parameter) -> Group | None:
    return next((note for note in getattr(parameter.annotation, "__metadata__", ()) if isinstance(note, Group)), None)


def with_groups_spelt_out(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with a parameter for each option."""
    spelt_out: list[inspect.Parameter] = []
    groups: dict[str, tuple[Group, list[str]]] = {}
    for parameter in inspect.signature(command).parameters.values():
        if group := _group_of(parameter):
            members = inspect.signature(group.gather).parameters
            groups[parameter.name] = group, list(members)
            spelt_out += members.values()
        else:
            spelt_out.append(parameter)

    @functools.wraps(command)
    def run(**given: Any) -> None:
        gathered = {name: group.gather(*map(given.pop, members)) for name, (group, members) in groups.items()}
        command(**given, **gathered)

    vars(run)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in spelt_out])
    run.__annotations__ = {each.name: each.annotation for each in spelt_out}
    return run
