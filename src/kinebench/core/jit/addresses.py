"""For kernels alone: records and C functions that are known only by their addresses."""

from collections.abc import Callable
from typing import Any, TypeVar

from kinebench.core.jit.kernels import numba_extension
from kinebench.core.jit.structs import Struct

T = TypeVar("T", bound=Struct)


def struct_at(declared: type[T]) -> Callable[[int], T]:
    """Gives a function from an address to the record of this kind that lies there."""

    def at(address: int) -> T:
        raise NotImplementedError

    @numba_extension
    def register() -> None:
        import numba
        from numba.extending import intrinsic, overload

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        signature = numba.from_dtype(declared.dtype)(numba.int64)
        cast = intrinsic(lambda context, address: (signature, generate))
        overload(at, strict=False)(lambda address: lambda address: cast(address))

    return at


def call_predicate(function: int, argument: int) -> bool:
    """Call `bool function(void*)`."""
    raise NotImplementedError


@numba_extension
def _register_call_predicate() -> None:
    import numba
    from llvmlite import ir
    from numba.extending import intrinsic, overload

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte = ir.IntType(8)
        kind = ir.FunctionType(byte, [byte.as_pointer()]).as_pointer()
        function, argument = map(builder.inttoptr, arguments, (kind, byte.as_pointer()))
        return builder.trunc(builder.call(function, [argument]), ir.IntType(1))

    signature = numba.boolean(numba.int64, numba.int64)
    call = intrinsic(lambda context, function, argument: (signature, generate))
    overload(call_predicate, strict=False)(
        lambda function, argument: lambda function, argument: call(function, argument)
    )
