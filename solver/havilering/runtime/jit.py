"""The decorators that compile kernels.

Kernels never allocate, so Numba's reference counting is off. A kernel's working state is NumPy records, each of
which costs one pointer to pass. They hold signed integers only, because Numba turns uint64 + int64 into a float.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

from havilering.runtime.kernel_cache import KernelCache
from havilering.runtime.records import KernelRecord

Function = TypeVar("Function", bound=Callable[..., Any])
_DTYPE_OF_RECORD = vars(np.void)["dtype"]
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _kind_of(argument: object) -> object:
    """Equal for two arguments only if Numba gives them the same type."""
    kind = type(argument)
    if kind is KernelRecord:
        return _DTYPE_OF_RECORD.__get__(argument)  # `argument.dtype` would go through np.record's slow lookup
    if isinstance(argument, tuple):
        return kind, *map(_kind_of, argument)
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        return argument.dtype, argument.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    return kind


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Numba types a record inside a tuple afresh at every call, which can take longer than the search."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions={"nopython": True, **_OPTIONS})
        self._entry_points: dict[object, Callable[..., Any]] = {}
        if function.__module__.startswith("havilering."):  # we can only follow changes to our own source
            self._cache = KernelCache(function)

    def __call__(self, *arguments: object) -> Any:
        kinds = _kind_of(arguments)
        if kinds not in self._entry_points:
            self._entry_points[kinds] = self.compile(tuple(map(numba.typeof, arguments)))
        return self._entry_points[kinds](*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code."""
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may call itself, and is cached as part of them."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A small function that kernels always inline, so that it costs nothing. Python may call it too."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
