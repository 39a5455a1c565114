"""A gyro that samples the turn rate at 1000 Hz and integrates it, errors and all."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config.settings import Section, flag, number, quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, TURN_RATE
from kinebench.soccer.physics.scalars import clamp, wrap_degrees
from kinebench.soccer.physics.state import Body
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise

SAMPLE_S = 0.001
_MAX_SAMPLES = 1024  # more than the longest control step holds
_HAND_TURN_RATE = 200.0  # °/s, within any gyro's range


@dataclass(frozen=True, kw_only=True)
class Gyro(Section):
    """The gyro, which gives s.yaw."""

    noise: float = quantity(
        TURN_RATE, "0.1 deg/s", "0 deg/s", "1000 deg/s", "Standard deviation of a 1000 Hz sample"
    )
    angle_noise: float = quantity(
        ANGLE,
        "0.2 deg",
        "0 deg",
        "180 deg",
        "Standard deviation of the heading; it does not add up",
    )
    bias: float = quantity(
        TURN_RATE, "0.02 deg/s", "-1000 deg/s", "1000 deg/s", "The rate that it reads at rest"
    )
    bias_drift: float = number(
        0.1, 0, 100, "How far the bias wanders in a minute, as a share of it"
    )
    raw_rates: bool = flag(False, "Gives s.gyro_rates: the samples since the last call, in deg/s")


class GyroUnit(Struct):
    """In degrees and seconds."""

    rate_spread: float
    angle_spread: float
    wander: float  # of the bias, per √s
    gives_rates: bool
    noise: Noise
    bias: float
    offset: float  # what it reads, less the true heading
    read_at: float
    sampled_at: float
    sampled_heading: float  # in radians
    last_rate: float
    last_angle: float  # the heading with its drift, at the last reading
    last_vx: float
    last_vy: float
    owed_turn: float  # what a hand has turned it by, and the rates have yet to show
    # Means since the reading before.
    mean_rate: float
    forward_acceleration: float
    left_acceleration: float
    samples_taken: int
    rate_count: int
    rates: Annotated[Array[float], _MAX_SAMPLES]


def fit_gyro(unit: GyroUnit, gyro: Gyro, heading: float, seed: str) -> None:
    unit.rate_spread = math.degrees(gyro.noise)
    unit.angle_spread = math.degrees(gyro.angle_noise)
    unit.bias = math.degrees(gyro.bias)
    unit.wander = math.degrees(gyro.bias) * gyro.bias_drift / math.sqrt(60)
    unit.gives_rates = gyro.raw_rates
    unit.offset = -math.degrees(heading)
    seed_noise(unit.noise, f"{seed} gyro")


def carry_gyro(unit: GyroUnit, body: Body, zero: float | None) -> None:
    """After the robot was put down by hand. `zero` is a heading that is to read as 0 from now on.

    The rates make up for the jump over the next moments, so a program that adds them up keeps
    its heading too.
    """
    if zero is not None:
        unit.offset = -math.degrees(zero)
    angle = math.degrees(body.heading) + unit.offset
    unit.owed_turn = wrap_degrees(unit.owed_turn + angle - unit.last_angle)
    unit.sampled_heading = body.heading
    unit.last_angle, unit.last_rate, unit.last_vx, unit.last_vy = angle, 0.0, 0.0, 0.0


@kernel
def sample_gyro(unit: GyroUnit, body: Body, time: float) -> None:
    if not unit.gives_rates:
        return
    rate, span = math.degrees(body.omega), time - unit.sampled_at
    while (unit.samples_taken + 1) * SAMPLE_S <= time + 1e-9:
        # The rate at the middle of the sample, on a slope whose mean gives the step's whole turn.
        share = max((unit.samples_taken + 0.5) * SAMPLE_S - unit.sampled_at, 0.0) / span
        error = unit.rate_spread * normal(unit.noise)
        mean_rate = math.degrees(body.heading - unit.sampled_heading) / span
        true_rate = mean_rate + (share - 0.5) * (rate - unit.last_rate)
        unit.rates[unit.rate_count] = true_rate + unit.bias + error
        unit.offset += error * SAMPLE_S
        unit.rate_count += 1
        unit.samples_taken += 1
    unit.sampled_at, unit.sampled_heading, unit.last_rate = time, body.heading, rate


@kernel
def read_gyro(unit: GyroUnit, body: Body, time: float) -> float:
    elapsed, unit.read_at = time - unit.read_at, time
    if not unit.gives_rates:
        # Nobody sees the single samples, so their sum is drawn at once.
        unit.offset += unit.rate_spread * math.sqrt(elapsed * SAMPLE_S) * normal(unit.noise)
    unit.offset += unit.bias * elapsed
    unit.bias += unit.wander * math.sqrt(elapsed) * normal(unit.noise)
    error = unit.offset + unit.angle_spread * normal(unit.noise)
    if elapsed > 0.0:
        take_means(unit, body, elapsed)
    return wrap_degrees(math.degrees(body.heading) + error)


@kernel
def take_means(unit: GyroUnit, body: Body, elapsed: float) -> None:
    angle = math.degrees(body.heading) + unit.offset
    by_hand = clamp(unit.owed_turn / elapsed, -_HAND_TURN_RATE, _HAND_TURN_RATE)
    unit.owed_turn -= by_hand * elapsed
    unit.mean_rate = (angle - unit.last_angle) / elapsed + by_hand
    for i in range(unit.rate_count):
        unit.rates[i] += by_hand
    ax, ay = (body.vx - unit.last_vx) / elapsed, (body.vy - unit.last_vy) / elapsed
    cos, sin = math.cos(body.heading), math.sin(body.heading)
    unit.forward_acceleration, unit.left_acceleration = cos * ax + sin * ay, cos * ay - sin * ax
    unit.last_angle, unit.last_vx, unit.last_vy = angle, body.vx, body.vy
