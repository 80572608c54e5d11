"""Numba's dispatchers for our functions. Only a process that must compile imports this.

With HAVILERING_STOCK_NUMBA set, they use Numba's own pipeline, and nothing in `compiler.py` or `linker.py` is loaded.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from havilering.jit.decorators import USES_STOCK_NUMBA, inline_functions
from havilering.jit.lowering import define_intrinsics

types: Any = numba.types
OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}


def _widened(kind: Any) -> Any:
    """Every integer is passed as 64 bits, or Numba would compile a function again for each literal and each width."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _all_widened(arguments: Any, keywords: Any) -> tuple[Any, Any]:
    return tuple(map(_widened, arguments)), {name: _widened(kind) for name, kind in dict(keywords).items()}


class WideningDispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(*_all_widened(arguments, keywords))

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """Numba asks this of a function that calls itself."""
        return super().fold_argument_types(*_all_widened(arguments, keywords))


def new_dispatcher(function: Callable[..., Any], is_inline: bool = False) -> Any:
    options = OPTIONS | {"forceinline": is_inline}
    if USES_STOCK_NUMBA:
        return WideningDispatcher(function, targetoptions=options | {"nogil": True})
    from havilering.jit.compiler import fragment_dispatcher

    return fragment_dispatcher(function, options)


def _define_inline(function: Any) -> None:
    function._dispatcher = new_dispatcher(function, is_inline=True)  # Numba's type keeps only a weak reference
    function._numba_type_ = function._dispatcher._numba_type_


@functools.cache
def _define_intrinsics_once() -> None:
    define_intrinsics(_define_inline)


def compile_result(dispatcher: Callable[[], Any], arguments: tuple[object, ...]) -> Any:
    """Compile a kernel for arguments like these, and return Numba's record of that."""
    with global_compiler_lock:
        _define_intrinsics_once()
        while inline_functions:
            _define_inline(inline_functions.pop())
        signature = tuple(map(numba.typeof, arguments))
        dispatcher().compile(signature)
        return dispatcher().overloads[signature]
