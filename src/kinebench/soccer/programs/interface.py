"""What a program is handed: `s` and `api`. Neither leads to the true state."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import trunc
from struct import Struct
from typing import Any

from kinebench.soccer.programs.mixer import Mix
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.sensors.sensor import ReadingKind, Use
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.world.readings import CHANNELS, Channel, channels_of

_CHANNELS = [each for each in CHANNELS.values() if Use.PROGRAM in each.use]
# What a scenario needs before `s` has each of the optional readings.
NEEDS = {each.name: each.requirement for each in _CHANNELS if each.requirement}
# The lists that hold what has come since the last call.
ACCUMULATED = ("messages", *(each.name for each in _CHANNELS if each.kind == ReadingKind.SAMPLES))

_VALUES = {
    ReadingKind.FLAG: "{0} != 0.0",
    ReadingKind.COUNT: "trunc({0})",
    ReadingKind.TOTAL: "trunc({0})",
    ReadingKind.DISTANCE: "{0} if {0} == {0} else None",
    ReadingKind.BEARING: "{0} if {0} == {0} else None",
}
# `s` is filled in at every step, so its assignments are written out instead of looped over.
_READER = """
def bind(cells, dt, inbox, receive, unpack=Struct("{layout}").unpack_from):
    def read():
        {variables} = unpack(cells)
        s = Senses()
        s.dt = dt
        s.messages = receive() if inbox else []
        {assignments}
        return s
    return read
"""


class Senses:
    """One control step's readings. Those of sensors that the robot lacks are not there."""

    __slots__ = (*(each.name for each in _CHANNELS), "dt", "messages")

    ball_angle: float | None
    yaw: float
    dt: float
    time: float
    kickoff: bool
    messages: list[object]

    @property
    def ballAngle(self) -> float | None:  # noqa: N802
        return self.ball_angle

    def __repr__(self) -> str:
        present = [name for name in self.__slots__ if hasattr(self, name)]
        return f"s({', '.join(f'{name}={getattr(self, name)!r}' for name in present)})"


@dataclass(slots=True)
class Api:
    speed: float
    mix: Mix
    kick: Callable[[object], None]
    dribble: Callable[[float], None]
    plot: Callable[[str, float], None]
    send: Callable[[object], None]


def make_reader(robot: Robot, cells: memoryview, dt: float, radio: Radio) -> Callable[[], Senses]:
    """`cells` has the floats of the robot's `Readings`."""
    bind = _reader_of(tuple(channels_of(robot, Use.PROGRAM)))
    return bind(cells, dt, radio.inbox, radio.receive)  # type: ignore[no-any-return]


def make_getter(channel: Channel, cells: memoryview) -> Any:
    """A function that gives this one reading as it stands."""
    return _defined(f"def bind(cells): return lambda: {_expression(channel, 'cells[{}]')}")(cells)


@cache
def _reader_of(channels: tuple[Channel, ...]) -> Any:
    used = sorted(
        cell for each in channels if each.kind != ReadingKind.SAMPLES for cell in each.cells
    )
    layout = "".join(f"{8 * (cell - last - 1)}xd" for last, cell in pairwise([-1, *used]))
    variables = ", ".join(f"c{cell}" for cell in used)
    lines = "; ".join(f"s.{each.name} = {_expression(each, 'c{}')}" for each in channels)
    return _defined(_READER.format(layout=layout, variables=variables, assignments=lines))


def _expression(channel: Channel, cell: str) -> str:
    """Python's text for a reading. `cell` is that for one of its floats, with {} for the index."""
    if channel.kind == ReadingKind.SAMPLES:
        count = channel.cells.start
        return f"cells[{count + 1} : {count + 1} + trunc(cells[{count}])].tolist()"
    value = _VALUES.get(channel.kind, "{0}")
    values = ", ".join(value.format(cell.format(index)) for index in channel.cells)
    return f"[{values}]" if channel.is_list else values


@cache
def _defined(source: str) -> Any:
    names = {"Senses": Senses, "Struct": Struct, "trunc": trunc}
    exec(source, names)
    return names["bind"]
