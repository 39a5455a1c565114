"""Encoders count the wheels' turns, so they also count the turns of a wheel that slips."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config.settings import number
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.sensors.sensor import (
    Chassis,
    ReadingKind,
    Sensor,
    SensorRun,
    Surroundings,
    reading,
)


class EncoderUnit(Struct):
    counts_per_turn: float


class EncoderReadings(Struct):
    encoders: Annotated[Array[float], MAX_WHEELS] = reading(
        ReadingKind.TOTAL,
        "Each wheel's count since the start, rising with a positive command.",
        label="encoder",
    )


@dataclass(frozen=True, kw_only=True)
class Encoders(Sensor[EncoderUnit, EncoderReadings]):
    """An encoder on each wheel, which gives s.encoders."""

    counts_per_turn: float = number(480, 1, 1_000_000, "Counts in one turn of the wheel")

    def install(self, unit: EncoderUnit, chassis: Chassis, run: SensorRun) -> None:
        unit.counts_per_turn = self.counts_per_turn

    @staticmethod
    @kernel
    def read(unit: EncoderUnit, readings: EncoderReadings, world: Surroundings, robot: int) -> None:
        for i in range(world.model.robots[robot].wheel_count):
            angle = world.state.robots[robot].wheels[i].angle
            readings.encoders[i] = round(angle * unit.counts_per_turn / math.tau)

    def length(self, chassis: Chassis) -> int:
        return chassis.wheel_count

    def full_scale(self, name: str, chassis: Chassis) -> float:
        return 2 * chassis.no_load_speed / math.tau * self.counts_per_turn
