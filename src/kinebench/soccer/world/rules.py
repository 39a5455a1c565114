"""Keeping score: goals, where the ball goes after one, and each robot's tally."""

import math
from typing import Annotated

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.worker.row_buffer import RowBuffer, put_event
from kinebench.soccer.physics.ball import place_ball
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, MAX_ROBOTS, Model
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.physics.state import State

EVENT_KINDS = ("goal", "own_goal", "contact", "wall_hit", "kick")
GOAL, OWN_GOAL, CONTACT, WALL_HIT, KICK = range(len(EVENT_KINDS))

SPOTS = 5
# A touch is a new contact or hit after this long apart.
_APART_S = 0.1
_FREE_MARGIN = 0.005


class Spot(Struct):
    x: float
    y: float


class Tally(Struct):
    path: float
    slip: float  # the integral over time of the wheels' mean |slip|
    touched_ball_at: float
    touched_wall_at: float


class Rules(Struct):
    training: bool
    is_over: bool
    goals: int
    own_goals: int
    spots: Annotated[Array[Spot], SPOTS]
    tallies: Annotated[Array[Tally], MAX_ROBOTS]


@kernel
def keep_score(rules: Rules, model: Model, state: State, buffer: RowBuffer) -> None:
    """Count a goal in a trial that has no referee."""
    if state.goal == 0:
        return
    rules.goals += state.goal > 0
    rules.own_goals += state.goal < 0
    put_event(buffer, state.time, GOAL if state.goal > 0 else OWN_GOAL)
    state.goal = 0
    if rules.training:
        spot = restart_spot(rules, model, state)
        place_ball(state, spot.x, spot.y)
    else:
        rules.is_over = True


@kernel
def update_tallies(rules: Rules, model: Model, state: State, buffer: RowBuffer) -> None:
    for robot in range(model.robot_count):
        design, tally = model.robots[robot], rules.tallies[robot]
        body = state.bodies[design.body]
        tally.path += length(body.vx, body.vy) * model.dt
        slip = 0.0
        for i in range(design.wheel_count):
            slip += abs(state.robots[robot].wheels[i].slip)
        tally.slip += slip * model.dt / design.wheel_count
        if body.touched_ball_at - tally.touched_ball_at >= _APART_S:
            put_event(buffer, body.touched_ball_at, CONTACT)
        if body.touched_wall_at - tally.touched_wall_at >= _APART_S:
            put_event(buffer, body.touched_wall_at, WALL_HIT)
        tally.touched_ball_at, tally.touched_wall_at = body.touched_ball_at, body.touched_wall_at


@kernel
def restart_spot(rules: Rules, model: Model, state: State) -> Spot:
    """The centre, or if a robot is there the free spot nearest to the ball."""
    if is_free(rules.spots[0], model, state):
        return rules.spots[0]
    ball = state.bodies[BALL]
    best, least = 0, math.inf
    for i in range(1, SPOTS):
        distance = length(rules.spots[i].x - ball.x, rules.spots[i].y - ball.y)
        if distance < least and is_free(rules.spots[i], model, state):
            best, least = i, distance
    return rules.spots[best]


@kernel
def is_free(spot: Spot, model: Model, state: State) -> bool:
    for i in range(FIRST_ROBOT, FIRST_ROBOT + model.robot_count):
        reach = model.bodies[i].radius + model.bodies[BALL].radius + _FREE_MARGIN
        if length(state.bodies[i].x - spot.x, state.bodies[i].y - spot.y) < reach:
            return False
    return True
