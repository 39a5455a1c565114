"""Conditions drawn anew for each trial, and how much a score depends on each."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kinebench.studies.choices import Range
from kinebench.studies.statistics.estimates import Estimate
from kinebench.studies.statistics.intervals import Interval, level_for

if TYPE_CHECKING:
    from kinebench.soccer.spec.scenario import Scenario

_TRIALS_FOR_EACH = 3
# One trial in n, at an end of a range, moves a slope by 6/n of its distance from the line.
_LEVERAGE = 3  # the mean over the range


def usual_ranges(scenario: "Scenario") -> dict[str, Range]:
    """Around the scenario's own values. They are estimates of what differs between venues."""
    carpet, robot = scenario.carpet, scenario.robot
    ring, gyro = robot.ball_sensor, robot.gyro
    ends = {
        "carpet.grip": (0.6 * carpet.grip, min(1.25 * carpet.grip, 100), ""),
        "carpet.rolling_resistance": _halved_to_doubled(carpet.rolling_resistance),
        "carpet.side_resistance": _halved_to_doubled(carpet.side_resistance),
        "robot.motor_mismatch": (0, min(max(2 * robot.motor_mismatch, 0.15), 0.5), ""),
        "robot.battery.charge": (0.2, 1, ""),
        "robot.ball_sensor.noise": (0, min(max(3 * math.degrees(ring.noise), 6), 180), "deg"),
        "robot.ball_sensor.dropout": (0, min(max(2 * ring.dropout, 0.1), 1), ""),
        "robot.gyro.bias": (0, min(max(5 * abs(math.degrees(gyro.bias)), 0.1), 1000), "deg/s"),
    }
    return {
        key: Range(float(f"{low:.4g}"), float(f"{high:.4g}"), unit)
        for key, (low, high, unit) in ends.items()
        if low < high
    }


def usual_battery(scenario: "Scenario") -> dict[str, object]:
    """For a robot that has none: the default battery, scaled to its motors' voltage."""
    from kinebench.soccer.spec.robot import Battery, Motor

    if scenario.robot.battery:
        return {}
    usual, scale = Battery(), scenario.robot.motor.voltage / Motor().voltage
    return {
        "robot.battery.full_voltage": f"{usual.full_voltage * scale:.4g} V",
        "robot.battery.empty_voltage": f"{usual.empty_voltage * scale:.4g} V",
    }


def fewest_trials(conditions: int) -> int:
    return _TRIALS_FOR_EACH * (conditions + 1)


def effects(shares: NDArray[np.float64], estimate: Estimate) -> list[Interval]:
    """For each column of `shares`, how the score changes from one end of its range to the other.

    By least squares. The intervals hold together, and allow for uneven scatter (HC3) and for an
    unseen trial.
    """
    from scipy.special import stdtrit

    count, conditions = shares.shape
    if count < fewest_trials(conditions) or not _is_straight(estimate):
        return [Interval(None, None, None, count)] * conditions
    scores, unseen, tail = estimate.scores, estimate.unseen, (1 - level_for(conditions)) / 2
    design = np.column_stack([np.ones(count), shares])
    solver = np.linalg.pinv(design)
    centred = scores - np.median(scores)  # so that equal scores give exactly no effect
    slopes = solver @ centred
    leverages = np.einsum("ij,ji->i", design, solver)
    errors = np.sqrt(solver**2 @ ((centred - design @ slopes) / (1 - leverages)) ** 2)
    distance = max(unseen.high - scores.mean(), scores.mean() - unseen.low)
    allowance = _LEVERAGE * distance * -math.log(tail) / count
    reaches = np.hypot(errors * stdtrit(count - conditions - 1, 1 - tail), allowance)
    return [
        Interval(slope, slope - reach, slope + reach, count)
        for slope, reach in zip(slopes[1:].tolist(), reaches[1:].tolist(), strict=True)
    ]


def _is_straight(estimate: Estimate) -> bool:
    """A ratio's influences stand for scores only once each divisor is known to a fifth."""
    if not estimate.score.is_ratio:
        return True
    divisors = estimate.score.divisors(estimate.terms)
    errors = divisors.std(axis=0) / math.sqrt(len(divisors))
    return bool(np.isfinite(divisors).all() and (5 * errors < abs(divisors.mean(axis=0))).all())


def _halved_to_doubled(resistance: float) -> tuple[float, float, str]:
    return resistance / 2, min(2 * resistance, 10), ""
