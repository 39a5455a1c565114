"""A robot's own senses as numbers from −1 to 1. Nothing here sees the true state."""

import math
from typing import Annotated

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.sensors.suite import Readings
from kinebench.soccer.spec.scenario import Scenario

FULL_TURN_RATE = 2000.0  # deg/s, the range of the usual gyro chips


class Layout(Struct):
    """Which senses there are, and what reads as 1. A count or a scale is 0 for one that is not."""

    size: int
    turn_per_step: float
    has_rates: bool
    has_notch: bool
    has_camera: bool
    receivers: int
    encoders: int
    counts_per_step: float
    rangers: int
    full_range: float
    floor_sensors: int


class Previous(Struct):
    """The readings of the step before, as a program would keep them to work out rates."""

    yaw: float
    encoders: Annotated[Array[int], MAX_WHEELS]


def lay_out(layout: Layout, scenario: Scenario) -> list[str]:
    """Fill in `layout`, and give the observations' names in the order that `observe` has."""
    robot, step = scenario.robot, scenario.control_step
    layout.turn_per_step = FULL_TURN_RATE * step
    names = [*_bearing_names("ball"), "yaw_cos", "yaw_sin", "yaw_change"]
    if robot.gyro.raw_rates:
        layout.has_rates = True
        names.append("gyro_rate")
    if robot.notch_sensor:
        layout.has_notch = True
        names.append("ball_in_notch")
    if robot.ball_sensor.active_gaps:
        layout.receivers = robot.ball_sensor.count
        names.append("active_receivers")
    if robot.encoders:
        turns = 2 * robot.motor.no_load_speed * step / math.tau
        layout.encoders = robot.wheel_count
        layout.counts_per_step = max(1.0, turns * robot.encoders.counts_per_turn)
        names += _numbered("encoder", layout.encoders)
    if robot.rangers:
        layout.rangers, layout.full_range = len(robot.rangers.angles), robot.rangers.range
        names += _numbered("range", layout.rangers)
    if robot.floor_sensors:
        layout.floor_sensors = len(robot.floor_sensors.angles)
        names += _numbered("floor", layout.floor_sensors)
    if robot.camera:
        layout.has_camera = True
        names += [x for y in ("ball", "goal", "own_goal") for x in _bearing_names(f"camera_{y}")]
    layout.size = len(names)
    return names


def _bearing_names(thing: str) -> list[str]:
    return [f"{thing}_seen", f"{thing}_cos", f"{thing}_sin"]


def _numbered(name: str, count: int) -> list[str]:
    return [f"{name}{number}" for number in range(1, count + 1)]


@kernel
def observe(layout: Layout, now: Readings, before: Previous, out: Array[float], at: int) -> None:
    at = put_bearing(out, at, now.ball_angle if now.active_receivers else math.nan)
    at = put_direction(out, at, now.yaw)
    turn = now.yaw - before.yaw
    at = put(out, at, (turn - 360.0 * math.floor(turn / 360.0 + 0.5)) / layout.turn_per_step)
    if layout.has_rates:
        at = put(out, at, now.turn_rate / FULL_TURN_RATE)
    if layout.has_notch:
        at = put(out, at, 1.0 if now.ball_in_notch else 0.0)
    if layout.receivers:
        at = put(out, at, now.active_receivers / layout.receivers)
    for i in range(layout.encoders):
        at = put(out, at, (now.encoders[i] - before.encoders[i]) / layout.counts_per_step)
    for i in range(layout.rangers):
        at = put(out, at, 1.0 if math.isnan(now.ranges[i]) else now.ranges[i] / layout.full_range)
    for i in range(layout.floor_sensors):
        at = put(out, at, now.floor[i])
    if layout.has_camera:
        at = put_bearing(out, at, now.camera_ball)
        at = put_bearing(out, at, now.camera_goal)
        put_bearing(out, at, now.camera_own_goal)


@kernel
def remember(layout: Layout, now: Readings, before: Previous) -> None:
    before.yaw = now.yaw
    for i in range(layout.encoders):
        before.encoders[i] = now.encoders[i]


@kernel
def put(out: Array[float], at: int, value: float) -> int:
    out[at] = clamp(value, -1.0, 1.0)
    return at + 1


@kernel
def put_direction(out: Array[float], at: int, degrees: float) -> int:
    """A cosine and a sine have no jump at 180°."""
    angle = math.radians(degrees)
    out[at], out[at + 1] = math.cos(angle), math.sin(angle)
    return at + 2


@kernel
def put_bearing(out: Array[float], at: int, degrees: float) -> int:
    if math.isnan(degrees):
        out[at] = out[at + 1] = out[at + 2] = 0.0
        return at + 3
    return put_direction(out, put(out, at, 1.0), degrees)
