"""A program's variables as a tree, in any language, and the names of its branches."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol

import numpy as np

from kinebench.core.terminal import printable

Key = str | int
KeyPath = tuple[Key, ...]
Reader = Callable[[], Sequence[Any]]

PLAIN_NUMBERS = (int, float, np.integer, np.floating, np.bool_)
NOTHING, PLAIN = -2, -1  # as a shape, which for a group is its size
_KEY = re.compile(
    r"""(?:^|\.|::|->)([^.\[\]:>]+?)(?=$|[.\[]|::|->)"""
    r"""|\[ *(?:(-?\d{1,18})|"([^"]*)"|'([^']*)') *\]"""
)


class Stored(NamedTuple):
    """Where a number lies for as long as its program runs, as `BitField` in world/trace.py."""

    address: int
    first_bit: int
    width: int
    encoding: int


@dataclass(frozen=True)
class Value:
    """A variable, a member or an element, as it is at present."""

    plain: float | str | None = None
    keys: Sequence[Key] | None = None  # those of a group
    type: str = ""
    names: Mapping[int, str] = field(default_factory=dict)  # those of an enum's numbers
    may_change_shape: bool = False  # whether keys may come and go
    is_state: bool = True  # a constant, a pointer and a library's object are not
    fault: str = ""  # why it cannot be read; it follows the name
    stored: Stored | None = None

    @property
    def is_opaque(self) -> bool:
        """Whether it never has a value to show, as a library's object that is all private."""
        return self.keys is not None and not self.keys and not self.may_change_shape

    @property
    def shown(self) -> str:
        if isinstance(self.plain, str):
            return printable(json.dumps(self.plain, ensure_ascii=False))
        return "" if self.plain is None else shown_number(self.plain, self.names)


class Variables(Protocol):
    """Reading them runs none of the program's code, and changes nothing."""

    def look(self, path: KeyPath) -> Value | None:
        """None if there is no such thing at present. The empty path leads to all of them."""

    def reader(self, paths: Sequence[KeyPath], shaped: Sequence[KeyPath]) -> Reader:
        """A quick function that gives what is at each of `paths`, and then each other's shape."""


class BoardsVariables:
    """Those of a main board, with each other board's under its name."""

    def __init__(self, main: Variables, others: Mapping[str, Variables]) -> None:
        self._main, self._others = main, others

    def look(self, path: KeyPath) -> Value | None:
        owner, rest = self._owner(path)
        value = owner.look(rest)
        if path or not value:
            return value
        return Value(keys=[*dict.fromkeys([*(value.keys or ()), *self._others])])

    def reader(self, paths: Sequence[KeyPath], shaped: Sequence[KeyPath]) -> Reader:
        wanted = [self._owner(path) for path in (*paths, *shaped)]
        readers, order = [], []
        for board in (self._main, *self._others.values()):
            if own := [n for n, (owner, _) in enumerate(wanted) if owner is board]:
                values = [wanted[n][1] for n in own if n < len(paths)]
                readers.append(board.reader(values, [wanted[n][1] for n in own[len(values) :]]))
                order += own
        places = [order.index(n) for n in range(len(order))]

        def read() -> list[Any]:
            found = [each for reader in readers for each in reader()]
            return [found[place] for place in places]

        return readers[0] if len(readers) == 1 else read

    def _owner(self, path: KeyPath) -> tuple[Variables, KeyPath]:
        """A variable of the main board may have a board's name. It keeps its own members."""
        other = self._others.get(str(path[0])) if path else None
        is_hidden = len(path) > 1 and self._main.look(path[:2])
        return (other, path[1:]) if other and not is_hidden else (self._main, path)


def path_of(name: str) -> KeyPath | None:
    """From `state.laps[1]`, `memory["a b"]`, `loop::count` or `motor->power`."""
    found = [*_KEY.finditer(name)]
    if not found or "".join(each[0] for each in found) != name:
        return None
    return tuple(int(x[2]) if x[2] else x[x.lastindex or 0] for x in found)


def name_of(path: KeyPath) -> str:
    return "".join(map(_written, path)).removeprefix(".")


def shown_number(number: float, names: Mapping[int, str]) -> str:
    if isinstance(number, bool):
        return str(number).lower()
    if isinstance(number, int):
        text = str(number) if abs(number) < 2**64 else f"{Decimal(number):.7g}"
    else:
        text = f"{number:.0f}" if abs(number) < 1e15 and number.is_integer() else f"{number:.7g}"
    return f"{names[int(number)]} ({text})" if number in names else text


def last_found(variables: Variables, path: KeyPath) -> tuple[KeyPath, Value]:
    """The longest start of a path that leads somewhere."""
    starts = (path[:length] for length in range(len(path), -1, -1))
    return next((start, value) for start in starts if (value := variables.look(start)))


def describe_unknown(variables: Variables, path: KeyPath) -> str:
    """Sentences that say what there is in place of this."""
    start, value = last_found(variables, path)
    keys, fault = value.keys or (), f"The program has no {name_of(path)}."
    if value.fault:
        return f"{name_of(start)} {value.fault}"
    if isinstance(keys, range) and keys:
        return f"{fault} {name_of(start)} goes from [0] to [{len(keys) - 1}]."
    if not keys:
        return f"{fault} {name_of(start)} has no members." if start else fault
    # The name may lack its board, its function or its object.
    groups = [(*start, key) for key in keys[:200]]
    inner = [(*x, key) for x in groups for key in _named_keys(variables.look(x))]
    wanted, rest = str(path[len(start)])[:100].casefold(), path[len(start) + 1 :]
    known = [*((*start, key) for key in keys), *inner]
    near = get_close_matches(wanted, {str(x[-1]).casefold() for x in known})
    offered = [name_of(x + rest) for word in near for x in known if str(x[-1]).casefold() == word]
    if offered:
        return f"{fault} Did you mean {' or '.join(offered[:3])}?"
    return f"{fault} It has {', '.join(map(name_of, groups[:20]))}{', …' * (len(keys) > 20)}."


def _named_keys(value: Value | None) -> Sequence[Key]:
    return value.keys[:200] if value and value.keys and not isinstance(value.keys, range) else ()


def _written(key: Key) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    return f".{key}" if re.fullmatch(r"[^.\[\]:>]+", key) else f'["{key}"]'
