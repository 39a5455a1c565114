"""A field with its robots, advanced to the next call of a program by a single compiled call."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.jit.kernels import compiled, kernel, linked_kernel
from kinebench.core.jit.structs import Array, Struct, allocate, record
from kinebench.core.worker.row_buffer import RowBuffer, is_full, put_event
from kinebench.soccer.physics.ball import kick, place_ball
from kinebench.soccer.physics.model import FIRST_ROBOT, MAX_ROBOTS, Model
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.physics.state import Body, State
from kinebench.soccer.physics.step import step
from kinebench.soccer.pitch.markings import Markings, draw_markings
from kinebench.soccer.sensors.sensor import SensorRun
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.build import NEVER, build_model, build_state
from kinebench.soccer.world.linesman import Linesman, raises_flag
from kinebench.soccer.world.readings import sensors_of
from kinebench.soccer.world.rules import KICK, Rules, keep_score, update_tallies
from kinebench.soccer.world.sensor_suite import (
    Sensors,
    install_sensors,
    read_sensors,
    sample_sensors,
)
from kinebench.soccer.world.trace import (
    Columns,
    Held,
    Signals,
    choose_columns,
    measure_signals,
    write_held,
    write_row,
)

RUNNING, DRAIN, OVER, NOT_A_NUMBER, FLAG, ROW_IS_DUE = range(6)


class WorldData(Struct):
    signals: Signals  # comes first, so that its cells are those of the world seen as floats
    columns: Columns
    due: int  # a bit for each robot whose program is to be called now
    steps_per_row: int
    row_step: int  # of the next row
    stop_step: int  # of the next row or call
    last_step: int
    pause_step: int  # from here on, each row asks for the buffer to be drained
    at_fault: int  # the robot whose command is not a number
    rules: Rules
    markings: Markings
    linesman: Linesman
    model: Model
    state: State
    sensors: Annotated[Array[Sensors], MAX_ROBOTS]
    watched: Held
    printed: Held  # the numbers that a sketch prints


class World:
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        robots: Sequence[Robot] = (),
        periods: Sequence[int] = (),
    ) -> None:
        """`robots` stand in for the scenario's own, each called every so many physics steps."""
        self.scenario = scenario
        self.robots = robots or [scenario.robot]
        self.memory = allocate(WorldData)
        self.data = data = record(WorldData, self.memory)
        data.steps_per_row, data.last_step = scenario.steps_per_control, scenario.steps
        data.pause_step = scenario.steps
        choose_columns(data.columns, self.robots)
        build_model(data.model, scenario, self.robots, seed)
        build_state(data.state, scenario, self.robots)
        draw_markings(data.markings, scenario.field)
        data.rules.training = scenario.training
        for i, (x, y) in enumerate(scenario.field.neutral_spots()):
            spot = data.rules.spots[i]
            spot.x, spot.y = x, y
        for i, robot in enumerate(self.robots):
            period = periods[i] if periods else scenario.steps_per_control
            run = SensorRun(f"{seed} {i}", scenario.dt, period, scenario.ball.waveform)
            install_sensors(data.sensors[i], robot, run)
            tally = data.rules.tallies[i]
            tally.touched_ball_at = tally.touched_wall_at = NEVER

    @property
    def time(self) -> float:
        return float(self.data.state.time)

    def pause_at(self, time: float) -> None:
        self.data.pause_step = math.ceil(
            min(time, self.scenario.duration) / self.scenario.dt - 1e-6
        )

    def hold_ball(self, x: float, y: float) -> None:
        """Lift the ball to a place. It is seen there, but touches nothing until it is released."""
        x, y = self.scenario.field.pulled_inside(x, y, self.scenario.ball.diameter / 2)
        self.data.state.ball_held = True
        place_ball(self.data.state, x, y)

    def take_off(self, robot: int) -> None:
        """The robot stops where it is, and touches nothing until it is put down."""
        self._stop(robot).is_off = True
        self.memory["state"]["robots"]["commands"][0, robot] = 0.0

    def put_down(
        self, robot: int, x: float, y: float, heading: float, is_kickoff: bool = False
    ) -> None:
        sensors, body = self.data.sensors[robot], self._stop(robot)
        body.x, body.y, body.heading = x, y, heading
        body.is_off, sensors.was_placed = False, True
        for name, sensor in sensors_of(self.robots[robot]).items():
            sensor.put_down(getattr(sensors.units, name), body, self.time, is_kickoff)

    def signal(self, robot: int, *, play: bool) -> None:
        """Start or stop a robot: by its communication module, or with none by hand."""
        if self.robots[robot].communication_module:
            self.data.sensors[robot].units.communication_module.plays_from = 0 if play else math.inf
            return
        self.data.state.bodies[FIRST_ROBOT + robot].is_halted = not play
        if not play:
            self.memory["state"]["robots"]["commands"][0, robot] = 0.0

    def release_ball(self) -> None:
        if self.data.state.ball_held:
            self.data.state.ball_held = False
            self.data.state.clearance = 0.0

    def _stop(self, index: int) -> Body:
        """Bring a robot to rest, with no command still on its way to a motor."""
        state = self.data.state
        robot, body = state.robots[index], state.bodies[FIRST_ROBOT + index]
        body.vx = body.vy = body.omega = body.unsettled = robot.current = 0.0
        for wheel in robot.wheels[: self.robots[index].wheel_count]:
            wheel.speed = wheel.slip = wheel.axle_speed = wheel.effort = wheel.duty = 0.0
            wheel.grip = wheel.rolling = wheel.roller = 0.0
        self.memory["state"]["robots"]["past_commands"][0, index] = 0.0
        state.pair_count, state.clearance = 0, 0.0
        return body


def compiled_advance() -> Callable[[Any, Any], int]:
    """Takes a world's memory and a buffer."""
    return compiled(advance, WorldData, RowBuffer)


@kernel
def advance(worlds: NDArray[Any], buffers: Array[RowBuffer]) -> int:
    """Advance the world, and record a row if one is due."""
    world: WorldData = worlds[0]
    status = advance_world(world, buffers[0])
    if status in (ROW_IS_DUE, OVER):
        measure_signals(world.signals, world.model, world.state, world.rules)
        write_held(buffers[0], world.watched)
        write_held(buffers[0], world.printed)
        write_row(buffers[0], world.columns, worlds.view(np.float64))
    if status != ROW_IS_DUE:
        return status
    return DRAIN if is_full(buffers[0]) or world.state.steps >= world.pause_step else RUNNING


@linked_kernel
def advance_world(world: WorldData, buffer: RowBuffer) -> int:
    """Step to the next call or row, and read the sensors that are due.

    The first call does not step, and nor does one after a FLAG: it goes on from the ruling.
    """
    model, state, rules, linesman = world.model, world.state, world.rules, world.linesman
    if not take_commands(world, buffer):
        return NOT_A_NUMBER
    while True:
        for i in range(model.robot_count):
            sample_sensors(world.sensors[i], world.signals.robots[i].readings, world, i)
        if state.steps >= world.stop_step or rules.is_over:
            break
        step(model, state)
        update_tallies(rules, model, state, buffer)
        if not linesman.is_present:
            keep_score(rules, model, state, buffer)
        elif state.steps == world.stop_step and raises_flag(linesman, world.markings, model, state):
            return FLAG
    rules.is_over |= state.steps >= world.last_step
    read_due_sensors(world)
    return plan_next_stop(world)


@kernel
def take_commands(world: WorldData, buffer: RowBuffer) -> bool:
    model, state = world.model, world.state
    for i in range(model.robot_count):
        design, robot = model.robots[i], state.robots[i]
        for n in range(design.wheel_count):
            if math.isnan(robot.commands[n]):
                world.at_fault = i
                return False
            robot.commands[n] = clamp(robot.commands[n], -1.0, 1.0)
        if kick(model, state, design, robot):
            put_event(buffer, state.time, KICK)
    return True


@linked_kernel
def read_due_sensors(world: WorldData) -> None:
    world.due = 0
    for i in range(world.model.robot_count):
        sensors, readings = world.sensors[i], world.signals.robots[i].readings
        if world.state.steps == sensors.due_step or world.rules.is_over:
            readings.time = world.state.time
            readings.kickoff = sensors.was_placed
            sensors.was_placed &= world.state.bodies[FIRST_ROBOT + i].is_halted
            readings.battery_voltage = world.state.robots[i].supply_voltage
            read_sensors(sensors, readings, world, i)
            sensors.due_step += sensors.period
            world.due |= 1 << i


@kernel
def plan_next_stop(world: WorldData) -> int:
    """Gives the status of the stop that has been reached."""
    is_row = world.state.steps == world.row_step
    world.row_step += world.steps_per_row * is_row
    world.stop_step = min(world.row_step, world.last_step)
    for i in range(world.model.robot_count):
        world.stop_step = min(world.stop_step, world.sensors[i].due_step)
    return OVER if world.rules.is_over else ROW_IS_DUE if is_row else RUNNING
