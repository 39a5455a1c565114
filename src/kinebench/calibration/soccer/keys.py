"""A scenario's settings as unknowns, and the measurement that shows each best."""

import dataclasses
from collections.abc import Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from kinebench.calibration.soccer.floor import UnequalMotors
from kinebench.calibration.unknowns import Unknown
from kinebench.core.config.document import Document, Key
from kinebench.core.config.settings import Setting, walk
from kinebench.core.config.values import Number, Quantity
from kinebench.core.units import ANGLE
from kinebench.soccer.spec.scenario import Scenario

_SPIN_UP = "Log a spin-up with the wheels lifted, and starts from rest on the carpet."
_SIDEWAYS = "Log travel in several directions, with the pile and against it, with the heading."
_GROUND_TRUTH = "Log the wheels together with positions from a video."
_SERVO_STEPS = "Log small and large steps of the command, with the wheels' speeds."
_LOADS = "Log hard starts and steady runs, with the wheels' speeds."
# These are all that the replay of a log depends on.
REMEDIES = {
    "robot.motor.no_load_speed": "Log the wheels lifted, at full command.",
    "robot.motor.stall_torque": _SPIN_UP,
    "robot.motor.rotor_inertia": _SPIN_UP,
    "robot.motor.dead_zone": "Log the wheels lifted, at two or more low commands.",
    "robot.motor.delay": "Log sharp steps of the command, with a row at least every 20 ms.",
    "robot.motor.top_speed": "Log the wheels lifted, at half command.",
    "robot.motor.torque_limit": _SERVO_STEPS,
    "robot.motor.response_time": _SERVO_STEPS,
    "carpet.grip": "Log starts at full power that make the wheels slip, with encoders and a video.",
    "carpet.rolling_resistance": (
        "Log the wheels lifted, and turning on the spot with the gyro or the encoders."
    ),
    "carpet.side_resistance": "Log straight and sideways travel, and turning with the gyro.",
    "carpet.pile_strength": _SIDEWAYS,
    "carpet.pile_direction": _SIDEWAYS,
    "robot.body_mass": "Weigh the robot, and leave its mass out of the fit.",
    "robot.body_inertia": "Log starts and stops of turning on the spot, with the gyro.",
    "robot.wheels.diameter": _GROUND_TRUTH,
    "robot.wheels.mass": "Weigh a wheel, and leave its mass out of the fit.",
    "robot.wheels.distance": "Log turning on the spot, with the encoders and the gyro.",
    "robot.encoders.counts_per_turn": "Turn a wheel ten times by hand, and count.",
    "robot.gyro.bias": "Log the gyro while the robot creeps, with the encoders.",
    "robot.battery.full_voltage": "Measure it with a voltmeter, and leave it out of the fit.",
    "robot.battery.resistance": _LOADS,
    "ball.rolling_resistance": "Film the ball as it rolls freely to a stop.",
    "ball.restitution": "Film the ball as it rolls straight at a wall and back.",
}
# No scale or ruler gives these, and a wrong one bends the others.
_USUAL = (
    *(f"robot.motor.{name}" for name in ("no_load_speed", "stall_torque", "rotor_inertia")),
    *("robot.motor.dead_zone", "robot.motor.delay"),
    *("carpet.rolling_resistance", "carpet.side_resistance"),
)
_STRENGTHS = tuple(f"robot.motor.{x}" for x in ("no_load_speed", "stall_torque", "top_speed"))
_DIFFERENCE = "difference"


def subject_of(key: Key) -> str:
    """The carpet's values are those that the robot's wheels meet."""
    return "ball" if key[0] == "ball" else "robot"


def scenario_unknowns(scenario: Scenario) -> dict[str, Unknown]:
    declared = {".".join(path): each for path, each in walk(Scenario)}
    robot, unknowns = scenario.robot, {}
    if_unset = {
        "body_inertia": robot.body_mass * robot.radius**2 / 2,
        "distance": robot.wheel_distance,
        "top_speed": robot.motor.no_load_speed,
        "torque_limit": robot.motor.stall_torque,
    }
    for key in REMEDIES:
        path, setting = tuple(key.split(".")), declared[key]
        assert isinstance(setting, Setting)
        if section := reduce(getattr, path[:-1], scenario):
            value = getattr(section, path[-1])
            unknowns[key] = _unknown(path, setting, if_unset[path[-1]] if value is None else value)
    return unknowns


def _unknown(path: Key, setting: Setting, guess: float) -> Unknown:
    kind = setting.type
    assert isinstance(kind, Quantity | Number)
    plain = partial(
        Unknown,
        key=".".join(path),
        path=path,
        guess=guess,
        read=lambda text: kind.read(text, Document("", {})),
        help=setting.help,
        is_usual=".".join(path) in _USUAL,
        is_strength=".".join(path) in _STRENGTHS,
    )
    if isinstance(kind, Number):
        return plain(low=kind.low, high=kind.high, size=max(guess / 5, 0.02))
    is_angle = kind.kind is ANGLE
    return plain(
        low=kind.si(kind.low),
        high=kind.si(kind.high),
        size=3.0 if is_angle else (abs(guess) or kind.si(kind.example)) / 5,
        unit=kind.unit,
        unit_size=kind.kind.units[kind.unit],
        is_angle=is_angle,
    )


def motor_differences(scenario: Scenario) -> list[Unknown]:
    return [
        Unknown("the motors' difference", (_DIFFERENCE, str(n)), 0.0, -0.5, 0.5, 0.3, float)
        for n in range(scenario.robot.wheel_count - 1)
    ]


def with_settings(scenario: Scenario, values: Mapping[Key, float]) -> Scenario:
    differences = [value for path, value in values.items() if path[0] == _DIFFERENCE]
    for path, value in values.items():
        scenario = scenario if path[0] == _DIFFERENCE else _replaced(scenario, path, value)
    if not differences:
        return scenario
    from scipy.linalg import helmert

    strengths = 1 + np.array(differences) @ helmert(scenario.robot.wheel_count)
    settings = {each.name: getattr(scenario, each.name) for each in dataclasses.fields(scenario)}
    return UnequalMotors(**settings, strengths=tuple(strengths))


def _replaced(section: Any, path: Key, value: float) -> Any:
    name, *rest = path
    new = _replaced(getattr(section, name), tuple(rest), value) if rest else value
    return dataclasses.replace(section, **{name: new})
