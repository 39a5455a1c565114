"""What a Python program or a device meets outside itself: a simulated clock, files and chance.

Functions of `time`, `os`, `io` and `random` are replaced for the whole process, so it does not
matter how a program or a library has imported them. Each looks up the call stack for a program's
code. With none there, it is the original.
"""

import ctypes
import datetime
import gc
import random
import sys
import threading
from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from inspect import getattr_static
from types import ClassMethodDescriptorType, FrameType
from typing import Any

from kinebench.core.files.inputs import Files
from kinebench.core.files.installed import is_installed
from kinebench.soccer.programs.python.environment import clock, entropy, file_access, threads

_MARK = "__environment__"
_REAL_TIME_MODULES = sys.stdlib_module_names - {"logging", "sched", "timeit"}
_lock = threading.Lock()
_originals: list[tuple[object, str, object]] = []
_holders = 0


class Environment:
    """The clock, threads, files and seeds of one program, for one trial."""

    def __init__(
        self, own_clock: clock.Clock, seed: object, files: Files, *, is_replay: bool = False
    ) -> None:
        self.clock, self.threads = own_clock, own_clock.threads
        self._seed = seed
        self.files = file_access.FileAccess(files, is_replay=is_replay)
        self.is_open = True
        self.threads.adopt = self.adopted
        replace_functions()

    @cached_property
    def seeds(self) -> random.Random:
        return random.Random(f"{self._seed} generators")

    def module_globals(self) -> dict[str, Any]:
        """Names that make a module's code this program's."""
        return {_MARK: self}

    def adopted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function as this program's own, though a library may have defined it."""
        if getattr(function, "__globals__", {}).get(_MARK) is self:
            return function
        scope = {_MARK: self, "function": function}
        return eval("lambda *arguments: function(*arguments)", scope)  # type: ignore[no-any-return]

    def close(self) -> None:
        self.is_open = False
        self.threads.stop()
        self.files.close()
        _restore_functions()


class _Replacement:
    """Like a built-in function, it does not become a method when a class holds it."""

    def __init__(self, original: Callable[..., Any], part: str, simulated: Callable[..., Any]):
        update_wrapper(self, original)
        self._original, self._part, self._simulated = original, part, simulated

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        caller = sys._getframe().f_back
        environment = _environment_of(caller)
        if environment and not (self._part == "clock" and _needs_real_time(caller)):
            part = getattr(environment, self._part)
            return self._simulated(part, self._original, *arguments, **named)
        return self._original(*arguments, **named)

    def __reduce__(self) -> str:
        return self._original.__qualname__


class _MethodReplacement(_Replacement):
    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        if isinstance(self._original, ClassMethodDescriptorType):
            return partial(self, owner)
        return self if instance is None else partial(self, instance)


def replace_functions() -> None:
    """A worker calls this before it loads any library, as those keep the functions they find."""
    global _holders
    with _lock:
        _holders += 1
        if _holders > 1:
            return
        tables = clock.REPLACED, threads.REPLACED, file_access.REPLACED, entropy.replaced()
        for part, table in zip(("clock", "threads", "files", "seeds"), tables, strict=True):
            for owner, name, simulated in table:
                _originals.append((owner, name, original := getattr_static(owner, name)))
                kind = _MethodReplacement if isinstance(owner, type) else _Replacement
                _put(owner, name, kind(original, part, simulated))


def _restore_functions() -> None:
    global _holders
    with _lock:
        _holders -= 1
        while _originals and not _holders:
            _put(*_originals.pop())


def _put(owner: object, name: str, value: object) -> None:
    if owner in (datetime.date, datetime.datetime):  # types written in C refuse `setattr`
        gc.get_referents(vars(owner))[0][name] = value
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
    else:
        setattr(owner, name, value)


def _needs_real_time(caller: FrameType | None) -> bool:
    """Python's own modules wait for processes and sockets, and put dates on files."""
    scope = caller.f_globals if caller else {}
    return _MARK not in scope and str(scope.get("__name__")).partition(".")[0] in _REAL_TIME_MODULES


def _environment_of(frame: FrameType | None) -> Environment | None:
    """A library that sets itself up, and a replacement at work, are no part of a program."""
    while frame:
        environment: Environment | None = frame.f_globals.get(_MARK)
        if environment:
            return environment if environment.is_open else None
        code = frame.f_code
        if code is _Replacement.__call__.__code__:
            return None
        if code.co_name == "<module>" and is_installed(code.co_filename):
            return None
        frame = frame.f_back
    return None
