"""`watch`: a program's variables, as further columns of the trace."""

import math
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial

from kinebench.core.errors import InputError, shorten
from kinebench.core.inspection import Watched
from kinebench.core.terminal import printable
from kinebench.soccer.programs.language import Act, Program
from kinebench.soccer.programs.plots import HeldColumns
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source
from kinebench.soccer.programs.variables import (
    PLAIN_NUMBERS,
    KeyPath,
    Value,
    describe_unknown,
    last_found,
    name_of,
    path_of,
)
from kinebench.soccer.spec.board.helpers import robot_boards

ALL = "*"
MAX_ELEMENTS = 32  # of a group that is watched without having been named itself
MAX_TEXTS = 64  # different ones in a column
_DEEPEST = 6
_NUMBERS = (float, int, bool)


class WatchError(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"watch: {fault}", key="watch")


@dataclass
class _Column:
    path: KeyPath
    watched: Watched
    codes: dict[str, float] = field(default_factory=dict)  # of the texts that it has held


class Watch:
    """One robot's. A program's variables may come and go, so it keeps an eye on their shapes."""

    def __init__(self, robot_io: RobotIO, held: HeldColumns, source: Source | None) -> None:
        self._robot_io, self._held = robot_io, held
        self._text = "\n".join(source.all_texts().values()) if source else ""
        self._plotted = set(re.findall(r"""plot\(\s*["'`](.*?)["'`]""", self._text))
        self._wanted = {name: _path(name) for name in robot_io.scenario.watch}
        self._columns: dict[str, _Column] = {}  # by the name that is watched
        self._unseen = dict(self._wanted)

    def attach(self, program: Program) -> None:
        """This comes before the program starts, and refuses what it can never have."""
        self._variables = variables = program.variables()
        root = variables.look(())
        self._is_open_ended = bool(root and root.may_change_shape)  # as in Python
        if self._is_open_ended:
            return
        for name, path in self._wanted.items():
            start, value = last_found(variables, path)
            if value.fault or (start != path and not value.may_change_shape):
                raise self._refusal(path)
            if start != path:
                continue
            if fault := self._excess(name, path, value, self._held.room):
                raise WatchError(fault)
            if path and value.is_opaque:
                mend = "Store what it gives in a global, and watch that."
                raise WatchError(f"{name} keeps no values that can be watched. {mend}")

    def after(self, act: Act) -> Act:
        """The world itself reads numbers that keep their places, so a sketch keeps its own loop.

        Otherwise a sketch, which acts several times for a row, is read after the last of those.
        """
        self._is_planned = False
        self._is_plain = False  # whether all values are numbers, and no more can come
        if not self._is_open_ended:
            self._plan()
            stored = [x.stored for each in self._listed if (x := self._variables.look(each.path))]
            if self._is_plain and all(stored) and len(stored) == self._count:
                self._held.follow([*filter(None, stored)])
                return act
        world = self._robot_io.world
        steps, row_step = world.memory["state"]["steps"].data, world.memory["row_step"].data
        period = world.data.sensors[self._robot_io.index].period
        is_finer = period < world.data.steps_per_row

        def act_and_read() -> None:
            act()
            if is_finer and steps[0] + period < row_step[0]:
                return
            if self._is_plain:
                try:
                    self._pack(*self._read())
                    return
                except (struct.error, OverflowError):
                    self._is_plain = False
            self._store()

        return act_and_read

    def detach(self) -> None:
        self._held.follow(())

    def finish(self) -> None:
        """The last row may have come early. And only now is it certain that a name is unknown."""
        self._store()
        self._held.rewrite_last_row()
        for name, path in self._unseen.items():
            start, _ = last_found(self._variables, path)
            if not self._is_mentioned(path[len(start) :]):
                raise self._refusal(path)
            hint = "" if path[1:] else " A function's local variables cannot be watched."
            self._robot_io.warn(f"watch: {name} had no value in this run.{hint}")
        watched = {x.path[:n] for x in self._columns.values() for n in range(len(x.path) + 1)}
        with self._held.adding():
            for name, path in self._wanted.items():
                if path and path not in watched:
                    self._add(name, path, Value())

    def _store(self) -> None:
        """Put the present values into the columns' cells, whatever they are."""
        values = self._read() if self._is_planned else self._plan()
        if self._shapes and values[self._count :] != self._shapes:
            values = self._plan()
        numbers = [*values[: self._count]]
        for n in self._unusual:
            if (kind := type(raw := numbers[n])) is not float:
                code = self._listed[n].codes.get(raw) if kind is str else None
                numbers[n] = self._number(n, raw) if code is None else code
        try:
            self._pack(*numbers)
        except (struct.error, OverflowError):
            self._unusual |= {n for n, x in enumerate(numbers) if type(x) not in _NUMBERS}
            self._is_plain = False
            self._pack(*map(self._number, range(self._count), numbers))

    def _plan(self) -> Sequence[object]:
        """Add the columns that are due, prepare the reading of all, and give a first reading."""
        shaped: dict[KeyPath, None] = {}
        with self._held.adding():
            for name, path in self._wanted.items():
                if not (value := self._variables.look(path)):
                    shaped[path] = None
                    continue
                self._unseen.pop(name, None)
                for inner, leaf in self._leaves(path, value, shaped, self._held.room):
                    self._add(name if inner == path else name_of(inner), inner, leaf)
        self._listed = [*self._columns.values()]
        self._count, self._unusual = len(self._listed), set[int]()
        self._pack = partial(struct.Struct(f"{self._count}d").pack_into, self._held.cells, 0)
        self._read = self._variables.reader([x.path for x in self._listed], [*shaped])
        values = self._read()
        self._shapes, self._is_plain, self._is_planned = values[self._count :], not shaped, True
        return values

    def _leaves(
        self, path: KeyPath, value: Value, shaped: dict[KeyPath, None], most: int, depth: int = 0
    ) -> Iterator[tuple[KeyPath, Value]]:
        """It notes in `shaped` where more may come."""
        if value.keys and (fault := self._excess(name_of(path), path, value, most)):
            self._robot_io.warn(f"watch: {fault}")
        elif value.keys is None and (value.plain is not None or not value.may_change_shape):
            yield path, value
        elif depth < _DEEPEST and not self._held.is_full:
            if value.may_change_shape:
                shaped[path] = None
            each = most if isinstance(value.keys, range) else MAX_ELEMENTS  # as for a table's rows
            for key in value.keys or ():
                inner = self._variables.look((*path, key))
                if inner and inner.is_state and not inner.fault and not self._held.is_full:
                    yield from self._leaves((*path, key), inner, shaped, each, depth + 1)

    def _excess(self, name: str, path: KeyPath, value: Value, most: int) -> str:
        """An array of arrays counts with all their elements. Only arrays have a lower limit."""
        if not path or not value.keys:
            return ""
        size, first = len(value.keys), tuple(value.keys[:1])
        if not isinstance(value.keys, range):
            most = self._held.room
        while first[-1] == 0 and len(first) < _DEEPEST:
            row = self._variables.look(path + first)
            if not (row and row.keys and isinstance(row.keys, range)):
                break
            size, first = size * len(row.keys), (*first, 0)
        example = name + name_of(("_", *first))[1:]
        fault = f"{name} has more than {most} values. Name those that you need, as in {example}."
        return fault if size > most else ""

    def _add(self, name: str, path: KeyPath, value: Value) -> None:
        if name in self._columns:
            return
        if self._held.is_full:
            self._warn_of_limit()
            return
        # A signal that is plotted only later must keep its name.
        column = self._held.add("watch_" * (name in self._plotted) + name, "watch_")
        watched = Watched(name, column, dict(value.names))
        self._columns[name] = _Column(path, watched)
        self._robot_io.log(watched)
        if self._held.is_full:
            self._warn_of_limit()

    def _warn_of_limit(self) -> None:
        self._robot_io.warn(
            f"watch has reached its limit of {self._held.room} values, and leaves out any more."
        )

    def _number(self, index: int, raw: object) -> float:
        """Texts are numbered as they come."""
        if raw is None:
            return math.nan
        if isinstance(raw, Enum):
            raw = raw._value_ if isinstance(raw._value_, int) else raw._name_
        if not isinstance(raw, str):
            try:
                return float(raw) if isinstance(raw, PLAIN_NUMBERS) else math.nan
            except OverflowError:
                return math.nan
        column = self._listed[index]
        if raw not in column.codes:
            watched = column.watched
            if len(column.codes) == MAX_TEXTS:
                self._robot_io.warn(
                    f"watch: {watched.column} has held {MAX_TEXTS} texts. Any other leaves a gap."
                )
                return math.nan
            code = len(column.codes)
            column.codes[raw] = float(code)
            column.watched = replace(watched, names=watched.names | {code: printable(shorten(raw))})
            self._robot_io.log(column.watched)
        return column.codes[raw]

    def _is_mentioned(self, path: KeyPath) -> bool:
        return all(re.search(rf"\b{re.escape(str(key))}\b", self._text) for key in path)

    def _refusal(self, path: KeyPath) -> WatchError:
        text = describe_unknown(self._variables, path)
        boards = {each.name for each in robot_boards(self._robot_io.scenario.board)}
        own = path[1:] if path[0] in boards else path
        if len(own) == 1 and self._is_mentioned(own) and not self._variables.look(path):
            text += " A local variable, a #define and what is never used cannot be watched."
        return WatchError(text)


def _path(name: str) -> KeyPath:
    """`ring.*` is the same as `ring`."""
    if name == ALL:
        return ()
    if path := path_of(name.removesuffix(f".{ALL}")):
        return path
    mend = f"Write a name such as count, state.gain or laps[1], or {ALL} for all."
    raise WatchError(f'"{shorten(name)}" is not a name. {mend}')
