"""Checking the arguments of a public function against its annotations, so that a wrong type gets a clear error."""

import functools
import inspect
import types
import typing
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from havilering.base.wording import wording
from havilering.errors import UsageError

_NAMES = {
    int: "a whole number", float: "a number", bool: "True or False", str: "a string", type(None): "None",
    typing.IO: "a binary file",
}  # fmt: skip


def _plain(value: Any) -> Any:
    """Return the value with Python's own numbers in place of NumPy's."""
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return value.item() if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0 else value


def _fitted(name: str, value: Any, hint: Any) -> Any:
    import typeguard

    options = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, types.UnionType) else (hint,)
    # Each function words its own error for a string that is not among its choices.
    kinds = [str if (origin := typing.get_origin(each)) is Literal else origin or each for each in options]
    is_a_binary_file = typing.IO in kinds and hasattr(value, "read") and not hasattr(value, "encoding")
    if is_a_binary_file or (isinstance(value, str) and str in kinds):
        return value
    candidates = [_plain(value), *([value.as_record()] if hasattr(value, "as_record") else [])]
    for candidate in candidates if bool in kinds or not isinstance(value, bool) else ():
        with suppress(typeguard.TypeCheckError):
            return typeguard.check_type(
                candidate, hint, collection_check_strategy=typeguard.CollectionCheckStrategy.ALL_ITEMS
            )
    described = " or ".join(_NAMES.get(kind) or kind.__name__ for kind in dict.fromkeys(kinds))
    raise UsageError(f"{name} must be {described}, not {repr(value)[:60]}")


def with_checked_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    names = list(inspect.signature(function).parameters)
    hints = typing.get_type_hints(function)

    @functools.wraps(function)
    def checked(*positional: Any, **keywords: Any) -> Any:
        if wording().parses_arguments:
            return function(*positional, **keywords)
        fitted = [_fitted(name, value, hints[name]) for name, value in zip(names, positional, strict=False)]
        named = {
            name: _fitted(name, value, hints[name]) if name in hints else value for name, value in keywords.items()
        }
        return function(*fitted, *positional[len(names) :], **named)

    return checked
