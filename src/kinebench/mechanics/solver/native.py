"""Calling machine code from a kernel, by its address."""

from typing import Any

from kinebench.core.jit.kernels import kernel, numba_extension


def call_native(function: int, given: int, results: int, scratch: int) -> None:
    """Only in a kernel: call `void function(double*, double*, double*)`, all by address."""
    raise NotImplementedError


@kernel
def address_of(numbers: Any) -> int:
    address: int = numbers.ctypes.data
    return address


@numba_extension
def _register_native_call() -> None:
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
