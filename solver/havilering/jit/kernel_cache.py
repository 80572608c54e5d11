"""Finding a kernel's machine code: in the user's cache folder, or by compiling it.

It is filed under `source_digest`, so an edit to any function that it calls, in any file, has it compiled again.
"""

import functools
import os
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from havilering.base.notices import messages, showing_time
from havilering.files import cache
from havilering.jit.loader import MachineCode, entry_point_of, target
from havilering.jit.source_digest import source_digest

Function = Callable[..., Any]
# Those of Numba's settings that change a kernel's code. `target` has the processor's.
_CODE_SETTINGS = (
    "BOUNDSCHECK", "DEBUGINFO", "DEBUG_JIT", "DISABLE_INTEL_SVML", "ENABLE_AVX", "ENABLE_PROFILING",
    "EXTEND_VARIABLE_LIFETIMES", "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE",
)  # fmt: skip


def _entry_name(function: Function, kinds: object) -> str:
    settings = [os.environ.get(f"NUMBA_{name}") for name in _CODE_SETTINGS]
    key = (function.__module__, source_digest(function.__module__), np.__version__, settings, kinds, target())
    return cache.entry_name(f"kernel-{function.__name__}", *key)


@functools.cache
def _announce(subject: str) -> None:
    messages.info("Compiling %s for this machine. Later runs skip this.", subject)


def entry_point_for(function: Function, kinds: object, subject: str, compile_it: Callable[[], MachineCode]) -> Function:
    """For the arguments that `kinds` describes."""
    if not function.__module__.startswith("havilering."):  # we can follow changes only to our own source
        return entry_point_of(compile_it(), function.__name__)
    name = _entry_name(function, kinds)
    if (stored := cache.load(name)) is None:
        _announce(subject)
        with showing_time(f"compiling {subject}"):
            stored = pickle.dumps(compile_it())
        cache.save(name, stored)
    return entry_point_of(pickle.loads(stored), function.__name__)
