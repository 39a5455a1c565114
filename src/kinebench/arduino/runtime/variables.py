"""The variables of a running sketch, read from its board's memory between two steps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from kinebench.arduino.compiler.debug_info import Type, Variable
from kinebench.arduino.runtime.link import address_of
from kinebench.soccer.programs.variables import Key, KeyPath, Reader, Stored, Value
from kinebench.soccer.world.trace import FLOAT, SIGNED, UNSIGNED

_LONGEST_TEXT = 200
_REMOVED = (
    "is not in the board's memory. The compiler has removed it, as the sketch never uses it "
    "or it is a constant."
)
_FORMATS = {
    "signed": {8: "b", 16: "h", 32: "i", 64: "q"},
    "unsigned": {8: "B", 16: "H", 32: "I", 64: "Q"},
    "bool": {8: "B"},
    "float": {32: "f", 64: "d"},
}
_ENCODINGS = {"signed": SIGNED, "unsigned": UNSIGNED, "bool": UNSIGNED, "float": FLOAT}
# The types of elapsedMillis and elapsedMicros, with the nanoseconds of their ticks.
_STOPWATCHES = {"Elapsed<&millis>": 1_000_000, "Elapsed<&micros>": 1000}

_Scope = dict[str, "Variable | _Scope"]


@dataclass(frozen=True)
class _Place:
    """So many bits from the start of memory, or else from where a pointer leads."""

    type: Type
    offset: int
    pointer: "_Place | None" = None
    width: int = 0  # a bit-field's
    is_constant: bool = False

    def target(self) -> "_Place":
        assert self.type.inner
        return _Place(self.type.inner, 0, self)

    def part(self, key: Key) -> "_Place | None":
        kind = self.type
        if kind.kind == "pointer" and kind.inner and kind.inner.bits:
            whole = self.target()
            if isinstance(key, str):
                return whole.part(key)
            return replace(whole, offset=key * kind.inner.bits) if key >= 0 else None
        if kind.inner and isinstance(key, int) and 0 <= key < kind.count:
            return replace(self, type=kind.inner, offset=self.offset + key * kind.inner.bits)
        if (member := kind.members.get(str(key))) and not member.is_hidden:
            return self.member(str(key)).followed()
        return None

    def member(self, name: str) -> "_Place":
        member = self.type.members[name]
        offset = self.offset + member.offset
        return _Place(member.type, offset, self.pointer, member.width, member.is_constant)

    def followed(self) -> "_Place":
        return self.target() if self.type.kind == "reference" else self


class SketchVariables:
    """A function's statics are under its name, and also stand alone if no other has theirs."""

    def __init__(
        self,
        variables: Iterable[Variable],
        memory: Callable[[], memoryview],
        clock_ns: Callable[[], int | None],
    ) -> None:
        """`memory` gives all of it, which may have grown since the last call."""
        self._memory, self._clock_ns = memory, clock_ns
        self._root: _Scope = {}
        self._by_last_name: dict[Key, list[Variable]] = {}
        for variable in variables:
            scope = self._root
            for name in variable.path[:-1]:
                inner = scope.setdefault(name, {})
                scope = inner if isinstance(inner, dict) else {}
            name, number = variable.path[-1], 1
            while name in scope:  # two files or two blocks each have a static of this name
                name = f"{variable.path[-1]}_{(number := number + 1)}"
            scope[name] = variable
            self._by_last_name.setdefault(variable.path[-1], []).append(variable)

    def look(self, path: KeyPath) -> Value | None:
        match self._find(path):
            case dict(scope):
                return Value(keys=[*scope])
            case Variable(type=kind, folded=folded):
                fault = _REMOVED if folded is None else ""
                return Value(folded, None, kind.name, kind.names, is_state=False, fault=fault)
            case _Place(type=kind) as place:
                is_state = not (place.is_constant or kind.kind in ("pointer", "other"))
                is_state &= not kind.is_ours or _is_wrapper(kind)
                plain, keys, stored = self._plain(place), _keys(kind), self._stored(place)
                return Value(plain, keys, kind.name, kind.names, is_state=is_state, stored=stored)
        return None

    def reader(self, paths: Sequence[KeyPath], shaped: Sequence[KeyPath]) -> Reader:
        cells, first = [self._cell(path) for path in paths], itemgetter(0)
        return lambda: [*map(first, cells)]

    def _stored(self, place: _Place) -> Stored | None:
        kind, (byte, bit) = place.type, divmod(place.offset, 8)
        word, width = self._memory()[byte:][:8], place.width or kind.bits
        if place.pointer or kind.kind not in _ENCODINGS or len(word) < 8 or bit + width > 64:
            return None
        return Stored(address_of(word), bit, width, _ENCODINGS[kind.kind])

    def _cell(self, path: KeyPath) -> Any:
        """Something whose element 0 is the present value."""
        place = self._find(path)
        if not isinstance(place, _Place):
            return [place.folded if isinstance(place, Variable) else None]
        layout: Any = _FORMATS.get(place.type.kind, {}).get(place.type.bits)
        if not layout or place.pointer or place.width:
            return _Cell(lambda: self._plain(place))
        return self._memory()[place.offset // 8 :][: place.type.bits // 8].cast(layout)

    def _find(self, path: KeyPath) -> _Scope | Variable | _Place | None:
        """A variable that is in memory is given as its place."""
        found: _Scope | Variable | _Place | None = self._root
        for key in path:
            if isinstance(found, dict):
                namesakes = self._by_last_name.get(key, []) if found is self._root else []
                found = found.get(str(key), namesakes[0] if len(namesakes) == 1 else None)
            else:
                found = found.part(key) if isinstance(found, _Place) else None
            if isinstance(found, Variable) and found.address is not None:
                place = _Place(found.type, 8 * found.address, is_constant=found.is_constant)
                found = place.followed()
        return found

    def _plain(self, place: _Place) -> float | str | None:
        kind = place.type
        if (start := self._start(place)) is None:
            return None
        if _is_string(kind):
            return self._plain(place.member("text_")) or ""
        if _is_wrapper(kind):
            now, began = self._clock_ns(), self._number(place.member("start_"))
            if now is None or began is None:
                return None
            return (now // _STOPWATCHES[kind.name] - began) % 2**32
        if kind.inner and kind.inner.is_letter:
            first = start if kind.kind == "array" else self._start(place.target())
            letters = self._memory()[(first or 0) // 8 :][: min(kind.count or 999, _LONGEST_TEXT)]
            return bytes(letters).partition(b"\0")[0].decode(errors="replace") if first else None
        return self._number(place) if kind.kind in _FORMATS else None

    def _number(self, place: _Place) -> float | None:
        if (start := self._start(place)) is None:
            return None
        data = self._memory()[start // 8 :][:9]
        return (
            place.type.number(int.from_bytes(data, "little") >> start % 8, place.width)
            if data
            else None
        )

    def _start(self, place: _Place) -> int | None:
        """In bits. None behind a null pointer."""
        if not place.pointer:
            return place.offset
        address = self._number(place.pointer)
        return 8 * int(address) + place.offset if address else None


@dataclass(frozen=True)
class _Cell:
    read: Callable[[], object]

    def __getitem__(self, _: int) -> object:
        return self.read()


def _is_string(kind: Type) -> bool:
    return kind.is_ours and kind.name == "String" and "text_" in kind.members


def _is_wrapper(kind: Type) -> bool:
    """Whether it is a class of ours that stands for one text or number."""
    return _is_string(kind) or (kind.is_ours and kind.name in _STOPWATCHES)


def _keys(kind: Type) -> Sequence[Key] | None:
    """An array of letters counts as a text, though each of its elements can be named."""
    if kind.kind == "pointer" and kind.inner and kind.inner.kind == "struct":
        return _keys(kind.inner)
    if kind.kind == "pointer" and kind.inner and kind.inner.kind in _FORMATS:
        return None if kind.inner.is_letter else range(1)
    if kind.kind == "array" and kind.inner and not kind.inner.is_letter:
        return range(kind.count)
    if kind.kind == "struct" and not _is_wrapper(kind):
        return [name for name, member in kind.members.items() if not member.is_hidden]
    return None
