"""The table of all readings, gathered from the sensors that `Robot` has fields for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, get_args

from kinebench.core.config.settings import Subsection, declarations
from kinebench.core.jit.structs import Struct
from kinebench.soccer.sensors.sensor import Reading, ReadingKind, Sensor, Use, reading
from kinebench.soccer.spec.robot import Robot

SENSORS: dict[str, Any] = {
    name: declared.type
    for name, declared in declarations(Robot).items()
    if isinstance(declared, Subsection) and issubclass(declared.type, Sensor)
}
_IN_S = Use.PROGRAM | Use.DEVICE


class CommonReadings(Struct):
    """The world sets these itself."""

    time: float = reading(ReadingKind.NUMBER, "Seconds since the start.", "s", _IN_S)
    kickoff: float = reading(
        ReadingKind.FLAG,
        "True on the first call, and after the referee has placed the robot.",
        "",
        _IN_S,
    )
    battery_voltage: float = reading(
        ReadingKind.NUMBER, "The battery's, or 0 without one.", "V", Use.DEVICE
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Channel(Reading):
    """A reading, with its name and its place among the floats of `Readings`."""

    name: str
    sensor: str  # its table under [robot]; empty for the common readings
    cells: range
    is_list: bool

    @property
    def requirement(self) -> str:
        """What a scenario must add to have it. Empty if every robot has it."""
        if self.needs:
            value = " = true" if getattr(SENSORS[self.sensor](), self.needs) is False else ""
            return f"{self.needs}{value} under [robot.{self.sensor}]"
        return "" if getattr(Robot, self.sensor, True) else f"[robot.{self.sensor}]"

    @property
    def required_key(self) -> str:
        """The same with no words, for a table in any language."""
        return f"robot.{self.sensor}.{self.needs}" if self.needs else self.requirement

    @property
    def legend(self) -> list[str]:
        return [str(n + 1) for n in range(len(self.cells))] if self.is_list else self.labels

    @property
    def labels(self) -> list[str]:
        label = self.label or self.name
        return [label + number for number in self.legend] if self.is_list else [label]

    @property
    def columns(self) -> list[str]:
        unit = self.unit.replace("deg/", "d/").replace("/", "p").replace("^", "").lower()
        names = self.labels if self.is_list else [self.name]
        return [f"{name}_{unit}" for name in names] if unit else names


def records_of(sensor: Any) -> tuple[Any, ...]:
    """The classes of a sensor's unit and readings."""
    return get_args(sensor.__orig_bases__[0])


def struct_of(name: str, fields: dict[str, object]) -> Any:
    return type(name, (Struct,), {"__annotations__": fields})


_RECORDS = {name: records_of(each)[1] for name, each in SENSORS.items()} | {"": CommonReadings}
_DECLARED = [(key, each, name) for key, each in _RECORDS.items() for name in each.dtype.names or ()]
# The samples come last, as a board gets a copy of all that lies before them at every step.
_BY_PLACE = sorted(_DECLARED, key=lambda x: getattr(x[1], x[2]).kind == ReadingKind.SAMPLES)
Readings: Any = struct_of("Readings", {x: each.__annotations__[x] for _, each, x in _BY_PLACE})


def _channels() -> Iterator[Channel]:
    for key, declared, name in _DECLARED:
        field, offset = Readings.dtype.fields[name]
        cells = range(offset // 8, offset // 8 + math.prod(field.shape))
        given = vars(getattr(declared, name))
        yield Channel(**given, name=name, sensor=key, cells=cells, is_list=bool(field.shape))


# Those that every robot has come first, so that their columns keep their places.
CHANNELS = {x.name: x for x in sorted(_channels(), key=lambda x: bool(x.requirement))}
_BY_USE = {use: [each for each in CHANNELS.values() if use in each.use] for use in Use}


def sensors_of(robot: Robot) -> dict[str, Sensor[Any, Any]]:
    return {name: sensor for name in SENSORS if (sensor := getattr(robot, name))}


def channels_of(robot: Robot, use: Use) -> Iterator[Channel]:
    """The readings that this robot has for one use, with each list cut to its length."""
    for channel in _BY_USE[use]:
        sensor: Any = getattr(robot, channel.sensor, True)
        if sensor and (not channel.needs or getattr(sensor, channel.needs)):
            length = sensor.length(robot.chassis) if channel.is_list else None
            yield channel if length is None else _shortened(channel, length)


@cache
def _shortened(channel: Channel, length: int) -> Channel:
    return replace(channel, cells=channel.cells[:length])
