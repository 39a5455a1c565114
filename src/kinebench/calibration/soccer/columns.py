"""The columns that a soccer log may have."""

from dataclasses import dataclass

from kinebench.calibration.experiment import Measure, Signal
from kinebench.calibration.logs import Column
from kinebench.calibration.soccer import replay
from kinebench.core.units import ANGLE, LENGTH, SPEED, TURN_RATE
from kinebench.soccer.parts import Robot

LIFTED = "lifted"

PLACES = Measure(0, "positions", "m", 0.02)
BALL_PLACES = Measure(1, "ball positions", "m")
HEADING = Measure(2, "heading", "rad", 0.15)
YAW = Measure(3, "yaw", "rad", 0.15)
WHEEL_ANGLES = Measure(4, "encoders", "rad")
WHEEL_SPEEDS = Measure(5, "wheel speeds", "rad/s")
SPEEDS = Measure(6, "speeds", "m/s", 0.05)
TURN = Measure(7, "turn rate", "rad/s", 0.7)


@dataclass(frozen=True)
class Channel:
    """A column of a log, the signal that it gives in SI, and its place in a row of motion."""

    header: str
    column: Column
    signal: Signal
    place: int


def _channel(header: str, measure: Measure, place: int, column: Column) -> Channel:
    name = header.rpartition("_")[0] or header
    return Channel(header, column, Signal(name, measure), place)


_METRES, _SPEED = Column(LENGTH, "m", False), Column(SPEED, "m/s", False)
BALL_CHANNELS = [
    _channel("ball_x_m", BALL_PLACES, replay.BALL_X, _METRES),
    _channel("ball_y_m", BALL_PLACES, replay.BALL_Y, _METRES),
]
_BODY_CHANNELS = [
    _channel("x_m", PLACES, replay.X, _METRES),
    _channel("y_m", PLACES, replay.Y, _METRES),
    _channel("heading_deg", HEADING, replay.HEADING, Column(ANGLE, "deg", True)),
    _channel("yaw_deg", YAW, replay.HEADING, Column(ANGLE, "deg", True)),
    _channel("vx_mps", SPEEDS, replay.VX, _SPEED),
    _channel("vy_mps", SPEEDS, replay.VY, _SPEED),
    _channel("omega_dps", TURN, replay.OMEGA, Column(TURN_RATE, "deg/s", False, ("gyro_z",))),
]


def robot_channels(robot: Robot, *, is_lifted: bool = False) -> list[Channel]:
    channels = [] if is_lifted else list(_BODY_CHANNELS)
    for n in range(1, robot.wheel_count + 1):
        place = replay.WHEELS + 2 * (n - 1)
        counts, speed = Column(None, "", False, (f"enc{n}",)), Column(TURN_RATE, "rpm", False)
        channels.append(_channel(f"encoder{n}", WHEEL_ANGLES, place, counts))
        channels.append(_channel(f"wheel{n}_rpm", WHEEL_SPEEDS, place + 1, speed))
    return sorted(channels, key=lambda each: each.signal.measure)


def command_names(robot: Robot) -> list[str]:
    return [f"m{n}" for n in range(1, robot.wheel_count + 1)]


def surplus_command(robot: Robot) -> str:
    """In a log, it shows that the scenario may have too few wheels."""
    return f"m{robot.wheel_count + 1}"


def scenario_columns(robot: Robot) -> dict[str, Column]:
    commands = {
        name: Column(None, "", False, (f"motor{name[1:]}",), limit=1.0)
        for name in command_names(robot)
    }
    measured = {each.header: each.column for each in (*robot_channels(robot), *BALL_CHANNELS)}
    surplus = {surplus_command(robot): Column(None, "", False, (f"motor{robot.wheel_count + 1}",))}
    return commands | measured | {LIFTED: Column(None, "", False, limit=1.0)} | surplus
