"""Records with a fixed layout, declared as classes, for compiled code.

A kernel gets a record as one pointer, however deeply it nests, and the type checker sees its
fields. A field is a float, an int, a bool, another Struct or `Annotated[Array[T], length]`.
"""

import ctypes
import math
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, cast, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


class Struct:
    """The base of a record's declaration. It has no instances: see `allocate`."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = [(name, _dtype_of(field)) for name, field in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)


class Array(Protocol[T]):
    @overload
    def __getitem__(self, index: int | tuple[int, int], /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[T]": ...
    def __setitem__(self, index: int | tuple[int, int], value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...


def _dtype_of(declared: Any) -> np.dtype[Any]:
    if get_origin(declared) is Annotated:
        array, shape = get_args(declared)
        return np.dtype((_dtype_of(get_args(array)[0]), shape))
    if issubclass(declared, Struct):
        return declared.dtype  # type: ignore[no-any-return]
    return np.dtype({float: np.float64, int: np.int64, bool: np.bool_}[declared])


def offset_of(declared: type[Struct], field: str) -> int:
    """In bytes, from the record's start."""
    assert declared.dtype.fields
    return int(declared.dtype.fields[field][1])


def allocate(declared: type[Struct]) -> NDArray[Any]:
    """One zeroed record, in an array of length 1, which is how it crosses into a kernel."""
    return np.zeros(1, declared.dtype)


def as_bytes(memory: NDArray[Any]) -> memoryview:
    """The same memory, in the form that is quickest to hand to a kernel."""
    return memory.view(np.uint8).data


def record(declared: type[T], memory: NDArray[Any]) -> T:
    """The record in `memory`, with its fields as attributes that Python can read and set."""
    return cast(T, _ctype_of(memory.dtype).from_buffer(memory.view(np.uint8)))


@cache
def _ctype_of(dtype: np.dtype[Any]) -> Any:
    """NumPy would convert a record as a packed one, which Python 3.14 warns of."""
    if dtype.subdtype:
        element, shape = dtype.subdtype
        return math.prod(reversed(shape), start=_ctype_of(element))
    if dtype.names:
        fields = [(name, _ctype_of(dtype[name])) for name in dtype.names]
        return type("Record", (ctypes.Structure,), {"_fields_": fields})
    return np.ctypeslib.as_ctypes_type(dtype)
