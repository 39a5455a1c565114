"""Light sensors that look at the floor, to find the white lines."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config.settings import number, optional_quantity, setting
from kinebench.core.config.values import ListOf, Quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, LENGTH
from kinebench.soccer.physics.model import FIRST_ROBOT
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.pitch.markings import depth_in_line
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise
from kinebench.soccer.sensors.sensor import (
    Chassis,
    ReadingKind,
    Sensor,
    SensorRun,
    Surroundings,
    Use,
    reading,
)

MAX_FLOOR_SENSORS = 32
_SPOT = 0.006  # the width of the patch that one sensor sees


class FloorUnit(Struct):
    count: int
    carpet: float
    line: float
    spread: float
    noise: Noise
    x: Annotated[Array[float], MAX_FLOOR_SENSORS]
    y: Annotated[Array[float], MAX_FLOOR_SENSORS]


class FloorReadings(Struct):
    floor: Annotated[Array[float], MAX_FLOOR_SENSORS] = reading(
        ReadingKind.NUMBER,
        "Each floor sensor's brightness: about 0.25 on the carpet and 0.9 on a white line.",
        use=Use.ALL & ~Use.TRACE,
    )
    brightest_floor: float = reading(
        ReadingKind.NUMBER,
        "The highest of the floor sensors' readings.",
        "",
        Use.TRACE,
        label="brightest",
        chart="Floor sensors",
    )


@dataclass(frozen=True, kw_only=True)
class FloorSensors(Sensor[FloorUnit, FloorReadings]):
    """Light sensors under the robot, which give s.floor."""

    angles: tuple[float, ...] = setting(
        ListOf(Quantity(ANGLE, "90 deg", "-360 deg", "360 deg"), 1, MAX_FLOOR_SENSORS),
        ["0 deg", "90 deg", "180 deg", "-90 deg"],
        "Where each stands, counter-clockwise from the front",
    )
    distance: float | None = optional_quantity(
        LENGTH, "80 mm", "0 mm", "1 m", "From the centre; if unset, 0.8 of the body's radius"
    )
    carpet: float = number(0.25, 0, 1, "The reading on the carpet")
    line: float = number(0.9, 0, 1, "The reading on a white line")
    noise: float = number(0.01, 0, 1, "Standard deviation of a reading")

    def reach(self, radius: float) -> float:
        return 0.8 * radius if self.distance is None else self.distance

    def install(self, unit: FloorUnit, chassis: Chassis, run: SensorRun) -> None:
        unit.count, unit.spread = len(self.angles), self.noise
        unit.carpet, unit.line = self.carpet, self.line
        distance = self.reach(chassis.radius)
        for i, angle in enumerate(self.angles):
            unit.x[i], unit.y[i] = distance * math.cos(angle), distance * math.sin(angle)
        seed_noise(unit.noise, f"{run.seed} floor")

    @staticmethod
    @kernel
    def read(unit: FloorUnit, readings: FloorReadings, world: Surroundings, robot: int) -> None:
        body, readings.brightest_floor = world.state.bodies[FIRST_ROBOT + robot], 0.0
        cos, sin = math.cos(body.heading), math.sin(body.heading)
        for i in range(unit.count):
            x = body.x + cos * unit.x[i] - sin * unit.y[i]
            y = body.y + sin * unit.x[i] + cos * unit.y[i]
            white = clamp(0.5 + depth_in_line(world.markings, x, y) / _SPOT, 0.0, 1.0)
            level = unit.carpet + white * (unit.line - unit.carpet)
            readings.floor[i] = clamp(level + unit.spread * normal(unit.noise), 0.0, 1.0)
            readings.brightest_floor = max(readings.brightest_floor, readings.floor[i])

    def length(self, chassis: Chassis) -> int:
        return len(self.angles)
