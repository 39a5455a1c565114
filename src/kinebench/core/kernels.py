"""Compiling with Numba, late and with a cache that cannot go stale."""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from kinebench.core.caching import cache_folder
from kinebench.core.structs import Struct, allocate

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they need no reference counts; nor checks for a zero divisor.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}
# Numba names its cache after the path, and fails on one that the locale cannot spell.
_CAN_CACHE = not re.search("[\udc80-\udcff]", __file__)
_unregistered: list[Callable[..., Any]] = []
_kernels: set[object] = set()
_linked: set[object] = set()


def kernel(function: F) -> F:
    """Mark a function that compiled code calls. It stays plain Python, and Numba is not loaded."""
    _kernels.add(function)
    _unregistered.append(function)
    return function


def linked_kernel(function: F) -> F:
    """Mark a large kernel, which is compiled once and called by its address.

    Numba compiles a plain kernel again within each of its callers, and theirs. This one takes
    Structs, floats and ints, as annotated, and returns nothing.
    """
    _kernels.add(function)
    _linked.add(function)
    return function


@cache
def compiled(
    function: Callable[..., Any], *arguments: type, nogil: bool = False
) -> Callable[..., Any]:
    """The machine code of `function`, for Structs (from `allocate`), floats, ints and vectors.

    What comes back skips Numba's check of the arguments' types, which costs more than a step.
    """
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(**_OPTIONS, forceinline=True, no_cfunc_wrapper=True)(_unregistered.pop())
    signature = tuple(numba.typeof(_example_of(each)) for each in arguments)
    with _compiling():
        _link_reachable(function, set())
        dispatcher = _compile(numba.njit, function, signature, nogil=nogil)
        entry_point: Callable[..., Any] = dispatcher.get_overload(signature)
    return entry_point


def _link_reachable(function: Callable[..., Any], seen: set[object]) -> None:
    """Link what `function` can reach and no more, callees first."""
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if inspect.isfunction(callee) and callee in _kernels and callee not in seen:
            seen.add(callee)
            _link_reachable(callee, seen)
    if function in _linked:
        _link(function)


@cache
def _link(function: Callable[..., Any]) -> None:
    """Callers name it as a C function, so their cached code finds it at any address."""
    import llvmlite.binding
    import numba
    from numba.extending import overload

    kinds = [each.annotation for each in inspect.signature(function).parameters.values()]
    examples = (allocate(kind)[0] if issubclass(kind, Struct) else kind() for kind in kinds)
    signature = numba.void(*map(numba.typeof, examples))
    code = _compile(numba.cfunc, function, signature)
    name = f"{function.__module__}.{function.__name__}"
    llvmlite.binding.add_symbol(name, code.address)
    external = numba.types.ExternalFunction(name, signature)

    def call(*arguments: Any) -> None:
        external(*arguments)

    overload(function, jit_options={**_OPTIONS, "forceinline": True}, strict=False)(lambda *_: call)


def _compile(jit: Any, function: Callable[..., Any], signature: object, **options: bool) -> Any:
    try:
        code = jit(signature, cache=_CAN_CACHE, **options, **_OPTIONS)(function)
    except OSError:  # the cache's disk is full
        code = jit(signature, **options, **_OPTIONS)(function)
    _keep_alive.append(code)
    return code


@contextmanager
def _compiling() -> Iterator[None]:
    """Use our own cache, one thread at a time, and tell the user if the code is not there."""
    import numba
    from numba.core import event
    from numba.core.compiler_lock import global_compiler_lock

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _announce_compiling()

        def on_end(self, _: object) -> None:
            pass

    with global_compiler_lock, event.install_listener("numba:compile", Announcer()):
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
        try:
            yield
        finally:
            numba.config.CACHE_DIR = users_folder


def _example_of(kind: type) -> object:
    if issubclass(kind, Struct):
        return allocate(kind)
    return np.zeros(1) if kind is np.ndarray else kind()


# Machine code is unloaded with its dispatcher.
_keep_alive: list[object] = []


@cache
def _announce_compiling() -> None:
    print("Compiling the physics for this computer. This happens once.", file=sys.stderr)


@cache
def _cache_folder() -> Path:
    """Named after all sources, since Numba only notices a change in the entry's own file."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.parent.rglob("*.py")):
        source = path.read_bytes()
        if b"kinebench.core.kernels" in source or b"kinebench.core.structs" in source:
            digest.update(source)
    digest.update(Path(__file__).read_bytes())
    return cache_folder(f"kernels-{digest.hexdigest()[:16]}")
