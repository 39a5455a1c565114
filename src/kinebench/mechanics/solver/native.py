"""Turning LLVM's intermediate code into machine code, and calling that from a kernel."""

from functools import cache
from typing import Any

from kinebench.core.jit.kernels import kernel
from kinebench.mechanics.solver.instructions import DECLARATIONS

_FUNCTIONS = ("series", "slopes", "projection", "measures")


class Library:
    """Machine code, whose addresses are valid for as long as this object lives."""

    def __init__(self, lines: list[str]) -> None:
        import llvmlite.binding as llvm
        from numba.core.compiler_lock import global_compiler_lock

        with global_compiler_lock:
            module = llvm.parse_assembly("\n".join([*DECLARATIONS, *lines]))
            machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
                cpu=llvm.get_host_cpu_name(),
                features=llvm.get_host_cpu_features().flatten(),
                opt=1,
                jit=True,
            )
            self._engine = llvm.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()
            self.addresses = {x: int(self._engine.get_function_address(x)) for x in _FUNCTIONS}


def call_native(function: int, given: int, results: int, scratch: int) -> None:
    """Only in a kernel: call `void function(double*, double*, double*)`, all by address."""
    raise NotImplementedError


@kernel
def address_of(numbers: Any) -> int:
    address: int = numbers.ctypes.data
    return address


@cache
def register_native_call() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        function, *addresses = arguments
        pointer = ir.DoubleType().as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer] * 3).as_pointer()
        builder.call(
            builder.inttoptr(function, kind), [builder.inttoptr(x, pointer) for x in addresses]
        )

    def typed(context: Any, function: Any, given: Any, results: Any, scratch: Any) -> Any:
        return types.void(*[types.int64] * 4), generate

    at_addresses = intrinsic(typed)

    def implementation(function, given, results, scratch):  # type: ignore[no-untyped-def]
        at_addresses(function, given, results, scratch)

    overload(call_native, strict=False)(lambda *_: implementation)
