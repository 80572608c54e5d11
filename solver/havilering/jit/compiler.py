"""Compiling a kernel with Numba. Only a process that finds one missing from the cache imports this."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from havilering.jit.lowering import define_intrinsics
from havilering.jit.machine_code import MachineCode
from havilering.jit.registry import inline_functions

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def new_dispatcher(function: Callable[..., Any], is_called_from_python: bool, cache: bool = False) -> Any:
    return numba.njit(no_cpython_wrapper=not is_called_from_python, cache=cache, **_OPTIONS)(function)


def cached_dispatcher(function: Callable[..., Any], folder: Path | None) -> Any:
    """One that uses Numba's own cache, in this folder if there is one."""
    config: Any = numba.config
    with global_compiler_lock:
        usual = config.CACHE_DIR
        config.CACHE_DIR = str(folder)  # read only while the dispatcher is made
        try:
            return new_dispatcher(function, is_called_from_python=True, cache=folder is not None)
        finally:
            config.CACHE_DIR = usual


def _define_inline(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


@functools.cache
def _define_intrinsics_once() -> None:
    define_intrinsics(_define_inline)


def _signature(arguments: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(map(numba.typeof, arguments))


def compile_for(dispatcher: Any, arguments: tuple[object, ...]) -> Callable[..., Any]:
    """The entry point for arguments like these."""
    with global_compiler_lock:
        _define_intrinsics_once()
        while inline_functions:
            _define_inline(inline_functions.pop())
        entry_point: Callable[..., Any] = dispatcher.compile(_signature(arguments))
        return entry_point


def machine_code_of(dispatcher: Any, arguments: tuple[object, ...]) -> MachineCode:
    """Of what `compile_for` made."""
    result = dispatcher.overloads[_signature(arguments)]
    _, _, (object_code, _) = result.library.serialize_using_object_code()
    return MachineCode(
        object_code,
        wrapper=result.fndesc.llvm_cpython_wrapper_name,
        environment=result.target_context.get_env_name(result.fndesc),
        constants=list(result.environment.consts),
    )
