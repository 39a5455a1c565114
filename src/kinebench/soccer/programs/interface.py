"""What a program is handed: `s` and `api`. Neither leads to the true state."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import trunc
from typing import Any

from kinebench.soccer.programs.mixer import Mix
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.sensors.sensor import Kind, Use
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.world.readings import CHANNELS, Channel, channels_of

_CHANNELS = [each for each in CHANNELS.values() if Use.PROGRAM in each.use]
# What a scenario needs before `s` has each of the optional readings.
NEEDS = {each.name: each.requirement for each in _CHANNELS if each.requirement}
# The lists that hold what has come since the last call.
ACCUMULATED = ("messages", *(each.name for each in _CHANNELS if each.kind == Kind.SAMPLES))

_VALUES = {
    Kind.FLAG: "cells[{}] != 0.0",
    Kind.COUNT: "trunc(cells[{}])",
    Kind.TOTAL: "trunc(cells[{}])",
    Kind.DISTANCE: "x if (x := cells[{}]) == x else None",
    Kind.BEARING: "x if (x := cells[{}]) == x else None",
}
# `s` is filled in at every step, so its assignments are written out instead of looped over.
_READER = """
def bind(cells, dt, inbox, receive):
    def read():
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
    lines = (f"s.{each.name} = {_expression(each)}" for each in channels_of(robot, Use.PROGRAM))
    bind = _defined(_READER.format(assignments="; ".join(lines)))
    return bind(cells, dt, radio.inbox, radio.receive)  # type: ignore[no-any-return]


def make_getter(channel: Channel, cells: memoryview) -> Any:
    """A function that gives this one reading as it stands."""
    return _defined(f"def bind(cells): return lambda: {_expression(channel)}")(cells)


def _expression(channel: Channel) -> str:
    first, end = channel.cells.start, channel.cells.stop
    if channel.kind == Kind.SAMPLES:
        return f"cells[{first + 1} : {first + 1} + trunc(cells[{first}])].tolist()"
    if channel.is_list and channel.kind not in _VALUES:
        return f"cells[{first} : {end}].tolist()"
    values = ", ".join(map(_VALUES.get(channel.kind, "cells[{}]").format, channel.cells))
    return f"[{values}]" if channel.is_list else values


@cache
def _defined(source: str) -> Any:
    names = {"Senses": Senses, "trunc": trunc}
    exec(source, names)
    return names["bind"]
