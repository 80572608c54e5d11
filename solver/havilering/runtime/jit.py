"""The decorators that compile kernels.

Kernels never allocate, so Numba's reference counting is off. A kernel's working state is NumPy records, each of
which costs one pointer to pass. They hold signed integers only, because Numba turns uint64 + int64 into a float.

Importing Numba takes longer than most commands do, so it waits until a kernel is missing from the cache.
"""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from havilering.runtime.kernel_cache import load_kernel, save_kernel

Function = TypeVar("Function", bound=Callable[..., Any])
_IS_OFF = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
_new_inline_functions: list[Callable[..., Any]] = []  # that Numba has not been told of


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
        from havilering.runtime.compiler import new_dispatcher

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
            entry_point = load_kernel(self._function, kinds) or self._compile(arguments, kinds)
            self._entry_points[kinds] = entry_point
        return entry_point(*arguments)

    def _compile(self, arguments: tuple[object, ...], kinds: object) -> Callable[..., Any]:
        from havilering.runtime.compiler import compile_for

        entry_point, code = compile_for(self._dispatcher, arguments, _new_inline_functions)
        save_kernel(self._function, kinds, code)
        return entry_point


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code."""
    return function if _IS_OFF else cast(Function, _Kernel(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may call itself, and is cached as part of them."""
    return function if _IS_OFF else cast(Function, _Helper(function))


def inline(function: Function) -> Function:
    """A small function that kernels always inline, so that it costs nothing. Python may call it too."""
    _new_inline_functions.append(function)
    return function
