"""The decorators that compile kernels.

Kernels never allocate, so Numba's reference counting is off. A kernel's working state is NumPy records, each of
which costs one pointer to pass. They hold signed integers only, because Numba turns uint64 + int64 into a float.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from havilering.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code."""
    compiled = numba.njit(**_OPTIONS)(function)
    jit_is_on = compiled is not function
    if jit_is_on and function.__module__.startswith("havilering."):  # we can only follow changes to our own source
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may call itself, and is cached as part of them."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A small function that kernels always inline, so that it costs nothing. Python may call it too."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
