"""What a stopwatch and a tape can measure, and what a scenario predicts of each."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kinebench.calibration.experiment import Floats, SignalGroup
from kinebench.calibration.soccer.floor import OpenFloor, with_no_heading
from kinebench.calibration.soccer.replay import HEADING, WHEELS, X, Y
from kinebench.core.config.document import Document
from kinebench.core.config.settings import Section, number, optional_quantity, quantity, setting
from kinebench.core.config.values import Number, shown
from kinebench.core.errors import BadValueError
from kinebench.core.units import ANGLE, LENGTH, TIME
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.build import GRAVITY

_STOPPING_S = 8.0
_TURNS_ERROR = 0.02

DISTANCES, TURNS = (
    SignalGroup(8, "distances", "m"),
    SignalGroup(9, "turns", "rad", is_in_turns=True),
)
TIMES = SignalGroup(10, "times", "s")


class CommandList:
    def read(self, raw: object, document: Document) -> tuple[float, ...]:
        if not isinstance(raw, list):
            raise BadValueError(f"is {shown(raw)}. Write {self.allowed()}.")
        return tuple(Number(-1, 1).read(each, document) for each in raw)

    def write(self, value: tuple[float, ...]) -> list[float]:
        return list(value)

    def allowed(self) -> str:
        return "one command for each motor, such as [-0.6, 0, 0.6]"


def _time() -> float:
    return optional_quantity(TIME, "2 s", "0.05 s", "120 s", "")  # type: ignore[no-any-return]


def _length() -> float:
    return optional_quantity(LENGTH, "1.5 m", "1 mm", "100 m", "")  # type: ignore[no-any-return]


@dataclass(frozen=True, kw_only=True)
class Tools(Section):
    """The standard error of one reading."""

    stopwatch: float = quantity(TIME, "0.1 s", "1 ms", "2 s", "")
    tape: float = quantity(LENGTH, "1 cm", "0.1 mm", "50 cm", "")


@dataclass(frozen=True, kw_only=True)
class FormEntry(Section):
    measure: ClassVar[SignalGroup]
    one_of: ClassVar[tuple[tuple[str, ...], ...]] = ()  # of each group, one key is needed

    @abstractmethod
    def reading(self, tools: Tools) -> tuple[float, float]:
        """What was measured, and its standard error."""

    @abstractmethod
    def predicted(self, scenario: Scenario) -> float: ...


def _driven(
    scenario: Scenario,
    commands: tuple[float, ...],
    time: float,
    *,
    heading: float = 0.0,
    then_rest: bool = False,
    is_lifted: bool = False,
) -> Floats:
    """The row of motion after `time` from rest, or once it is at rest again."""
    orders = np.array([[0.0, *commands], [time, *np.zeros(len(commands))]])
    rows = with_no_heading(np.array([0.0, time + (_STOPPING_S if then_rest else 0.0)]))
    floor = OpenFloor(scenario, is_lifted=is_lifted, heading=heading)
    return np.asarray(floor.drive(rows, orders, np.zeros(len(commands) if is_lifted else 3))[-1])


@dataclass(frozen=True, kw_only=True)
class Counted(FormEntry):
    measure = TURNS
    turns: float = setting(Number(0.1, 10_000), None, "")
    time: float = _time()

    def reading(self, tools: Tools) -> tuple[float, float]:
        error = math.hypot(self.turns * tools.stopwatch / self.time, _TURNS_ERROR)
        return math.tau * self.turns, math.tau * error


@dataclass(frozen=True, kw_only=True)
class Spin(Counted):
    """The turns of a lifted wheel, from rest."""

    command: float = number(1, -1, 1, "")

    def predicted(self, scenario: Scenario) -> float:
        commands = (self.command,) * scenario.robot.wheel_count
        return abs(float(_driven(scenario, commands, self.time, is_lifted=True)[WHEELS]))


@dataclass(frozen=True, kw_only=True)
class Turn(Counted):
    """The turns of the robot, from rest."""

    one_of = (("command", "commands"),)
    command: float = setting(Number(-1, 1), None, "")
    commands: tuple[float, ...] = setting(CommandList(), None, "")

    def predicted(self, scenario: Scenario) -> float:
        commands = self.commands or (self.command,) * scenario.robot.wheel_count
        return abs(float(_driven(scenario, commands, self.time)[HEADING]))


@dataclass(frozen=True, kw_only=True)
class Drive(FormEntry):
    """A drive from rest: timed to a mark, or for a set time and then to a stop."""

    measure = DISTANCES
    one_of = (("forward", "left", "commands"), ("distance", "stopped_at"))
    forward: float = setting(Number(-1, 1), None, "")
    left: float = setting(Number(-1, 1), None, "")
    commands: tuple[float, ...] = setting(CommandList(), None, "")
    time: float = _time()
    distance: float = _length()
    stopped_at: float = _length()
    heading: float = quantity(ANGLE, "0 deg", "-720 deg", "720 deg", "")

    def reading(self, tools: Tools) -> tuple[float, float]:
        if self.stopped_at:
            return self.stopped_at, tools.tape
        return self.distance, math.hypot(self.distance * tools.stopwatch / self.time, tools.tape)

    def predicted(self, scenario: Scenario) -> float:
        commands, rests = self.commands or self._mixed(scenario), bool(self.stopped_at)
        row = _driven(scenario, commands, self.time, heading=self.heading, then_rest=rests)
        return math.hypot(row[X], row[Y])

    def _mixed(self, scenario: Scenario) -> tuple[float, ...]:
        """As the calibration's sketch drives: the wheel that works hardest gets the command."""
        angles = np.array(scenario.robot.wheels.angles)
        shares = -np.sin(angles) if self.forward is not None else np.cos(angles)
        # Rounding gives an idle wheel a true zero, at which its driver may coast.
        shares = np.round(shares / np.abs(shares).max(), 9)
        return tuple((self.forward or self.left or 0.0) * shares)


@dataclass(frozen=True, kw_only=True)
class Roll(FormEntry):
    """The ball, from a mark until it rests: d = ½·c·g·t²."""

    measure = TIMES
    distance: float = _length()
    time: float = _time()

    def reading(self, tools: Tools) -> tuple[float, float]:
        return self.time, math.hypot(tools.stopwatch, self.time * tools.tape / self.distance / 2)

    def predicted(self, scenario: Scenario) -> float:
        return math.sqrt(
            2 * self.distance / (GRAVITY * max(scenario.ball.rolling_resistance, 1e-9))
        )


@dataclass(frozen=True, kw_only=True)
class Bounce(FormEntry):
    """The same release with no wall and with one. A roll's length goes as its speed squared."""

    measure = DISTANCES
    free_roll: float = _length()
    to_wall: float = _length()
    back: float = _length()

    def reading(self, tools: Tools) -> tuple[float, float]:
        kept = self.back / (self.free_roll - self.to_wall)
        return self.back, tools.tape * math.sqrt(1 + 2 * kept**2)

    def predicted(self, scenario: Scenario) -> float:
        return scenario.ball.restitution**2 * (self.free_roll - self.to_wall)
