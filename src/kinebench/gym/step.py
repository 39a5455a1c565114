"""One control step of many worlds, in one compiled call."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.jit.kernels import compiled, kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.worker.row_buffer import RowBuffer
from kinebench.gym.observation import ObservationLayout, observe, remember
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT
from kinebench.soccer.physics.scalars import clamp, length
from kinebench.soccer.physics.state import State
from kinebench.soccer.world.world import OVER, WorldData, advance_world

_WORLD_CELLS = WorldData.dtype.itemsize // 8


class Task(Struct):
    layout: ObservationLayout
    action_size: int
    has_kicker: bool
    has_dribbler: bool
    field_length: float
    shaping: float


class Episode(Struct):
    """Its first five fields are in the order of what `SoccerEnv.step` returns."""

    reward: float
    terminated: bool
    truncated: bool
    goals: int
    own_goals: int
    remaining: float


@cache
def compiled_step() -> Callable[..., int]:
    """Takes a task, a buffer, and equal slices of worlds, episodes, actions and observations."""
    kinds = Task, RowBuffer, WorldData, Episode, np.ndarray, np.ndarray
    return compiled(step_worlds, *kinds, nogil=True)


def step_worlds(
    tasks: Array[Task],
    buffers: Array[RowBuffer],
    worlds: NDArray[Any],
    episodes: Array[Episode],
    actions: Array[float],
    observations: Array[float],
) -> int:
    """A new world only reads its senses. Gives the number of episodes that have ended."""
    task, buffer, cells, ended = tasks[0], buffers[0], worlds.view(np.float64), 0
    for i, world in enumerate(worlds):
        is_new, first, row = world.stop_step == 0, i * _WORLD_CELLS, i * task.layout.size
        if not is_new:
            take_action(task, world, actions, i * task.action_size)
            remember(task.layout, cells, first, observations, row)
        buffer.event_count = 0
        is_over = advance_world(world, buffer) == OVER
        give_reward(task, world, episodes[i], is_new, is_over)
        if is_new:
            remember(task.layout, cells, first, observations, row)
        observe(task.layout, cells, first, observations, row)
        ended += is_over
    return ended


@kernel
def take_action(task: Task, world: WorldData, actions: Array[float], at: int) -> None:
    robot, count = world.state.robots[0], world.model.robots[0].wheel_count
    for n in range(count):
        robot.commands[n] = actions[at + n]
    if task.has_kicker:
        is_on = actions[at + count] > 0.0
        robot.kick_is_due |= is_on and not robot.kick_signal
        robot.kick_signal = is_on
    if task.has_dribbler:
        robot.dribble = clamp(actions[at + task.action_size - 1], 0.0, 1.0)


@kernel
def give_reward(
    task: Task, world: WorldData, episode: Episode, is_new: bool, is_over: bool
) -> None:
    """r = goals − own goals + shaping · (the way that remained − the way that remains)."""
    rules, remaining = world.rules, remaining_way(task, world.state)
    scored, conceded = rules.goals - episode.goals, rules.own_goals - episode.own_goals
    if is_new:
        episode.reward = 0.0
    elif scored or conceded:  # the ball may have been put back, which is no one's doing
        episode.reward = scored - conceded
    else:
        episode.reward = task.shaping * (episode.remaining - remaining)
    episode.goals, episode.own_goals, episode.remaining = rules.goals, rules.own_goals, remaining
    episode.terminated = not rules.training and rules.goals + rules.own_goals > 0
    episode.truncated = is_over and not episode.terminated


@kernel
def remaining_way(task: Task, state: State) -> float:
    """From the ball to the goal, and half of that from the robot to the ball, in field lengths."""
    ball, robot = state.bodies[BALL], state.bodies[FIRST_ROBOT]
    to_goal = length(task.field_length / 2 - ball.x, ball.y)
    return (to_goal + length(ball.x - robot.x, ball.y - robot.y) / 2) / task.field_length
