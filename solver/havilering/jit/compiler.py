"""Turning a kernel's Python into unoptimised LLVM code, by Numba. Only a process that must compile imports this.

Left to itself, Numba optimises and emits each small function, and then does so again inside each of its callers. Here
each function stops as a `Fragment`, and `linker.py` optimises a whole kernel once. Nothing of Numba's is patched, so
a user's bot that uses Numba compiles as it always does.
"""

import functools
import gc
from collections.abc import Callable
from typing import Any

import numba
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import CPUDispatcher

from havilering.jit.decorators import inline_functions
from havilering.jit.linker import Fragment, machine_code_of
from havilering.jit.loader import MachineCode
from havilering.jit.lowering import define_intrinsics

types: Any = numba.types
_OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
# Numba's usual passes, less those for what kernels never use: closures, `with`, literal unrolling and parallel loops.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.flags.no_compile = True
        self.state.library = Fragment(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widened(kind: Any) -> Any:
    """Every integer is passed as 64 bits, or Numba would compile a function again for each literal and each width."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _all_widened(arguments: Any, keywords: Any) -> tuple[Any, Any]:
    return tuple(map(_widened, arguments)), {name: _widened(kind) for name, kind in dict(keywords).items()}


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(*_all_widened(arguments, keywords))

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """Numba asks this of a function that calls itself."""
        return super().fold_argument_types(*_all_widened(arguments, keywords))

    def add_overload(self, result: Any) -> None:
        """Numba files a compiled function under its entry point. A fragment has none, so it is filed under itself."""
        result.target_context.insert_user_function(result.library, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=result.library)


def new_dispatcher(function: Callable[..., Any], is_inline: bool = False) -> Any:
    return _Dispatcher(function, targetoptions=_OPTIONS | {"forceinline": is_inline}, pipeline_class=_Pipeline)


def _define_inline(function: Any) -> None:
    function._dispatcher = new_dispatcher(function, is_inline=True)  # Numba's type keeps only a weak reference
    function._numba_type_ = function._dispatcher._numba_type_


@functools.cache
def _define_intrinsics_once() -> None:
    define_intrinsics(_define_inline)


def compiled(dispatcher: Callable[[], Any], arguments: tuple[object, ...]) -> MachineCode:
    """The kernel's machine code, for arguments like these."""
    with global_compiler_lock:
        _define_intrinsics_once()
        while inline_functions:
            _define_inline(inline_functions.pop())
        signature = tuple(map(numba.typeof, arguments))
        was_collecting = gc.isenabled()
        gc.disable()  # Numba makes millions of objects, and keeps most of them
        try:
            dispatcher().compile(signature)
            return machine_code_of(dispatcher().overloads[signature])
        finally:
            if was_collecting:
                gc.enable()
