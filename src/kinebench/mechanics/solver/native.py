"""Calling machine code from a kernel, by its address."""

from typing import Any

from kinebench.core.jit.kernels import kernel, numba_extension


def call_native(function: int, given: int, results: int, scratch: int, routine: int) -> None:
    """Only in a kernel: call a C function of four pointers, all by address."""
    raise NotImplementedError


def integer_at(address: int) -> int:
    """Only in a kernel."""
    raise NotImplementedError


@kernel
def call_routine(routine: int, given: int, results: int, scratch: int) -> None:
    call_native(integer_at(routine), given, results, scratch, routine)


@kernel
def address_of(numbers: Any) -> int:
    address: int = numbers.ctypes.data
    return address


@numba_extension
def _register_native_call() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    pointer = ir.IntType(64).as_pointer()

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        function, *addresses = arguments
        kind = ir.FunctionType(ir.VoidType(), [pointer] * len(addresses)).as_pointer()
        builder.call(
            builder.inttoptr(function, kind), [builder.inttoptr(x, pointer) for x in addresses]
        )

    def load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], pointer))

    calls = intrinsic(lambda _, f, a, b, c, d: (types.void(*[types.int64] * 5), call))
    loads = intrinsic(lambda _, address: (types.int64(types.int64), load))
    overload(call_native, strict=False)(lambda *_: lambda f, a, b, c, d: calls(f, a, b, c, d))
    overload(integer_at, strict=False)(lambda *_: lambda address: loads(address))
