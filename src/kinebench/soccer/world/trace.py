"""The trace. Each field of `Signals` is a column of that name, and they stand in that order."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinebench.core.jit.addresses import struct_at
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.worker.row_buffer import MAX_COLUMNS, RowBuffer
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, MAX_ROBOTS, MAX_WHEELS, Model
from kinebench.soccer.physics.scalars import wrap_degrees
from kinebench.soccer.physics.state import State
from kinebench.soccer.sensors.sensor import Use
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.world.readings import Channel, Readings, channels_of
from kinebench.soccer.world.rules import Rules

MAX_HELD = 128
UNSIGNED, SIGNED, FLOAT = range(3)
_RPM = 60 / math.tau


class WheelSignals(Struct):
    """A column has the wheel's number after its first word."""

    m: float
    wheel_rpm: float
    slip_mps: float


class RobotSignals(Struct):
    x_m: float
    y_m: float
    heading_deg: float
    vx_mps: float
    vy_mps: float
    omega_dps: float
    wheels: Annotated[Array[WheelSignals], MAX_WHEELS]
    path_m: float
    mean_slip_mps: float
    true_ball_angle_deg: float  # its column follows the first reading's, the sensed bearing
    readings: Readings
    kick: float
    battery_v: float
    battery_a: float


class Signals(Struct):
    """It holds only floats, so it can be seen as an array of them: its cells."""

    time_s: float
    robots: Annotated[Array[RobotSignals], MAX_ROBOTS]
    ball_x_m: float
    ball_y_m: float
    ball_vx_mps: float
    ball_vy_mps: float
    goals: float
    own_goals: float


class Columns(Struct):
    count: int
    cells: Annotated[Array[int], MAX_COLUMNS]


class BitField(Struct):
    """A number in a board's memory, within the eight bytes at an address."""

    address: int
    first_bit: int
    width: int
    encoding: int


class _Word(Struct):
    bits: int


_word_at = struct_at(_Word)


class Held(Struct):
    """Columns of a program's, whose values stand until it sets them again."""

    count: int
    columns: Annotated[Array[int], MAX_HELD]
    values: Annotated[Array[float], MAX_HELD]
    source_count: int  # the first so many values are read from these for each row
    sources: Annotated[Array[BitField], MAX_HELD]


class _Equipment(NamedTuple):
    """All that a robot's columns depend on."""

    wheel_count: int
    channels: tuple[Channel, ...]
    lacking: tuple[str, ...]


# In this record each signal holds the index of its own cell.
_CELLS = np.arange(Signals.dtype.itemsize / 8).view(Signals.dtype)[0]


def first_reading(robot: int) -> int:
    """The cell at which a robot's `Readings` begin."""
    return int(_CELLS["robots"]["readings"][robot : robot + 1].view(float)[0])


def columns(robots: Sequence[Robot], prefixes: Sequence[str] = ("",)) -> list[str]:
    return [name for name, _ in _sources(tuple(map(_equipment, robots)), tuple(prefixes))]


def choose_columns(chosen: Columns, robots: Sequence[Robot]) -> None:
    sources, cells = _sources(tuple(map(_equipment, robots)), ("",) * len(robots)), chosen.cells
    chosen.count = len(sources)
    for column, (_, cell) in enumerate(sources):
        cells[column] = cell


def _equipment(robot: Robot) -> _Equipment:
    needs = {"kick": robot.kicker, "battery_v": robot.battery, "battery_a": robot.battery}
    lacking = tuple(column for column, part in needs.items() if not part)
    return _Equipment(robot.wheel_count, tuple(channels_of(robot, Use.TRACE)), lacking)


@lru_cache(maxsize=64)
def _sources(robots: tuple[_Equipment, ...], prefixes: tuple[str, ...]) -> list[tuple[str, int]]:
    """Each column's name and cell."""
    found = []
    for name in _CELLS.dtype.names:
        if name != "robots":
            found.append((name, int(_CELLS[name])))
            continue
        for i, (robot, prefix) in enumerate(zip(robots, prefixes, strict=True)):
            found += [(prefix + column, int(cell)) for column, cell in _robot_sources(robot, i)]
    return found


def _robot_sources(robot: _Equipment, index: int) -> Iterator[tuple[str, float]]:
    cells, true = _CELLS["robots"][index], "true_ball_angle_deg"
    for name in cells.dtype.names:
        if name == "wheels":
            for number, wheel in enumerate(cells[name][: robot.wheel_count], start=1):
                for field in wheel.dtype.names:
                    word, gap, unit = field.partition("_")
                    yield f"{word}{number}{gap}{unit}", wheel[field]
        elif name == "readings":
            first, *others = (
                (column, first_reading(index) + cell)
                for each in robot.channels
                for column, cell in zip(each.columns, each.cells, strict=True)
            )
            yield from (first, (true, cells[true]), *others)
        elif name not in (true, *robot.lacking):
            yield name, cells[name]


@kernel
def measure_signals(signals: Signals, model: Model, state: State, rules: Rules) -> None:
    """Set all signals but the readings."""
    ball = state.bodies[BALL]
    signals.time_s, signals.goals, signals.own_goals = state.time, rules.goals, rules.own_goals
    signals.ball_x_m, signals.ball_y_m = ball.x, ball.y
    signals.ball_vx_mps, signals.ball_vy_mps = ball.vx, ball.vy
    for i in range(model.robot_count):
        own, robot, body = signals.robots[i], state.robots[i], state.bodies[FIRST_ROBOT + i]
        own.x_m = math.nan if body.is_off else body.x
        own.y_m = math.nan if body.is_off else body.y
        own.heading_deg = wrap_degrees(math.degrees(body.heading))
        own.vx_mps, own.vy_mps, own.omega_dps = body.vx, body.vy, math.degrees(body.omega)
        for n in range(model.robots[i].wheel_count):
            wheel = own.wheels[n]
            wheel.m, wheel.slip_mps = robot.commands[n], robot.wheels[n].slip
            wheel.wheel_rpm = robot.wheels[n].speed * _RPM
        own.path_m = rules.tallies[i].path
        own.mean_slip_mps = rules.tallies[i].slip / state.time if state.steps > 0 else 0.0
        direction = math.atan2(ball.y - body.y, ball.x - body.x)
        own.true_ball_angle_deg = wrap_degrees(math.degrees(direction - body.heading))
        own.kick = robot.kick_signal
        own.battery_v, own.battery_a = robot.supply_voltage, robot.current


@kernel
def write_held(buffer: RowBuffer, held: Held) -> None:
    """This comes before `write_row`."""
    for i in range(held.source_count):
        held.values[i] = read_bit_field(held.sources[i])
    for i in range(held.count):
        buffer.values[held.columns[i], buffer.rows] = held.values[i]


@kernel
def read_bit_field(field: BitField) -> float:
    spare = 64 - field.width
    at_top = _word_at(field.address).bits << (spare - field.first_bit)
    if field.encoding == SIGNED:
        return float(at_top >> spare)
    bits = np.uint64(at_top) >> np.uint64(spare)
    if field.encoding == UNSIGNED:
        return float(bits)
    if field.width == 32:
        return float(np.uint32(bits).view(np.float32))
    return float(np.uint64(bits).view(np.float64))


@kernel
def write_row(buffer: RowBuffer, chosen: Columns, cells: NDArray[Any]) -> None:
    row = buffer.rows
    for column in range(chosen.count):
        buffer.values[column, row] = cells[chosen.cells[column]]
    buffer.rows += 1
