"""What a Python program or a device meets outside itself: a simulated clock, files and chance.

Functions of `time`, `os`, `io` and `random` are replaced for the whole process, so it does not
matter how a program or a library has imported them. Each looks up the call stack for a program's
code. With none there, it is the original.
"""

import builtins
import datetime
import random
import sys
import threading
from collections.abc import Callable
from functools import cache, partial, update_wrapper
from types import FrameType, ModuleType
from typing import Any

from kinebench.core.inputs import current_inputs
from kinebench.soccer.programs.environment import clock, entropy, file_access
from kinebench.soccer.programs.environment.installed import is_installed

_MARK = "__environment__"
_lock = threading.Lock()
_originals: list[tuple[object, str, object]] = []
_holders = 0


class Environment:
    """One program's, for one trial."""

    def __init__(self, own_clock: clock.Clock, seed: object) -> None:
        self.seeds = random.Random(f"{seed} generators")
        self.clock = own_clock
        self.files = file_access.FileAccess(current_inputs())
        self.is_open = True
        replace_functions()
        self._builtins = ModuleType("builtins")
        vars(self._builtins).update(vars(builtins), __import__=self._import)
        self._datetime = cache(partial(clock.datetime_module, own_clock.now))

    def module_globals(self) -> dict[str, Any]:
        """Names that make a module's code this program's."""
        return {_MARK: self, "__builtins__": vars(self._builtins)}

    def adopted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function as this program's own, though a library may have defined it."""
        if getattr(function, "__globals__", {}).get(_MARK) is self:
            return function
        scope = {_MARK: self, "function": function}
        return eval("lambda *arguments: function(*arguments)", scope)  # type: ignore[no-any-return]

    def close(self) -> None:
        self.clock.stop()
        self.is_open = False
        _restore_functions()

    def _import(self, /, *arguments: Any, **named: Any) -> ModuleType:
        module = builtins.__import__(*arguments, **named)
        if module is datetime:
            return self._datetime()
        return self._builtins if module is builtins else module


class _Replacement:
    """Like a built-in function, it does not become a method when a class holds it."""

    def __init__(self, original: Callable[..., Any], part: str, simulated: Callable[..., Any]):
        update_wrapper(self, original)
        self._original, self._part, self._simulated = original, part, simulated

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        if environment := _environment_of(sys._getframe().f_back):
            part = getattr(environment, self._part)
            return self._simulated(part, self._original, *arguments, **named)
        return self._original(*arguments, **named)


class _MethodReplacement(_Replacement):
    def __get__(self, instance: object, _: type) -> Callable[..., Any]:
        return self if instance is None else partial(self, instance)


def replace_functions() -> None:
    """A worker calls this before it loads any library, as those keep the functions they find."""
    global _holders
    with _lock:
        _holders += 1
        if _holders > 1:
            return
        tables = clock.REPLACED, file_access.REPLACED, entropy.replaced()
        for part, table in zip(("clock", "files", "seeds"), tables, strict=True):
            for owner, name, simulated in table:
                original = getattr(owner, name)
                kind = _MethodReplacement if isinstance(owner, type) else _Replacement
                _originals.append((owner, name, original))
                setattr(owner, name, kind(original, part, simulated))


def _restore_functions() -> None:
    global _holders
    with _lock:
        _holders -= 1
        while _originals and not _holders:
            setattr(*_originals.pop())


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
