"""The variables of a JavaScript program. variables.js reads them within the engine."""

import struct
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import orjson

from kinebench.soccer.programs.variables import KeyPath, Reader, Value


class ScriptVariables:
    """The properties of `memory`, then the file's own variables, then the globals."""

    def __init__(self, connect: Callable[[], Any]) -> None:
        """`connect` runs variables.js, which a run that nobody looks into can do without."""
        self._connect = connect
        self.step: Any = None  # runtime.js's, once the program is loaded

    @cached_property
    def _entry(self) -> Any:
        return self._connect()

    def look(self, path: KeyPath) -> Value | None:
        if not self.step:
            return None if path else Value(keys=[], may_change_shape=True)
        if not (found := orjson.loads(self._entry("look")(_as_json(path)))):
            return None
        plain, keys, kind = found
        keys = range(keys) if isinstance(keys, int) else keys
        return Value(plain, keys, kind, may_change_shape=plain is None)

    def reader(self, paths: Sequence[KeyPath], shaped: Sequence[KeyPath]) -> Reader:
        """A second call into the engine would double the cost, so each step brings the values."""
        made = self._entry("reader")(_as_json([paths, shaped]))
        fetch, step_and_fetch, brought = made("fetch"), made("stepAndFetch"), ""
        layout = struct.Struct(f"{len(paths) + len(shaped)}d")
        unpack, digits, from_hex = layout.unpack, 2 * layout.size, bytes.fromhex

        def step(*senses: object) -> Any:
            nonlocal brought
            answer, _, brought = step_and_fetch(*senses).partition("\n")
            return answer

        def read() -> Sequence[Any]:
            nonlocal brought
            text, brought = brought or fetch(), ""
            if len(text) == digits:
                return unpack(from_hex(text))
            values = [*unpack(from_hex(text[:digits]))]
            for index, other in orjson.loads(text[digits:]):
                values[index] = other
            return tuple(values)

        self.step = step
        return read


def _as_json(value: object) -> str:
    return orjson.dumps(value).decode()
