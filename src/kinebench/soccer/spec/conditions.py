"""What `--robust` draws anew for each trial."""

import math

from kinebench.soccer.spec.robot import Battery, Motor
from kinebench.soccer.spec.scenario import Scenario


def usual_ranges(scenario: Scenario) -> dict[str, tuple[float, float, str]]:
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
        key: (float(f"{low:.4g}"), float(f"{high:.4g}"), unit)
        for key, (low, high, unit) in ends.items()
        if low < high
    }


def usual_battery(scenario: Scenario) -> dict[str, object]:
    """For a robot that has none: the default battery, scaled to its motors' voltage."""
    if scenario.robot.battery:
        return {}
    usual, scale = Battery(), scenario.robot.motor.voltage / Motor().voltage
    return {
        "robot.battery.full_voltage": f"{usual.full_voltage * scale:.4g} V",
        "robot.battery.empty_voltage": f"{usual.empty_voltage * scale:.4g} V",
    }


def _halved_to_doubled(resistance: float) -> tuple[float, float, str]:
    return resistance / 2, min(2 * resistance, 10), ""
