"""The decorators that compile kernels.

Kernels never allocate, so Numba's reference counting is off. Their state is the arrays and records of `layouts.py`; a
record costs one pointer to pass. No decorator imports Numba, so a command that runs no kernel starts quickly.
"""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from havilering.base.clock import clock
from havilering.jit.kernel_cache import entry_point_for
from havilering.jit.loader import MachineCode

Function = TypeVar("Function", bound=Callable[..., Any])
_IS_OFF = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
USES_STOCK_NUMBA = os.environ.get("HAVILERING_STOCK_NUMBA", "0") not in ("", "0")
inline_functions: list[Callable[..., Any]] = []  # those that the compiler has not yet been told of


def _kind_of(argument: object) -> object:
    """Equal for two arguments just when Numba gives them the same type."""
    kind = type(argument)
    if isinstance(argument, np.void):
        return argument.dtype
    if isinstance(argument, tuple):
        return kind, *map(_kind_of, argument)
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        order = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "any"  # one row is both C and F
        return argument.dtype, argument.ndim, order, flags.writeable
    return kind


class _Helper:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _dispatcher(self) -> Any:
        from havilering.jit.dispatchers import new_dispatcher

        return new_dispatcher(self._function)

    @property
    def _numba_type_(self) -> Any:
        """What Numba takes this for, where a kernel calls it."""
        return self._dispatcher._numba_type_


class _Kernel(_Helper):
    """It finds its own entry point, since Numba's dispatcher can take longer to type a record than a search takes."""

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        super().__init__(function)
        self._subject = subject
        self._entry_points: dict[object, Callable[..., Any]] = {}
        self._lock = threading.Lock()  # so that two threads do not both compile it

    def __call__(self, *arguments: object) -> Any:
        kinds = _kind_of(arguments)
        if kinds not in self._entry_points:
            with clock.paused(), self._lock:
                if kinds not in self._entry_points:
                    self._entry_points[kinds] = self._entry_point(kinds, arguments)
        return self._entry_points[kinds](*arguments)

    def _entry_point(self, kinds: object, arguments: tuple[object, ...]) -> Any:
        if not USES_STOCK_NUMBA:
            return entry_point_for(self._function, kinds, self._subject, lambda: self._compiled(arguments))
        from havilering.jit.dispatchers import compile_result

        return compile_result(lambda: self._dispatcher, arguments).entry_point

    def _compiled(self, arguments: tuple[object, ...]) -> MachineCode:
        from havilering.jit.compiler import compiled

        return compiled(lambda: self._dispatcher, arguments)


def kernel(subject: str) -> Callable[[Function], Function]:
    """Compile a function that Python calls, and cache the machine code. The user reads "Compiling `subject`"."""

    def decorate(function: Function) -> Function:
        return function if _IS_OFF else cast(Function, _Kernel(function, subject))

    return decorate


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may call itself, and is cached as part of them."""
    return function if _IS_OFF else cast(Function, _Helper(function))


def inline(function: Function) -> Function:
    """A small function that kernels always inline, so that it costs nothing. Python may call it too."""
    inline_functions.append(function)
    return function
