"""Joining the unoptimised functions of a kernel into one module, which is then optimised and emitted once."""

import functools
import platform
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils
from numba.core.codegen import CodeLibrary, JITCPUCodegen

from havilering.jit.loader import MachineCode


class Fragment(CodeLibrary):  # type: ignore[misc]
    """One function's LLVM code as Numba wrote it, and the libraries of the functions that it calls."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.modules: list[Any] = []
        self.callees: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def finalize(self) -> None:
        self._finalized = True

    def get_function(self, name: str) -> Any:
        return self.modules[0].get_function(name)

    def get_llvm_str(self) -> str:
        return "\n".join(map(str, self.modules))

    get_asm_str = get_llvm_str  # a fragment has no machine code


class _Target(JITCPUCodegen):  # type: ignore[misc]
    def _customize_tm_features(self) -> str:
        """Threads share 16-byte entries. NUMBA_CPU_NAME=generic denies the instruction, which NumPy too relies on."""
        features: str = super()._customize_tm_features()
        is_x86 = platform.machine().lower() in ("x86_64", "amd64")
        return f"{features},+cx16".lstrip(",") if is_x86 else features


@functools.cache
def _target() -> Any:
    return _Target("havilering")


def _linked(kernel: Fragment) -> Any:
    module = llvm.parse_assembly(str(_target()._create_empty_module(kernel.name)))
    reached = [kernel]
    for library in reached:  # which grows
        if isinstance(library, Fragment):
            reached += [callee for callee in dict.fromkeys(library.callees) if callee not in reached]
            for part in library.modules:
                module.link_in(part, preserve=True)
    # Numba's own functions come last, since only those that are already called get linked.
    for library in reached:
        if not isinstance(library, Fragment):
            module.link_in(library._get_module_for_linking(), preserve=True)
    return module


def _hide_all_but(module: Any, exported: tuple[str, ...]) -> None:
    """LLVM may then drop a function once it is inlined, and change how the others are called."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"


def _optimise(module: Any) -> None:
    builder = _target()._pass_builder()
    builder.getModulePassManager().run(module, builder)


def machine_code_of(result: Any) -> MachineCode:
    """Of one of Numba's compile results, with a wrapper through which Python calls it."""
    function = result.fndesc
    context = result.target_context.subtarget(environment=result.environment, fndesc=function)
    kernel = Fragment(context.codegen(), function.qualname)
    kernel.add_linking_library(result.library)
    with context.push_code_library(kernel):
        context.create_cpython_wrapper(kernel, function, result.environment, result.call_helper, release_gil=True)

    wrapper, environment = function.llvm_cpython_wrapper_name, context.get_env_name(function)
    module = _linked(kernel)
    _hide_all_but(module, (wrapper, environment))
    module.verify()
    _optimise(module)
    return MachineCode(_target()._tm.emit_object(module), wrapper, environment, list(result.environment.consts))
