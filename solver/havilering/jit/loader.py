"""Loading a kernel's machine code, whether it was just compiled or comes from the cache.

The code includes Numba's wrapper, which unpacks the Python arguments, so it calls some of Numba's C functions.
Importing Numba tells LLVM where those are.
"""

import ctypes
import functools
import os
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import llvmlite.binding as llvm

_llvm_lock = threading.Lock()


class MachineCode(NamedTuple):
    object_code: bytes
    wrapper: str  # the symbol that Python calls
    environment: str  # the symbol through which the wrapper finds `constants`
    constants: list[object]


@functools.cache
def target() -> tuple[object, ...]:
    """What must be the same wherever the code is loaded."""
    import numba

    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:  # as Numba chooses them
        features = "" if name.lower() == "generic" else llvm.get_host_cpu_features().flatten()
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")
    return python, numba.__version__, llvm.llvm_version_info, llvm.get_process_triple(), name, features


@functools.cache
def _define_symbols() -> Any:
    """Return Numba's module for making Python functions."""
    from numba import _dynfunc
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    rtsys.initialize(cpu_target.target_context)
    return _dynfunc


def _new_engine() -> Any:
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


def entry_point_of(code: MachineCode, name: str) -> Callable[..., Any]:
    """This follows Numba's `CPUContext.get_executable`."""
    with _llvm_lock:
        functions = _define_symbols()
        engine = _new_engine()
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_code))
        engine.finalize_object()
        environment = functions.Environment({})
        environment.consts.extend(code.constants)
        ctypes.c_void_p.from_address(engine.get_global_value_address(code.environment)).value = id(environment)
        address = engine.get_function_address(code.wrapper)
    entry_point: Callable[..., Any] = functions.make_function(
        sys.modules[__name__], name, "", address, environment, (engine,)
    )
    return entry_point
