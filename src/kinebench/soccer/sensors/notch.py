"""A light barrier or photoresistor that tells when the ball is at the notch."""

import math
from dataclasses import dataclass

from kinebench.core.config.settings import Section, quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Struct
from kinebench.core.units import ANGLE, LENGTH
from kinebench.soccer.physics.ball import ball_is_in
from kinebench.soccer.physics.model import FIRST_ROBOT, Zone
from kinebench.soccer.sensors.sensor import (
    Chassis,
    ReadingKind,
    Sensor,
    SensorRun,
    Surroundings,
    reading,
)


@dataclass(frozen=True, kw_only=True)
class FrontZone(Section):
    gap: float = quantity(LENGTH, "35 mm", "0 mm", "1 m", "The largest gap between ball and body")
    half_angle: float = quantity(
        ANGLE, "20 deg", "0 deg", "180 deg", "How far to either side of straight ahead"
    )

    def build(self, zone: Zone) -> None:
        zone.gap, zone.cos_half_angle = self.gap, math.cos(self.half_angle)


class NotchReadings(Struct):
    ball_in_notch: float = reading(ReadingKind.FLAG, "True while the ball is close in front.")


@dataclass(frozen=True, kw_only=True)
class NotchSensor(Sensor[Zone, NotchReadings], FrontZone):
    """A sensor at the notch, which gives s.ball_in_notch."""

    def install(self, unit: Zone, chassis: Chassis, run: SensorRun) -> None:
        self.build(unit)

    @staticmethod
    @kernel
    def read(unit: Zone, readings: NotchReadings, world: Surroundings, robot: int) -> None:
        readings.ball_in_notch = ball_is_in(unit, world.model, world.state, FIRST_ROBOT + robot)
