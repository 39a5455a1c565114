"""Kernels: plain functions that are compiled when first needed, and kept as machine code.

Only the compiler's own process loads Numba, which takes longer than most runs.
"""

import inspect
import os
import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from kinebench.core.files.cache import Store, digest, locked
from kinebench.core.jit.machine_code import MachineCode, binding, host_digest
from kinebench.core.jit.python_calls import built_in
from kinebench.core.jit.unit import Unit
from kinebench.core.progress import compiling

F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list[Callable[..., Any]] = []
LINKED: list[Callable[..., Any]] = []
EXTENSIONS: list[Callable[[], None]] = []

_STORE = Store("kernels")
_loaded: dict[Unit, MachineCode] = {}
_lock = threading.Lock()


def kernel(function: F) -> F:
    """Mark a function that compiled code calls. It stays plain Python."""
    KERNELS.append(function)
    return function


def linked_kernel(function: F) -> F:
    """Mark a large kernel, which is compiled once, beside its callers, and called by its address.

    A plain kernel is compiled again within each of its callers. This one takes Structs, floats
    and ints, and returns a float, an int or nothing, as annotated.
    """
    LINKED.append(function)
    return function


def numba_extension(register: Callable[[], None]) -> Callable[[], None]:
    """Mark a function that teaches Numba something. It is called in the compiler's process."""
    EXTENSIONS.append(register)
    return register


@cache
def compiled(
    function: Callable[..., Any], *arguments: type, nogil: bool = False, part: str = "the physics"
) -> Callable[..., Any]:
    """The machine code of `function`, for Structs (from `allocate`), floats, ints and vectors.

    One of NumPy's number types stands for a vector of it. The type of what a vector holds is
    not checked. `part` is what the user is told is being compiled.
    """
    return built_in(function.__name__, _address(Unit(function, arguments, nogil), part))


def address_of_linked(function: Callable[..., Any], part: str = "the physics") -> int:
    """For a linked kernel that few runs need, so that the others do not wait for its compiling."""
    return _address(Unit(function), part)


def _address(unit: Unit, part: str) -> int:
    with _lock:
        if unit not in _loaded:
            callees = map(Unit, _linked_callees(unit.function, set()))
            _load([each for each in (*callees, unit) if each not in _loaded], part)
        return _loaded[unit].address(unit.symbol)


def _linked_callees(function: Callable[..., Any], seen: set[object]) -> Iterator[Any]:
    """Each comes after those that it calls."""
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if inspect.isfunction(callee) and callee not in seen:
            seen.add(callee)
            if callee in KERNELS or callee in LINKED:
                yield from _linked_callees(callee, seen)
            if callee in LINKED:
                yield callee


def _load(units: list[Unit], part: str) -> None:
    codes = _kept(units)
    if len(codes) < len(units):
        with compiling(part, once=True) as advance, locked(part):
            codes = _kept(units)
            # The callers are the largest, so they go first.
            for unit, code in _compiled_anew([each for each in units[::-1] if each not in codes]):
                codes[unit] = code
                advance(len(codes) / len(units))
    for unit in units:
        _loaded[unit] = MachineCode(codes[unit])
        # Callers name a linked kernel as a C function, so their code finds it at any address.
        binding().add_symbol(unit.symbol, _loaded[unit].address(unit.symbol))


def _kept(units: list[Unit]) -> dict[Unit, bytes]:
    return {unit: code for unit in units if (code := _STORE.fetch(_entry_name(unit)))}


def _compiled_anew(units: list[Unit]) -> Iterator[tuple[Unit, bytes]]:
    from kinebench.core.jit.compilers import compile_all

    for unit, code in compile_all(units) if units else ():
        _STORE.keep(_entry_name(unit), code)
        yield unit, code
    _STORE.trim()


def _entry_name(unit: Unit) -> str:
    source = Path(inspect.getfile(unit.function)).read_bytes()
    return digest(_sources_digest(), host_digest(), source, unit.symbol, *unit[1:])


@cache
def _sources_digest() -> str:
    """It covers every file with kernels or records, since any may be compiled into another."""
    marks = re.compile(rb"core\.jit\.(kernels|structs|unit)")
    return digest(*sorted(filter(marks.search, _sources())))


def _sources() -> Iterator[bytes]:
    """With pathlib, this would be a tenth of a short run."""
    for folder, _, names in os.walk(Path(__file__).parents[2]):
        for name in names:
            if name.endswith(".py"):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    yield file.read()
