"""The link between one robot and its program: readings out, commands in."""

import math
import struct
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from kinebench.core.jit.structs import record
from kinebench.core.recording import WARNING, Event
from kinebench.core.worker.row_buffer import Sink
from kinebench.soccer.programs.interface import Api, Senses
from kinebench.soccer.programs.mixer import Mixer, make_mix, make_mixer
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.sensors.suite import Readings
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.world import World

# The first fields of `Readings`. The buffer is read directly, which is many times as fast as NumPy.
_READINGS = struct.Struct("dddq?q?")
_CAMERA, _CAMERA_AT = struct.Struct("ddd"), dict(Readings.dtype.fields or {})["camera_ball"][1]


class RobotIO:
    def __init__(
        self,
        world: World,
        index: int,
        scenario: Scenario,
        sink: Sink,
        plot: Callable[[str, float], None],
        radio: Radio,
        name: str = "",
    ) -> None:
        """`scenario` is the robot's own, and `name` what it goes by in a game."""
        self.scenario, self.name = scenario, name
        self._world, self._sink, self._radio = world, sink, radio
        self._state = world.data.state.robots[index]
        self._sensors = world.memory["sensors"][0, index : index + 1]
        self._warned: set[str] = set()
        period, pitch = world.data.sensors[index].period, world.scenario
        self.step = float(f"{period * pitch.control_step / pitch.steps_per_control:.14g}")
        self.readings: NDArray[Any] = self._sensors["readings"]
        commands = world.memory["state"]["robots"]["commands"]
        self.commands: memoryview[Any] = commands[0, index, : scenario.robot.wheel_count].data
        self.read = self._reader()
        mixer = mixer_for(scenario.robot)
        self.mixer, mix = record(Mixer, mixer), make_mix(mixer)
        self.api = Api(scenario.speed, mix, self._kick, self._dribble, plot, radio.send)

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._sink.add_event(Event(self._world.time, WARNING, self.name, text))

    def _reader(self) -> Callable[[], Senses]:
        robot, memory, dt = self.scenario.robot, self.readings, self.step
        unpack, readings = _READINGS.unpack_from, memory.view("u1").data
        inbox, receive = self._radio.inbox, self._radio.receive
        has_count, has_notch = bool(robot.ball_sensor.active_gaps), bool(robot.notch_sensor)
        has_rates, rates = robot.gyro.raw_rates, self._sensors["gyro"]["rates"][0].data
        extras = _extra_readers(robot, memory)
        is_plain = not (has_count or has_notch or has_rates or extras)

        def read() -> Senses:
            s = Senses()
            s.time, ball_angle, s.yaw, active, in_notch, rate_count, s.kickoff = unpack(readings)
            s.ball_angle = ball_angle if active else None
            s.dt = dt
            s.messages = receive() if inbox else []
            if is_plain:
                return s
            if has_count:
                s.active_receivers = active
            if has_notch:
                s.ball_in_notch = in_notch
            if has_rates:
                s.gyro_rates = rates[:rate_count].tolist()
            for extra in extras:
                extra(s)
            return s

        return read

    def _kick(self, on: object = True) -> None:
        """Set the kicker's signal, which stays until it is set again."""
        if on and not self._state.kick_signal:
            self._state.kick_is_due = True
        self._state.kick_signal = bool(on)
        if on and not self.scenario.robot.kicker:
            self.warn("api.kick does nothing, as this robot has no kicker. Add [robot.kicker].")

    def _dribble(self, power: float) -> None:
        """Set the dribbler's power from 0 to 1, which stays until it is set again."""
        try:
            self._state.dribble = min(power, 1.0) if power > 0 else 0.0
        except TypeError:
            raise TypeError(f"api.dribble takes a number, not {power!r:.60}") from None
        if power and not self.scenario.robot.dribbler:
            self.warn(
                "api.dribble does nothing, as this robot has no dribbler. Add [robot.dribbler]."
            )


def _extra_readers(robot: Robot, memory: NDArray[Any]) -> list[Callable[[Senses], None]]:
    def values(name: str, count: int) -> Callable[[], Any]:
        return memory[name][0, :count].data.tolist

    encoders = values("encoders", robot.wheel_count)
    ranges = values("ranges", len(robot.rangers.angles) if robot.rangers else 0)
    floor = values("floor", len(robot.floor_sensors.angles) if robot.floor_sensors else 0)
    readings, isnan = memory.view("u1").data, math.isnan

    def read_encoders(s: Senses) -> None:
        s.encoders = encoders()

    def read_ranges(s: Senses) -> None:
        s.ranges = [None if isnan(each) else each for each in ranges()]

    def read_floor(s: Senses) -> None:
        s.floor = floor()

    def read_camera(s: Senses) -> None:
        ball, goal, own_goal = _CAMERA.unpack_from(readings, _CAMERA_AT)
        s.camera_ball = None if isnan(ball) else ball
        s.camera_goal = None if isnan(goal) else goal
        s.camera_own_goal = None if isnan(own_goal) else own_goal

    readers = (
        (robot.encoders, read_encoders),
        (robot.rangers, read_ranges),
        (robot.floor_sensors, read_floor),
        (robot.camera, read_camera),
    )
    return [reader for sensor, reader in readers if sensor]


def mixer_for(robot: Robot) -> NDArray[Any]:
    motor = robot.motor
    return make_mixer(
        robot.wheels.angles,
        robot.wheel_distance,
        rim_speed=motor.full_command_speed * robot.wheels.diameter / 2,
        reach=min(1.0, motor.no_load_speed / motor.full_command_speed),
        dead_zone=motor.effective_dead_zone,
    )
