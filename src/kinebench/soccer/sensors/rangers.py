"""Ultrasonic rangers at the body's rim. Each hears the nearest wall or robot within its beam."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config.settings import quantity, setting
from kinebench.core.config.values import ListOf, Quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, LENGTH, TIME
from kinebench.soccer.physics.model import FIRST_ROBOT, Wall
from kinebench.soccer.physics.pairs import offset_from_wall
from kinebench.soccer.physics.scalars import length, next_tick
from kinebench.soccer.physics.state import Body
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise
from kinebench.soccer.sensors.sensor import (
    Chassis,
    ReadingKind,
    Sensor,
    SensorRun,
    Surroundings,
    reading,
)

MAX_RANGERS = 8


class Beam(Struct):
    """In field axes: where it starts and the way it points."""

    x: float
    y: float
    along_x: float
    along_y: float


class RangerUnit(Struct):
    count: int
    range: float
    cos_half_beam: float
    sin_half_beam: float
    spread: float
    interval: float
    due_at: float
    noise: Noise
    beam: Beam
    angles: Annotated[Array[float], MAX_RANGERS]


class RangerReadings(Struct):
    ranges: Annotated[Array[float], MAX_RANGERS] = reading(
        ReadingKind.DISTANCE,
        "Metres from the rim to the nearest wall or robot in each beam, or None with no echo.",
        "m",
        label="range",
        chart="Rangers",
    )


@dataclass(frozen=True, kw_only=True)
class Rangers(Sensor[RangerUnit, RangerReadings]):
    """Ultrasonic rangers, which give s.ranges."""

    angles: tuple[float, ...] = setting(
        ListOf(Quantity(ANGLE, "90 deg", "-360 deg", "360 deg"), 1, MAX_RANGERS),
        ["0 deg", "90 deg", "180 deg", "-90 deg"],
        "Where each looks, counter-clockwise from the front",
    )
    range: float = quantity(LENGTH, "4 m", "1 cm", "200 m", "No echo comes from further away")
    beam: float = quantity(ANGLE, "15 deg", "0 deg", "120 deg", "The whole width of the beam")
    noise: float = quantity(LENGTH, "3 mm", "0 mm", "1 m", "Standard deviation of a reading")
    interval: float = quantity(TIME, "40 ms", "0 ms", "2 s", "Between two measurements")

    def install(self, unit: RangerUnit, chassis: Chassis, run: SensorRun) -> None:
        unit.count, unit.range = len(self.angles), self.range
        unit.cos_half_beam, unit.sin_half_beam = math.cos(self.beam / 2), math.sin(self.beam / 2)
        unit.spread, unit.interval = self.noise, self.interval
        for i, angle in enumerate(self.angles):
            unit.angles[i] = angle
        seed_noise(unit.noise, f"{run.seed} rangers")

    @staticmethod
    @kernel
    def read(unit: RangerUnit, readings: RangerReadings, world: Surroundings, robot: int) -> None:
        model, state, index = world.model, world.state, FIRST_ROBOT + robot
        if state.time < unit.due_at - 1e-9:
            return
        unit.due_at = next_tick(state.time, unit.interval)
        body, radius, beam = state.bodies[index], model.bodies[index].radius, unit.beam
        for i in range(unit.count):
            angle = body.heading + unit.angles[i]
            beam.along_x, beam.along_y = math.cos(angle), math.sin(angle)
            beam.x, beam.y = body.x + radius * beam.along_x, body.y + radius * beam.along_y
            nearest = math.inf
            for wall in range(model.wall_count):
                nearest = echo_of_wall(unit, model.walls[wall], nearest)
            for slot in range(FIRST_ROBOT, FIRST_ROBOT + model.robot_count):
                other = state.bodies[slot]
                if slot != index and not other.is_off:
                    echo = echo_of_disc(unit, other.x, other.y, model.bodies[slot].radius)
                    nearest = min(nearest, echo)
            heard = max(nearest + unit.spread * normal(unit.noise), 0.0)
            readings.ranges[i] = heard if nearest <= unit.range else math.nan

    def put_down(self, unit: RangerUnit, body: Body, time: float, is_kickoff: bool) -> None:
        unit.due_at = 0.0

    def length(self, chassis: Chassis) -> int:
        return len(self.angles)

    def full_scale(self, name: str, chassis: Chassis) -> float:
        return self.range


@kernel
def echo_of_wall(unit: RangerUnit, wall: Wall, nearest: float) -> float:
    """The echo comes from the wall's nearest point, or else from where the beam's edge meets it."""
    beam = unit.beam
    dx, dy = offset_from_wall(wall, beam.x, beam.y)
    if dx * dx + dy * dy >= nearest * nearest:
        return nearest
    distance = length(dx, dy)
    if -(dx * beam.along_x + dy * beam.along_y) >= unit.cos_half_beam * distance:
        return distance
    to_x, to_y = wall.x - beam.x, wall.y - beam.y
    for sin in (-unit.sin_half_beam, unit.sin_half_beam):
        edge_x = unit.cos_half_beam * beam.along_x - sin * beam.along_y
        edge_y = unit.cos_half_beam * beam.along_y + sin * beam.along_x
        crossing = edge_x * wall.along_y - edge_y * wall.along_x
        reach = (to_x * wall.along_y - to_y * wall.along_x) / crossing
        if (
            0.0 <= reach < nearest
            and 0.0 <= (to_x * edge_y - to_y * edge_x) / crossing <= wall.length
        ):
            nearest = reach
    return nearest


@kernel
def echo_of_disc(unit: RangerUnit, x: float, y: float, radius: float) -> float:
    """The echo comes from the disc's nearest point, or else from where the beam's edge meets it."""
    beam = unit.beam
    dx, dy = x - beam.x, y - beam.y
    ahead, aside = dx * beam.along_x + dy * beam.along_y, abs(dy * beam.along_x - dx * beam.along_y)
    distance = length(dx, dy)
    if ahead >= unit.cos_half_beam * distance:
        return max(distance - radius, 0.0)
    along = ahead * unit.cos_half_beam + aside * unit.sin_half_beam
    off = aside * unit.cos_half_beam - ahead * unit.sin_half_beam
    if along <= 0.0 or off > radius:
        return math.inf
    return max(along - math.sqrt(radius * radius - off * off), 0.0)
