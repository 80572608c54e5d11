"""Loading a kernel's machine code, whether it was just compiled or comes from the cache.

The code includes Numba's wrapper, which unpacks the Python arguments, so it calls some of Numba's C functions.
Importing Numba tells LLVM where those are, but takes longer than most commands do. The *fast start* finds them itself,
in three extension modules that load in a millisecond. That is all that differs between platforms.
"""

import builtins
import ctypes
import functools
import importlib.util
import os
import platform
import struct
import sys
import threading
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

_FAST_START_PLATFORMS = {("linux", "x86_64")}
_llvm_lock = threading.Lock()


class MachineCode(NamedTuple):
    object_code: bytes
    wrapper: str  # the symbol that Python calls
    environment: str  # the symbol through which the wrapper finds `constants`
    constants: list[object]


@functools.cache
def _numba_folder() -> Path:
    spec: Any = importlib.util.find_spec("numba")
    return Path(spec.origin).parent


@functools.cache
def target() -> tuple[object, ...]:
    """What must be the same wherever the code is loaded."""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:  # as Numba chooses them
        features = "" if name.lower() == "generic" else llvm.get_host_cpu_features().flatten()
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")
    numba_version = (_numba_folder() / "_version.py").read_bytes()
    return python, numba_version, llvm.llvm_version_info, llvm.get_process_triple(), name, features


def _extension(name: str) -> Any:
    """One of Numba's C modules, without the packages above it."""
    spec: Any = PathFinder.find_spec(name, [str(_numba_folder().joinpath(*name.split(".")[1:-1]))])
    return sys.modules.get(name) or importlib.util.module_from_spec(spec)


@functools.cache
def _define_symbols_alone() -> Any:
    """Returns Numba's module for making Python functions."""
    llvm.add_symbol("_Py_NoneStruct", id(None))
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            llvm.add_symbol(f"PyExc_{name}", id(value))  # Numba's code wants the class, where C has a pointer to it
    functions = _extension("numba._dynfunc")
    helpers = _extension("numba._helperlib")
    runtime = _extension("numba.core.runtime._nrt_python")
    for prefix, module in (("numba_", functions), ("numba_", helpers), ("NRT_", runtime)):
        for name, address in module.c_helpers.items():
            llvm.add_symbol(prefix + name, address)
    return functions


def _define_symbols_by_numba() -> Any:
    """The same, by importing it."""
    from numba import _dynfunc
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    rtsys.initialize(cpu_target.target_context)
    return _dynfunc


def _imported_symbols(object_code: bytes) -> list[str]:
    """Those that a 64-bit ELF object leaves undefined. They include the C functions that LLVM's intrinsics became."""
    sections = llvm.ObjectFileRef.from_data(object_code).sections()
    tables = {section.name(): section.data() for section in sections if section.name() in (b".symtab", b".strtab")}
    symbols = struct.iter_unpack("<IBBHQQ", tables[b".symtab"])  # name, kind, visibility, section, value, size
    starts = [start for start, _, _, section, _, _ in symbols if start and not section]
    names = [tables[b".strtab"][start:].partition(b"\0")[0].decode() for start in starts]
    return [name for name in names if name != "_GLOBAL_OFFSET_TABLE_"]  # the linker makes that one


def _define_symbols(code: MachineCode) -> Any:
    may_start_fast = os.environ.get("HAVILERING_FAST_START") != "0"
    if may_start_fast and (sys.platform, platform.machine()) in _FAST_START_PLATFORMS:
        functions = _define_symbols_alone()
        if all(map(llvm.address_of_symbol, _imported_symbols(code.object_code))):
            return functions
    return _define_symbols_by_numba()


@functools.cache
def _load_process_symbols() -> None:
    """LLVM looks among Python's own functions only once it has made an engine."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    _new_engine()


def _new_engine() -> Any:
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


def entry_point_of(code: MachineCode, name: str) -> Callable[..., Any]:
    """This follows Numba's `CPUContext.get_executable`."""
    with _llvm_lock:
        _load_process_symbols()
        functions = _define_symbols(code)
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
