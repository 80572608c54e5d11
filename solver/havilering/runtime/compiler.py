"""Compiling a kernel with Numba. Only a process that finds one missing from the cache imports this."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from havilering.runtime.lowering import define_intrinsics
from havilering.runtime.machine_code import MachineCode

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def new_dispatcher(function: Callable[..., Any], is_called_from_python: bool) -> Any:
    return numba.njit(no_cpython_wrapper=not is_called_from_python, **_OPTIONS)(function)


def _define_inline(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


@functools.cache
def _define_intrinsics_once() -> None:
    define_intrinsics(_define_inline)


def _machine_code(result: Any) -> MachineCode:
    _, _, (object_code, _) = result.library.serialize_using_object_code()
    module = result.library._final_module
    declared = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    return MachineCode(
        object_code,
        wrapper=result.fndesc.llvm_cpython_wrapper_name,
        environment=result.target_context.get_env_name(result.fndesc),
        constants=list(result.environment.consts),
        imports=[name for name in declared if not name.startswith("llvm.")],
    )


def compile_for(
    dispatcher: Any, arguments: tuple[object, ...], new_inline_functions: list[Callable[..., Any]]
) -> tuple[Callable[..., Any], MachineCode]:
    """The entry point for arguments like these, and its code. The list is emptied."""
    with global_compiler_lock:
        _define_intrinsics_once()
        while new_inline_functions:
            _define_inline(new_inline_functions.pop())
        signature = tuple(map(numba.typeof, arguments))
        entry_point = dispatcher.compile(signature)
        return entry_point, _machine_code(dispatcher.overloads[signature])
