"""The variables of a Python program or a camera's script.

Only what objects store is read. A property, a `__getattr__` or a defaultdict's factory could change
the run.
"""

from array import array
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from types import CodeType, MemberDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any

import numpy as np

from kinebench.soccer.programs.variables import (
    NOTHING,
    PLAIN,
    PLAIN_NUMBERS,
    Key,
    KeyPath,
    Reader,
    Value,
)

_MEMORY = "memory"
_MISSING: Any = object()
_LISTS = (list, tuple, deque, bytes, bytearray, array, np.ndarray)
_PLAIN = (*PLAIN_NUMBERS, str, Enum)
_INDEXED = (dict, list, tuple, deque, np.ndarray)  # an index runs none of the program's code


class PythonVariables:
    """The keys of `memory`, then the main file's globals, then each other file's under its name."""

    def __init__(
        self, scopes: Sequence[dict[Any, Any]], used: Collection[str] | None = None
    ) -> None:
        """`scopes` gets the globals of each file as it is loaded, the main one first.

        A function shares its globals with a whole script or notebook, and lists only those `used`.
        """
        self.memory: dict[object, object] = {}
        self._scopes, self._used = scopes, used

    def look(self, path: KeyPath) -> Value | None:
        if not path:
            own = (x for x in _keys(self._globals()) if self._used is None or x in self._used)
            names = [*_keys(self.memory), *own, *self._other_scopes()]
            return Value(keys=[*dict.fromkeys(names)], may_change_shape=True)
        if (thing := self._find(path)) is _MISSING:
            return None
        return _value_of(vars(thing) if type(thing) is ModuleType else thing)

    def reader(self, paths: Sequence[KeyPath], shaped: Sequence[KeyPath]) -> Reader:
        text = _ReaderText(self._find, {"memory": self.memory, "main": self._globals()})
        tuples = [
            text.values(owner, [path[-1] for path in run])
            for owner, run in groupby(paths, text.owner)
        ]
        tuples += [f"({text.shape(path)},)" for path in shaped]
        return text.function(" + ".join(tuples) or "()", scopes=self._scopes)

    def _find(self, path: KeyPath) -> Any:
        first, *rest = path
        if (thing := self.memory.get(first, _MISSING)) is _MISSING:
            thing = self._globals().get(first, _MISSING)
        if thing is _MISSING:
            thing = self.memory if first == _MEMORY else self._other_scopes().get(first, _MISSING)
        for key in rest:
            thing = _item(thing, key)
        return thing

    def _globals(self) -> dict[Any, Any]:
        return self._scopes[0] if self._scopes else {}

    def _other_scopes(self) -> dict[Key, object]:
        return {str(each.get("__name__")).rpartition(".")[2]: each for each in self._scopes[1:]}


class _ReaderText:
    """A reader is written out, as a loop over the paths would take several times as long.

    Each group on the way is read once. It is indexed directly while it keeps its present type.
    """

    def __init__(self, find: Callable[[KeyPath], Any], homes: dict[str, dict[Any, Any]]) -> None:
        self._find, self._homes = find, homes
        self._scope: dict[str, Any] = {"shape": _shape, "items": _items, "each": _each, **homes}
        self._scope["anywhere"] = _Items(lambda key: find((key,)))
        self._locals: dict[str, str] = {}  # by its expression
        self._lines = ["def read():"]

    def owner(self, path: KeyPath) -> str:
        """The name of what the path's last key is an index of."""
        if len(path) > 1:
            return self._local(self._guarded(path[:-1], "{}", "items({})"))
        return next((name for name, each in self._homes.items() if path[0] in each), "anywhere")

    def values(self, owner: str, keys: Sequence[Key]) -> str:
        """A tuple. One call reads them all, unless one is missing."""
        if len(keys) == 1:
            return f"({self._local(f'{owner}[{keys[0]!r}]')},)"
        self._scope[getter := f"get{len(self._scope)}"] = itemgetter(*keys)
        return self._local(f"{getter}({owner})", f"each({owner}, {keys!r})")

    def shape(self, path: KeyPath) -> str:
        if not path:
            return "len(memory) + sum(map(len, scopes))"
        return self._local(self._guarded(path, "len({})", "shape({})"))

    def function(self, result: str, **names: object) -> Reader:
        scope: dict[str, Any] = self._scope | names
        exec(_compiled("\n ".join([*self._lines, f"return {result}"])), scope)
        return scope["read"]  # type: ignore[no-any-return]

    def _guarded(self, path: KeyPath, quick: str, general: str) -> str:
        name, thing = self._local(f"{self.owner(path)}[{path[-1]!r}]"), self._find(path)
        if type(thing) not in _INDEXED and not _has_only_attributes(thing):
            return general.format(name)
        self._scope[f"type_{name}"] = type(thing)
        items = name if type(thing) in _INDEXED else f"{name}.__dict__"
        return f"{quick.format(items)} if type({name}) is type_{name} else {general.format(name)}"

    def _local(self, expression: str, fallback: str = "None") -> str:
        if expression not in self._locals:
            name = self._locals[expression] = f"v{len(self._locals)}"
            self._lines += [f"try: {name} = {expression}", f"except Exception: {name} = {fallback}"]
        return self._locals[expression]


@dataclass(slots=True)
class _Items:
    """Gives any key, with `_MISSING` where there is none."""

    get: Callable[[Key], Any]

    def __getitem__(self, key: Key) -> Any:
        return self.get(key)


def _items(thing: Any) -> _Items:
    return _Items(partial(_item, thing))


def _each(items: Any, keys: Sequence[Key]) -> tuple[Any, ...]:
    found = items if type(items) is _Items else _items(items)
    return tuple(map(found.get, keys))


@lru_cache(maxsize=16)
def _compiled(text: str) -> CodeType:
    return compile(text, "<watch>", "exec")


def _value_of(thing: Any) -> Value:
    kind = type(thing)
    if issubclass(kind, Enum):
        names = {x.value: x.name for x in kind if isinstance(x.value, int)}
        return Value(thing.value if names else thing.name, type=kind.__name__, names=names)
    if issubclass(kind, _PLAIN):
        plain = thing.item() if issubclass(kind, np.generic) else thing
        return Value(plain, type=kind.__name__)
    keys = None if thing is None else _keys(thing)
    is_state = not _is_ours(kind) or issubclass(kind, _LISTS)
    return Value(None, keys, kind.__name__, may_change_shape=True, is_state=is_state)


def _shape(thing: Any) -> int:
    if thing is None or thing is _MISSING:
        return NOTHING
    if issubclass(kind := type(thing), _PLAIN):
        return PLAIN
    if kind in (dict, list, tuple):
        return len(thing)
    if issubclass(kind, dict):
        return dict.__len__(thing)
    return len(_keys(thing) if issubclass(kind, _LISTS) else _attributes(thing))


def _keys(thing: Any) -> Sequence[Key]:
    kind = type(thing)
    if issubclass(kind, dict):
        entries = dict.items(thing)
        return [key for key, x in entries if _is_shown(key) and _is_data(x)]
    if fields := _fields(kind) or _methods(kind):
        return fields
    if base := _list_type(kind):
        return range(base.__len__(thing) if base is not np.ndarray or thing.ndim else 0)
    slots = (x for each in kind.__mro__ for x in vars(each).values())
    names = [*_attributes(thing), *(x.__name__ for x in slots if type(x) is MemberDescriptorType)]
    names = [x for x in names if _is_shown(x) and not (_is_ours(kind) and x.startswith("_"))]
    return [x for x in names if _is_data(_item(thing, x))]


def _item(thing: Any, key: Key) -> Any:
    kind = type(thing)
    if issubclass(kind, dict):
        return dict.get(thing, key, _MISSING)
    if type(key) is int:
        try:
            return (kind if kind is list else _list_type(kind)).__getitem__(thing, key)
        except (LookupError, AttributeError):
            return _MISSING
    if key in (attributes := _attributes(thing)):
        return attributes[key]
    if key in (fields := _fields(kind)):
        return tuple.__getitem__(thing, fields.index(key))
    if key in _methods(kind):
        return getattr(thing, str(key))()
    if type(slot := getattr(kind, str(key), None)) is MemberDescriptorType:
        with suppress(AttributeError):
            return slot.__get__(thing)
    return _MISSING


def _attributes(thing: Any) -> dict[Any, Any]:
    try:
        return object.__getattribute__(thing, "__dict__")  # type: ignore[no-any-return]
    except AttributeError:
        return {}


def _has_only_attributes(thing: Any) -> bool:
    """Whether all its values are in a `__dict__` that can be had without the program's code."""
    kind = type(thing)
    is_other = issubclass(kind, (dict, *_LISTS, *_PLAIN)) or hasattr(kind, "__slots__")
    is_open = type(kind.__getattribute__) is WrapperDescriptorType and bool(_attributes(thing))
    return is_open and not is_other and not _methods(kind)


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("kinebench.")


def _methods(kind: type) -> Sequence[Key]:
    """Those of a class of ours, such as a camera's blob, that stand for its values."""
    return vars(kind).get("_VALUES", ()) if _is_ours(kind) else ()


def _fields(kind: type) -> Sequence[Key]:
    """Those of a named tuple."""
    return getattr(kind, "_fields", ()) if issubclass(kind, tuple) else ()


def _list_type(kind: type) -> Any:
    return next((base for base in _LISTS if issubclass(kind, base)), None)


def _is_shown(key: object) -> bool:
    return type(key) is int or (type(key) is str and not key.startswith("__"))


def _is_data(thing: Any) -> bool:
    return thing is not _MISSING and not (issubclass(type(thing), ModuleType) or callable(thing))
