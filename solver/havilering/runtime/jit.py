"""How kernels are compiled and cached.

Kernels never allocate, so Numba's reference counting is off. A kernel's working state is one NumPy record,
which costs a single pointer to pass. Tables hold signed integers: Numba turns uint64 + int64 into a float.
"""

import functools
import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from havilering.runtime import cache
from havilering.runtime.notices import messages

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a NumPy record array
Array = Any  # an array as a kernel sees it
_PACKAGE = Path(__file__).parent.parent
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code."""
    compiled = numba.njit(**_OPTIONS)(function)
    # They are the same under NUMBA_DISABLE_JIT. Only our own sources can be followed for changes.
    if compiled is not function and function.__module__.startswith("havilering."):
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as part of them."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A small helper that is always inlined."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def layout(**fields: Any) -> np.dtype[Any]:
    """A record type. Each field is a dtype, or (dtype, *shape)."""
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"NumPy's own attributes would hide the fields {hidden}")
    described = [
        (name, kind[0], kind[1:]) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()
    ]
    return np.dtype(described, align=True)


def new_records(count: int, dtype: np.dtype[Any]) -> Array:
    return np.zeros(count, (np.record, dtype))


def new_record(dtype: np.dtype[Any]) -> Record:
    return new_records(1, dtype)[0]


class _KernelCache(NullCache):  # type: ignore[misc]
    """Numba's own cache misses a changed callee in another file and trusts damaged files. This one does neither."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _name(self, signature: Any, codegen: Any) -> str:
        versions = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        sources = _source_digest(self._function.__module__)
        return cache.entry_name(f"kernel-{self._function.__name__}", sources, str(signature), versions)

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = cache.load(self._name(signature, context.codegen()))
        if stored is None:
            _announce_compiling()
            return None
        rtsys.initialize(context)  # all that loading needs of context.refresh(), which takes far longer
        return CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        cache.save(self._name(signature, result.codegen), serialize.dumps(result._reduce()))


@functools.cache
def _announce_compiling() -> None:
    messages.info("Compiling for this machine. Later runs skip this.")


@functools.cache
def _source_digest(module: str) -> str:
    """A digest of a module and, if it holds compiled code, of every module of ours that it imports from."""
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    if re.search(r"^@(kernel|helper|inline)$", source, re.MULTILINE):
        imported = re.findall(r"^from (havilering\.[\w.]+) import", source, re.MULTILINE)
        source += "".join(map(_source_digest, imported))
    return hashlib.sha256(source.encode()).hexdigest()
