"""A field with its robots, advanced to the next call of a program by a single compiled call."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from numpy.typing import NDArray

from kinebench.core.jit.kernels import compiled, kernel
from kinebench.core.jit.structs import Array, Struct, allocate, record
from kinebench.core.worker.row_buffer import RowBuffer, is_full, put_event
from kinebench.soccer.physics.ball import kick, place_ball
from kinebench.soccer.physics.model import MAX_ROBOTS, Model
from kinebench.soccer.physics.placement import place_robot, remove_robot
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.physics.state import State
from kinebench.soccer.physics.step import step
from kinebench.soccer.pitch.markings import Markings, draw_markings
from kinebench.soccer.sensors.suite import Sensors, read_sensors, sample_sensors
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.build import NEVER, build_model, build_state
from kinebench.soccer.world.linesman import Linesman, raises_flag
from kinebench.soccer.world.rules import KICK, Rules, keep_score, update_tally
from kinebench.soccer.world.sensor_setup import fit_sensors
from kinebench.soccer.world.trace import put, put_ball_and_score, put_equipment, put_motion

RUNNING, DRAIN, OVER, NOT_A_NUMBER, FLAG = range(5)


class WorldData(Struct):
    due: int  # a bit for each robot whose program is to be called now
    steps_per_row: int
    row_step: int  # of the next row
    stop_step: int  # of the next row or call
    last_step: int
    pause_step: int  # from here on, each row asks for the buffer to be drained
    is_recorded: bool
    at_fault: int  # the robot whose command is not a number
    rules: Rules
    markings: Markings
    linesman: Linesman
    model: Model
    state: State
    sensors: Annotated[Array[Sensors], MAX_ROBOTS]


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
        data.pause_step, data.is_recorded = scenario.steps, True
        build_model(data.model, scenario, self.robots, seed)
        build_state(data.state, scenario, self.robots)
        draw_markings(data.markings, scenario.field)
        data.rules.training = scenario.training
        for i, (x, y) in enumerate(scenario.field.neutral_spots()):
            spot = data.rules.spots[i]
            spot.x, spot.y = x, y
        for i, robot in enumerate(self.robots):
            fit_sensors(data.sensors[i], robot, scenario.field, scenario.dt, f"{seed} {i}")
            data.sensors[i].period = periods[i] if periods else scenario.steps_per_control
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
        compiled_remove()(self.memory, robot)
        self.memory["state"]["robots"]["commands"][0, robot] = 0.0

    def put_down(self, robot: int, x: float, y: float, heading: float) -> None:
        compiled_place()(self.memory, robot, x, y, heading)

    def release_ball(self) -> None:
        if self.data.state.ball_held:
            self.data.state.ball_held = False
            self.data.state.clearance = 0.0


def _remove(worlds: Array[WorldData], robot: int) -> None:
    remove_robot(worlds[0].model, worlds[0].state, robot)


def _place(worlds: Array[WorldData], robot: int, x: float, y: float, heading: float) -> None:
    place_robot(worlds[0].model, worlds[0].state, robot, x, y, heading)


def compiled_remove() -> Callable[[NDArray[Any], int], None]:
    return compiled(_remove, WorldData, int)


def compiled_place() -> Callable[[NDArray[Any], int, float, float, float], None]:
    return compiled(_place, WorldData, int, float, float, float)


def compiled_advance() -> Callable[[NDArray[Any], NDArray[Any]], int]:
    """Takes a world's memory and a buffer."""
    return compiled(advance, WorldData, RowBuffer)


def advance(worlds: Array[WorldData], buffers: Array[RowBuffer]) -> int:
    return advance_world(worlds[0], buffers[0])


@kernel
def advance_world(world: WorldData, buffer: RowBuffer) -> int:
    """Step to the next call or row, read the sensors that are due, and record the row.

    The first call does not step, and nor does one after a FLAG: it goes on from the ruling.
    """
    model, state = world.model, world.state
    if not take_commands(world, buffer):
        return NOT_A_NUMBER
    while state.steps < world.stop_step and not world.rules.is_over:
        step(model, state)
        for i in range(model.robot_count):
            update_tally(world.rules.tallies[i], model, state, i, buffer)
        if not world.linesman.is_present:
            keep_score(world.rules, model, state, buffer)
        if state.steps == world.stop_step or world.rules.is_over:
            if world.linesman.is_present and raises_flag(
                world.linesman, world.markings, model, state
            ):
                return FLAG
            break
        sample_all(world)
    sample_all(world)
    world.rules.is_over |= state.steps >= world.last_step
    is_row = state.steps == world.row_step or world.rules.is_over
    if is_row:
        world.row_step += world.steps_per_row
    read_due_sensors(world)
    if not is_row or not world.is_recorded:
        return OVER if world.rules.is_over else RUNNING
    write_row(world, buffer)
    if world.rules.is_over:
        return OVER
    return DRAIN if is_full(buffer) or state.steps >= world.pause_step else RUNNING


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


@kernel
def sample_all(world: WorldData) -> None:
    for i in range(world.model.robot_count):
        sample_sensors(world.sensors[i], world.model, world.state, i)


@kernel
def read_due_sensors(world: WorldData) -> None:
    """Also finds the next stop."""
    world.due, world.stop_step = 0, min(world.row_step, world.last_step)
    for i in range(world.model.robot_count):
        sensors = world.sensors[i]
        if world.state.steps == sensors.due_step or world.rules.is_over:
            read_sensors(sensors, world.markings, world.model, world.state, i)
            sensors.due_step += sensors.period
            world.due |= 1 << i
        world.stop_step = min(world.stop_step, sensors.due_step)


@kernel
def write_row(world: WorldData, buffer: RowBuffer) -> None:
    model, state = world.model, world.state
    column = put(buffer, 0, state.time)
    for i in range(model.robot_count):
        column = put_motion(buffer, column, model, state, i, world.rules.tallies[i])
        column = put_equipment(buffer, column, model, state, i, world.sensors[i])
    put_ball_and_score(buffer, column, state, world.rules)
    buffer.rows += 1
