"""The `s` and the `api` of a team's own device."""

import math
from collections.abc import Sequence
from typing import Any

from kinebench.core.errors import suggest
from kinebench.soccer.programs.interface import Api, Senses
from kinebench.soccer.programs.python.environment.clock import Clock
from kinebench.soccer.programs.python.program import timed_api
from kinebench.soccer.programs.robot_io import RobotIO


class DeviceSenses:
    """A program's `s`, and what a helper board could measure besides."""

    def __init__(self, robot_io: RobotIO) -> None:
        self._robot_io = robot_io

    def __getattr__(self, name: str) -> Any:
        _require_known("s", name, self, Senses)
        return getattr(self._robot_io.read(), name)

    @property
    def ball_distance(self) -> float | None:
        readings = self._robot_io.readings
        is_seen = readings["active_receivers"][0]
        return float(readings["infrared_distance"][0]) if is_seen else None

    @property
    def ball_strength(self) -> float:
        """1 against the robot, falling with the logarithm of distance to 0 at the ring's range."""
        scenario, distance = self._robot_io.scenario, self.ball_distance
        near, far = scenario.robot.radius, scenario.robot.ball_sensor.range
        if distance is None or distance <= near:
            return float(distance is not None)
        return max(0.0, math.log(far / distance) / math.log(far / near)) if far > near else 0.0

    @property
    def turn_rate(self) -> float:
        return float(self._robot_io.readings["turn_rate"][0])

    @property
    def camera_distances(self) -> list[float | None]:
        distances = self._robot_io.readings["camera_distances"][0].tolist()
        return [None if math.isnan(each) else each for each in distances]

    @property
    def battery_voltage(self) -> float:
        return float(self._robot_io.readings["battery_voltage"][0])


class DeviceApi:
    """A program's `api`, and the motors, which a device commands instead of returning a list."""

    def __init__(self, robot_io: RobotIO, clock: Clock) -> None:
        self._robot_io, self._api = robot_io, timed_api(robot_io.api, clock)
        self._command = clock.timed(robot_io.commands.__setitem__)

    def __getattr__(self, name: str) -> Any:
        _require_known("api", name, self, Api)
        return getattr(self._api, name)

    def motor(self, number: int, command: float) -> None:
        commands = self._robot_io.commands
        if number not in range(1, len(commands) + 1) or math.isnan(command):
            raise ValueError(
                f"api.motor takes a motor from 1 to {len(commands)} and a command from -1 to 1, "
                f"not {number!r} and {command!r}"
            )
        self._command(int(number) - 1, float(command))

    def drive(self, commands: Sequence[float]) -> None:
        for number, command in enumerate(commands, start=1):
            self.motor(number, command)


def _require_known(label: str, name: str, wrapper: object, wrapped: type) -> None:
    if not hasattr(wrapped, name):
        known = [each for each in (*dir(wrapped), *dir(wrapper)) if not each.startswith("_")]
        raise AttributeError(f"there is no {label}.{name}. {suggest(name, known)}")
