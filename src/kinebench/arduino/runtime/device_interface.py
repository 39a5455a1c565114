"""The `s` and the `api` of a team's own device."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from kinebench.core.errors import suggest
from kinebench.soccer.programs.interface import Api, Senses, make_getter
from kinebench.soccer.programs.python.environment.clock import Clock
from kinebench.soccer.programs.python.program import timed_api
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.sensors.sensor import Use
from kinebench.soccer.world.readings import CHANNELS, channels_of


class DeviceSenses:
    """A program's `s`, and what a helper board could measure besides."""

    def __init__(self, robot_io: RobotIO) -> None:
        channels = channels_of(robot_io.scenario.robot, Use.DEVICE)
        self._getters = {each.name: make_getter(each, robot_io.cells) for each in channels}
        self._read = robot_io.read

    def __getattr__(self, name: str) -> Any:
        if getter := self._getters.get(name):
            return getter()
        if (channel := CHANNELS.get(name)) and Use.DEVICE in channel.use:
            mend = f"Add {channel.requirement} to the scenario."
            raise AttributeError(f"this robot has no s.{name}. {mend}")
        _require_known("s", name, Senses, self._getters)
        return getattr(self._read(), name)


class DeviceApi:
    """A program's `api`, and the motors, which a device commands instead of returning a list."""

    def __init__(self, robot_io: RobotIO, clock: Clock) -> None:
        self._robot_io, self._api = robot_io, timed_api(robot_io.api, clock)
        self._command = clock.timed(robot_io.commands.__setitem__)

    def __getattr__(self, name: str) -> Any:
        _require_known("api", name, Api, dir(self))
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


def _require_known(label: str, name: str, wrapped: type, more: Iterable[str]) -> None:
    if not hasattr(wrapped, name):
        known = [each for each in (*dir(wrapped), *more) if not each.startswith("_")]
        raise AttributeError(f"there is no {label}.{name}. {suggest(name, known)}")
