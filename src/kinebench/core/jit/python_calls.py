"""A kernel as one of Python's built-in functions, through Python's stable C interface.

A call through ctypes would take longer than a step of the physics.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from kinebench.core.jit.unit import Unit

# For each kind of number: its letter in Python's formats, and its type in LLVM.
_NUMBERS: dict[type, tuple[str, str]] = {float: ("d", "double"), int: ("L", "i64")}
_METH_VARARGS = 1
_WRAPPER = """
%Py_buffer = type {{ ptr, ptr, i64, i64, i32, i32, ptr, ptr, ptr, ptr, ptr }}
@given = private constant [{given_size} x i8] c"{given}\\00"
@returned = private constant [2 x i8] c"{returned}\\00"
declare i32 @PyArg_ParseTuple(ptr, ptr, ...)
declare ptr @Py_BuildValue(ptr, ...)
declare void @PyBuffer_Release(ptr)
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare {result} @"{kernel}"({types})

define ptr @"{symbol}"(ptr %self, ptr %tuple) {{
  {allocations}
  %status = call i32 (ptr, ptr, ...) @PyArg_ParseTuple(ptr %tuple, ptr @given{places})
  %is_refused = icmp eq i32 %status, 0
  br i1 %is_refused, label %refused, label %accepted
refused:
  ret ptr null
accepted:
  {before}
  %result = call {result} @"{kernel}"({values})
  {after}
  %object = call ptr (ptr, ...) @Py_BuildValue(ptr @returned, {result} %result)
  ret ptr %object
}}
"""


def result_of(unit: Unit) -> type:
    """A kernel that Python calls gives a float, or else an int: 0 for None."""
    return float if unit.function.__annotations__.get("return") is float else int


def wrapper_text(unit: Unit, kernel: str) -> str:
    """Calls the C function `kernel`, which takes each vector as its address and its bytes."""
    given, allocations, before, values, after = "", [], [], [], []
    for i, kind in enumerate(unit.arguments or ()):
        letter, held = _NUMBERS.get(kind, ("y*", "%Py_buffer"))
        given += letter
        allocations.append(f"%place{i} = alloca {held}")
        before.append(f"%value{i} = load {held}, ptr %place{i}")
        if kind in _NUMBERS:
            values.append(f"{held} %value{i}")
        else:
            before.append(f"%start{i} = extractvalue {held} %value{i}, 0")
            before.append(f"%bytes{i} = extractvalue {held} %value{i}, 2")
            values += [f"ptr %start{i}", f"i64 %bytes{i}"]
            after.append(f"call void @PyBuffer_Release(ptr %place{i})")
    if unit.nogil:
        before.append("%thread = call ptr @PyEval_SaveThread()")
        after.insert(0, "call void @PyEval_RestoreThread(ptr %thread)")
    returned, result = _NUMBERS[result_of(unit)]
    return _WRAPPER.format(
        symbol=unit.symbol,
        kernel=kernel,
        given=given,
        given_size=len(given) + 1,
        returned=returned,
        result=result,
        types=", ".join(value.split()[0] for value in values),
        allocations="\n  ".join(allocations),
        places="".join(f", ptr %place{i}" for i in range(len(allocations))),
        before="\n  ".join(before),
        values=", ".join(values),
        after="\n  ".join(after),
    )


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def built_in(name: str, wrapper: int) -> Callable[..., Any]:
    """The function whose code is at the address `wrapper`."""
    kinds = ctypes.POINTER(_MethodDef), ctypes.py_object, ctypes.c_void_p
    new = ctypes.PYFUNCTYPE(ctypes.py_object, *kinds)(("PyCFunction_NewEx", ctypes.pythonapi))
    definition = _MethodDef(name.encode(), wrapper, _METH_VARARGS)
    # As the function's `self`, the definition lives as long as it does.
    function: Callable[..., Any] = new(definition, definition, None)
    return function
