"""The compiler's process: each unit that it reads, it answers with object code or an error."""

import gc
import inspect
import os
import pickle
import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from kinebench.core.jit.kernels import EXTENSIONS, KERNELS, LINKED
from kinebench.core.jit.machine_code import binding, target_machine
from kinebench.core.jit.python_calls import result_of, wrapper_text
from kinebench.core.jit.structs import Struct
from kinebench.core.jit.unit import Unit

# Kernels never allocate, so they need no reference counts; nor checks for a zero divisor.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}
_CALLEE_OPTIONS = {**_OPTIONS, "no_cfunc_wrapper": True}
_CALLEE = re.compile(r"(?m)^(define linkonce_odr .*\)) \{$")
_NUMBERS: dict[type, Any] = {float: numba.float64, int: numba.int64}
# Numba takes the interpreter's lock only to raise an error, which in a kernel is a fault of ours.
_NO_ERRORS = """
declare void @llvm.trap()
define void @numba_gil_ensure(ptr %state) {
  call void @llvm.trap()
  unreachable
}
"""


def object_code(unit: Unit) -> bytes:
    _register_marked()
    llvm, machine = binding(), target_machine(3)
    function = _linked(unit) if unit.arguments is None else _called_by_python(unit)
    # This is marked in the text, as llvmlite 0.45 would put the attribute on the function's result.
    module = llvm.parse_assembly(_CALLEE.sub(r"\1 alwaysinline {", function.inspect_llvm()))
    module.link_in(llvm.parse_assembly(_NO_ERRORS))
    if unit.arguments is None:
        module.get_function(function.native_name).name = unit.symbol
    else:
        module.link_in(llvm.parse_assembly(wrapper_text(unit, function.native_name)))
    _optimise(module, unit.symbol, machine)
    if helpers := [each.name for each in module.functions if each.name.startswith("numba_")]:
        raise TypeError(f"It calls {', '.join(helpers)}, and a run does not load Numba.")
    return bytes(machine.emit_object(module))


def _linked(unit: Unit) -> Any:
    return numba.cfunc(_linked_signature(unit.function), **_OPTIONS)(unit.function)


def _called_by_python(unit: Unit) -> Any:
    """A C function that takes each vector as its address and its size in bytes."""
    types: list[Any] = []
    values = []
    for kind in unit.arguments or ():
        if kind in _NUMBERS:
            values.append(f"x{len(types)}")
            types.append(_NUMBERS[kind])
        else:
            values.append(f"vector(x{len(types)}, x{len(types) + 1})")
            types += [numba.types.CPointer(numba.from_dtype(_element_of(kind))), numba.int64]
    names = {"vector": _vector, "kernel": register_jitable(**_CALLEE_OPTIONS)(unit.function)}
    parameters = ", ".join(f"x{i}" for i in range(len(types)))
    call = f"kernel({', '.join(values)})"
    body = f"return {call}" if unit.function.__annotations__.get("return") else f"{call}; return 0"
    exec(f"def c_function({parameters}): {body}", names)
    return numba.cfunc(_NUMBERS[result_of(unit)](*types), **_OPTIONS)(names["c_function"])


@intrinsic  # type: ignore[untyped-decorator]
def _vector(_: object, start: Any, size: Any) -> Any:
    """As `numba.carray`, which needs reference counts."""
    kind = start.dtype[::1]

    def generate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        data, size = arguments
        step = size.type(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        vector = cgutils.create_struct_proxy(kind)(context, builder)
        vector.data = builder.bitcast(data, vector.data.type)
        vector.itemsize, vector.nitems = step, builder.sdiv(size, step)
        vector.shape = cgutils.pack_array(builder, [vector.nitems])
        vector.strides = cgutils.pack_array(builder, [step])
        return vector._getvalue()

    return kind(start, size), generate


def _linked_signature(function: Callable[..., Any]) -> Any:
    signature = inspect.signature(function)
    kinds = [each.annotation for each in signature.parameters.values()]
    result = _NUMBERS.get(signature.return_annotation, numba.void)
    return result(*(_NUMBERS.get(kind) or numba.from_dtype(kind.dtype) for kind in kinds))


def _element_of(kind: type) -> np.dtype[Any]:
    if issubclass(kind, Struct):
        return kind.dtype
    return np.dtype(kind if issubclass(kind, np.generic) else float)


def _optimise(module: Any, entry: str, machine: Any) -> None:
    """Only the entry stays, with its callees inlined."""
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = "internal"
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    llvm = binding()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)


def _register_marked() -> None:
    while EXTENSIONS:
        EXTENSIONS.pop()()
    while KERNELS:
        register_jitable(**_CALLEE_OPTIONS)(KERNELS.pop())
    while LINKED:
        _declare(LINKED.pop())


def _declare(function: Callable[..., Any]) -> None:
    """Its callers get a call of a C function, which is compiled as a unit of its own."""
    symbol = Unit(function).symbol
    external = numba.types.ExternalFunction(symbol, _linked_signature(function))
    binding().add_symbol(symbol, 1)  # Numba links what it compiles, though nothing runs here

    def call(*arguments: Any) -> Any:
        return external(*arguments)

    overload(function, jit_options=_CALLEE_OPTIONS, strict=False)(lambda *_: call)


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Numba's settings can make it print
    gc.disable()  # it would free little, and take a fifth of the time
    while True:
        try:
            answer: bytes | str = object_code(pickle.load(sys.stdin.buffer))
        except EOFError:
            return
        except Exception:
            answer = traceback.format_exc()
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except OSError:  # the parent was stopped
            os._exit(0)


if __name__ == "__main__":
    main()
