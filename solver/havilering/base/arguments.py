"""Checking the arguments of a public function against its annotations, so that a wrong type gets a clear error.

msgspec cannot do this: it refuses a union of several classes, such as `Deal | Game`, and would use up an iterator.
"""

import functools
import inspect
import numbers
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, Literal

from havilering.errors import UsageError

_WRONG = object()
_NAMES = {int: "a whole number", float: "a number", bool: "True or False", str: "a string", type(None): "None"}


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, types.UnionType) else (hint,)


def _kind_of(hint: Any) -> Any:
    return str if typing.get_origin(hint) is Literal else typing.get_origin(hint) or hint


def _fitted(value: Any, hint: Any) -> Any:
    """The value as the hint wants it, with NumPy's scalars made plain; or _WRONG."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    for option in _alternatives(hint):
        kind = _kind_of(option)
        if kind is bool:
            fits = isinstance(value, int) and value in (0, 1)
        elif kind in (int, float):
            fits = isinstance(value, numbers.Integral if kind is int else numbers.Real) and not isinstance(value, bool)
        elif kind is typing.IO:
            fits = hasattr(value, "read") and not hasattr(value, "encoding")
        else:
            fits = kind is Any or (isinstance(value, kind) and _items_fit(value, option))
        if fits:
            return value
    if hasattr(value, "as_record"):  # a position stands for its deal or game
        return _fitted(value.as_record(), hint)
    return _WRONG


def _items_fit(value: Any, hint: Any) -> bool:
    """Only a list or a tuple is looked into, since an iterator would be used up."""
    arguments = typing.get_args(hint)
    if not isinstance(value, list | tuple) or len(arguments) != 1:
        return True
    return all(_fitted(item, arguments[0]) is not _WRONG for item in value)


def _described(hint: Any) -> str:
    kinds = dict.fromkeys(map(_kind_of, _alternatives(hint)))
    return " or ".join(_NAMES.get(kind) or ("a binary file" if kind is typing.IO else kind.__name__) for kind in kinds)


def require_types(values: Mapping[str, Any], hints: Mapping[str, Any]) -> dict[str, Any]:
    """The values, fitted to their hints. Raises UsageError at one that does not fit."""
    fitted = {name: _fitted(value, hints.get(name, Any)) for name, value in values.items()}
    for name, value in fitted.items():
        if value is _WRONG:
            raise UsageError(f"{name} must be {_described(hints[name])}, not {repr(values[name])[:60]}")
    return fitted


def with_checked_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    names = list(inspect.signature(function).parameters)
    hints = typing.get_type_hints(function)

    @functools.wraps(function)
    def checked(*positional: Any, **keywords: Any) -> Any:
        fitted = require_types(dict(zip(names, positional, strict=False)), hints)
        return function(*fitted.values(), *positional[len(names) :], **require_types(keywords, hints))

    return checked
