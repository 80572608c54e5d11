"""Turning a kernel's Python into unoptimised LLVM code, by Numba. Only a process that must compile imports this.

Left to itself, Numba optimises and emits each small function, and then does so again inside each of its callers. Here
each function stops as a `Fragment`, and `linker.py` optimises a whole kernel once. Nothing of Numba's is patched, so
a user's bot that uses Numba compiles as it always does.
"""

import gc
from collections.abc import Callable
from typing import Any

from numba.core import compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager

from havilering.jit.dispatchers import WideningDispatcher, compile_result
from havilering.jit.linker import Fragment, machine_code_of
from havilering.jit.loader import MachineCode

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


class _Dispatcher(WideningDispatcher):
    def add_overload(self, result: Any) -> None:
        """Numba files a compiled function under its entry point. A fragment has none, so it is filed under itself."""
        result.target_context.insert_user_function(result.library, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=result.library)


def fragment_dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    without_wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _Dispatcher(function, targetoptions=options | without_wrappers, pipeline_class=_Pipeline)


def compiled(dispatcher: Callable[[], Any], arguments: tuple[object, ...]) -> MachineCode:
    """The kernel's machine code, for arguments like these."""
    with global_compiler_lock:
        was_collecting = gc.isenabled()
        gc.disable()  # Numba makes millions of objects, and keeps most of them
        try:
            return machine_code_of(compile_result(dispatcher, arguments))
        finally:
            if was_collecting:
                gc.enable()
