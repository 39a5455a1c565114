"""Light sensors that look at the floor, to find the white lines."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config.settings import Section, number, optional_quantity, setting
from kinebench.core.config.values import ListOf, Quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, LENGTH
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.physics.state import Body
from kinebench.soccer.pitch.markings import Markings, depth_in_line
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise

MAX_FLOOR_SENSORS = 32
_SPOT = 0.006  # the width of the patch that one sensor sees


@dataclass(frozen=True, kw_only=True)
class FloorSensors(Section):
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


class FloorRing(Struct):
    count: int
    carpet: float
    line: float
    spread: float
    noise: Noise
    x: Annotated[Array[float], MAX_FLOOR_SENSORS]
    y: Annotated[Array[float], MAX_FLOOR_SENSORS]


def fit_floor_ring(ring: FloorRing, sensors: FloorSensors, radius: float, seed: str) -> None:
    ring.count, ring.spread = len(sensors.angles), sensors.noise
    ring.carpet, ring.line = sensors.carpet, sensors.line
    distance = sensors.reach(radius)
    for i, angle in enumerate(sensors.angles):
        ring.x[i], ring.y[i] = distance * math.cos(angle), distance * math.sin(angle)
    seed_noise(ring.noise, f"{seed} floor")


@kernel
def read_floor(ring: FloorRing, markings: Markings, body: Body, readings: Array[float]) -> None:
    cos, sin = math.cos(body.heading), math.sin(body.heading)
    for i in range(ring.count):
        x = body.x + cos * ring.x[i] - sin * ring.y[i]
        y = body.y + sin * ring.x[i] + cos * ring.y[i]
        white = clamp(0.5 + depth_in_line(markings, x, y) / _SPOT, 0.0, 1.0)
        level = ring.carpet + white * (ring.line - ring.carpet)
        readings[i] = clamp(level + ring.spread * normal(ring.noise), 0.0, 1.0)
