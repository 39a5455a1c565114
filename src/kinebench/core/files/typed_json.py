"""Rebuilding dataclasses from JSON that came out of a file, with every type checked."""

import dataclasses
import math
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def decode(wanted: type[T], data: object) -> T:
    """Raises ValueError if `data` has another shape. Fields that it lacks take their defaults."""
    return cast(T, _decode(wanted, data))


def _decode(wanted: Any, data: object) -> object:
    origin, arguments = get_origin(wanted), get_args(wanted)
    if wanted is Any or (origin is Literal and data in arguments):
        return data
    if origin in (Union, UnionType):
        return _decode_either(arguments, data)
    if origin in (list, tuple) and isinstance(data, list):
        is_uniform = origin is list or arguments[-1] is Ellipsis
        types = arguments[:1] * len(data) if is_uniform else arguments
        return origin(_decode(each, item) for each, item in zip(types, data, strict=True))
    if origin is dict and isinstance(data, dict):
        return {key: _decode(arguments[1], value) for key, value in data.items()}
    if isinstance(wanted, type) and dataclasses.is_dataclass(wanted) and isinstance(data, dict):
        hints = get_type_hints(wanted)
        try:
            return wanted(**{key: _decode(hints[key], data[key]) for key in data if key in hints})
        except TypeError as error:
            raise ValueError(str(error)) from None
    if wanted is float and isinstance(data, int | float) and math.isfinite(data):
        return float(data)
    if wanted in (int, str, bool, NoneType) and type(data) is wanted:
        return data
    raise ValueError(f"expected {getattr(wanted, '__name__', wanted)}")


def _decode_either(options: tuple[Any, ...], data: object) -> object:
    for option in options[:-1]:
        try:
            return _decode(option, data)
        except ValueError:
            continue
    return _decode(options[-1], data)
