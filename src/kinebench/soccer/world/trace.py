"""The trace's columns, and the kernel that writes a row of them in the same order."""

import math
from collections.abc import Sequence

from kinebench.core.jit.kernels import kernel
from kinebench.core.worker.row_buffer import RowBuffer
from kinebench.soccer.physics.model import BALL, Model
from kinebench.soccer.physics.scalars import wrap_degrees
from kinebench.soccer.physics.state import State
from kinebench.soccer.sensors.ball_ring import true_bearing
from kinebench.soccer.sensors.suite import Sensors
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.world.rules import Rules, Tally

_RPM = 60 / math.tau


def columns(robots: Sequence[Robot], prefixes: Sequence[str] = ("",)) -> list[str]:
    names = ["time_s"]
    for robot, prefix in zip(robots, prefixes, strict=True):
        names += [prefix + name for name in _motion_columns(robot) + _equipment_columns(robot)]
    return [*names, "ball_x_m", "ball_y_m", "ball_vx_mps", "ball_vy_mps", "goals", "own_goals"]


@kernel
def put(buffer: RowBuffer, column: int, value: float) -> int:
    buffer.values[column, buffer.rows] = value
    return column + 1


@kernel
def put_ball_and_score(buffer: RowBuffer, column: int, state: State, rules: Rules) -> None:
    ball = state.bodies[BALL]
    for value in (ball.x, ball.y, ball.vx, ball.vy, float(rules.goals), float(rules.own_goals)):
        column = put(buffer, column, value)


def _motion_columns(robot: Robot) -> list[str]:
    names = ["x_m", "y_m", "heading_deg", "vx_mps", "vy_mps", "omega_dps"]
    for n in range(1, robot.wheel_count + 1):
        names += [f"m{n}", f"wheel{n}_rpm", f"slip{n}_mps"]
    return [*names, "path_m", "mean_slip_mps"]


@kernel
def put_motion(
    buffer: RowBuffer, column: int, model: Model, state: State, i: int, tally: Tally
) -> int:
    design, robot = model.robots[i], state.robots[i]
    body = state.bodies[design.body]
    column = put(buffer, column, math.nan if body.is_off else body.x)
    column = put(buffer, column, math.nan if body.is_off else body.y)
    column = put(buffer, column, wrap_degrees(math.degrees(body.heading)))
    column = put(buffer, column, body.vx)
    column = put(buffer, column, body.vy)
    column = put(buffer, column, math.degrees(body.omega))
    for n in range(design.wheel_count):
        column = put(buffer, column, robot.commands[n])
        column = put(buffer, column, robot.wheels[n].speed * _RPM)
        column = put(buffer, column, robot.wheels[n].slip)
    column = put(buffer, column, tally.path)
    return put(buffer, column, tally.slip / state.time if state.steps > 0 else 0.0)


def _equipment_columns(robot: Robot) -> list[str]:
    names = ["ball_angle_deg", "true_ball_angle_deg", "yaw_deg"]
    names += ["active_receivers"] if robot.ball_sensor.active_gaps else []
    names += ["ball_in_notch"] if robot.notch_sensor else []
    names += [f"encoder{n + 1}" for n in range(robot.wheel_count)] if robot.encoders else []
    names += [f"range{n + 1}_m" for n in range(len(robot.rangers.angles))] if robot.rangers else []
    names += ["brightest_floor"] if robot.floor_sensors else []
    names += [f"camera_{x}_deg" for x in ("ball", "goal", "own_goal")] if robot.camera else []
    names += ["kick"] if robot.kicker else []
    return names + (["battery_v", "battery_a"] if robot.battery else [])


@kernel
def put_equipment(
    buffer: RowBuffer, column: int, model: Model, state: State, i: int, sensors: Sensors
) -> int:
    design, robot, readings = model.robots[i], state.robots[i], sensors.readings
    column = put(buffer, column, readings.ball_angle)
    column = put(buffer, column, true_bearing(state, design.body))
    column = put(buffer, column, readings.yaw)
    if sensors.ring.gap_count > 0:
        column = put(buffer, column, float(readings.active_receivers))
    if sensors.has_notch:
        column = put(buffer, column, 1.0 if readings.ball_in_notch else 0.0)
    if sensors.counts_per_turn > 0.0:
        for n in range(design.wheel_count):
            column = put(buffer, column, float(readings.encoders[n]))
    for n in range(sensors.rangers.count):
        column = put(buffer, column, readings.ranges[n])
    if sensors.floor.count > 0:
        brightest = 0.0
        for n in range(sensors.floor.count):
            brightest = max(brightest, readings.floor[n])
        column = put(buffer, column, brightest)
    if sensors.camera.fitted:
        for bearing in (readings.camera_ball, readings.camera_goal, readings.camera_own_goal):
            column = put(buffer, column, bearing)
    if design.kicker.fitted:
        column = put(buffer, column, 1.0 if robot.kick_signal else 0.0)
    if design.battery.fitted:
        column = put(buffer, column, robot.supply_voltage)
        column = put(buffer, column, robot.current)
    return column
