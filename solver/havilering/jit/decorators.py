"""The decorators that compile kernels.

Kernels never allocate, so Numba's reference counting is off. Their state is the arrays and records of `layouts.py`; a
record costs one pointer to pass. Importing Numba takes longer than most commands do, so no decorator imports it.
"""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from havilering.clock import clock
from havilering.jit.kernel_cache import entry_point_for
from havilering.jit.registry import inline_functions

Function = TypeVar("Function", bound=Callable[..., Any])
_IS_OFF = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def _kind_of(argument: object) -> object:
    """Equal for two arguments only if Numba gives them the same type."""
    kind = type(argument)
    if isinstance(argument, np.void):
        return argument.dtype
    if isinstance(argument, tuple):
        return kind, *map(_kind_of, argument)
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        return argument.dtype, argument.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    return kind


class _Helper:
    is_called_from_python = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _dispatcher(self) -> Any:
        from havilering.jit.compiler import new_dispatcher

        return new_dispatcher(self._function, self.is_called_from_python)

    @property
    def _numba_type_(self) -> Any:
        """What Numba takes this for, where a kernel calls it."""
        return self._dispatcher._numba_type_


class _Kernel(_Helper):
    """It finds its own entry point, since Numba's dispatcher can take longer to type a record than a search takes."""

    is_called_from_python = True

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._entry_points: dict[object, Callable[..., Any]] = {}

    def __call__(self, *arguments: object) -> Any:
        kinds = _kind_of(arguments)
        if (entry_point := self._entry_points.get(kinds)) is None:
            with clock.paused():
                entry_point = entry_point_for(self._function, lambda: self._dispatcher, arguments, kinds)
            self._entry_points[kinds] = entry_point
        return entry_point(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code."""
    return function if _IS_OFF else cast(Function, _Kernel(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may call itself, and is cached as part of them."""
    return function if _IS_OFF else cast(Function, _Helper(function))


def inline(function: Function) -> Function:
    """A small function that kernels always inline, so that it costs nothing. Python may call it too."""
    inline_functions.append(function)
    return function
