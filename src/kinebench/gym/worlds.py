"""The worlds behind both forms of the environment."""

import dataclasses
import math
import mmap
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from kinebench.core.config.values import checked_count, shown
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import allocate, record
from kinebench.core.worker.row_buffer import RowBuffer
from kinebench.gym.observation import lay_out
from kinebench.gym.step import Episode, Task, compiled_step
from kinebench.soccer.loader import load_settings
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.spec.starts import START_KEYS, with_drawn_start
from kinebench.soccer.world.world import World, WorldData
from kinebench.targets import MAX_SEED, FileName, option_documents, source_on

MAX_WORLDS = 4096
RENDER_MODES = ["rgb_array"]

Vector = NDArray[np.float32]
Rows = NDArray[Any]


class Worlds:
    def __init__(
        self,
        count: int,
        target: FileName | Scenario = "entry",
        *,
        set: Mapping[str, object] | None = None,
        seconds: float | None = None,
        shaping: float = 1.0,
        random_start: bool = True,
        render_mode: str | None = None,
    ) -> None:
        checked_count("num_envs", count, 1, MAX_WORLDS)
        if not isinstance(shaping, int | float | np.number) or not math.isfinite(shaping):
            raise InputError(f"shaping is {shown(shaping)}. Give a number, such as 1 or 0.")
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f'render_mode is {shown(render_mode)}. Give "rgb_array", or None.')
        self.scenario, held = _load(target, set, seconds)
        self._held = held if random_start else START_KEYS

        robot = self.scenario.robot
        self._task, self._buffer = allocate(Task), allocate(RowBuffer)
        task = record(Task, self._task)
        task.has_kicker, task.has_dribbler = bool(robot.kicker), bool(robot.dribbler)
        task.action_size = robot.wheel_count + task.has_kicker + task.has_dribbler
        task.field_length, task.shaping = self.scenario.field.length, float(shaping)
        self.observation_names = lay_out(task.layout, self.scenario)
        self.observation_space = Box(-1, 1, (task.layout.size,), np.float32)
        self.action_space = Box(-1, 1, (task.action_size,), np.float32)

        self._worlds = _empty_worlds(count)
        self.episodes: Rows = np.zeros(count, Episode.dtype)
        self._actions = np.zeros((count, task.action_size))
        self._observations = np.zeros((count, task.layout.size))

    @property
    def observations(self) -> Vector:
        return self._observations.astype(np.float32)

    def limit_steps(self, count: object) -> None:
        steps = checked_count("max_episode_steps", count, 1, sys.maxsize)
        seconds = min(self.scenario.duration, steps * self.scenario.control_step)
        self.scenario = dataclasses.replace(self.scenario, duration=seconds)

    def renew(self, index: int, seed: int | None, generator: np.random.Generator) -> None:
        """Put a new world in this place. Its next step takes no time, and reads its senses."""
        seed = int(generator.integers(MAX_SEED)) if seed is None else seed
        world = World(with_drawn_start(self.scenario, seed, self._held), seed)
        old, new = self._worlds[index : index + 1].view(np.uint8), world.memory.view(np.uint8)
        for span in _spans_in_use():
            old[span] = new[span]

    def reset(self, index: int, seed: int | None, generator: np.random.Generator) -> None:
        self.renew(index, seed, generator)
        rows = self._worlds, self.episodes, self._actions, self._observations
        self._step(*(each[index : index + 1] for each in rows))

    def take_actions(self, actions: ArrayLike, shape: tuple[int, ...]) -> None:
        try:
            given = np.asarray(actions, float)
        except (TypeError, ValueError):
            raise InputError(f"The action is no array of numbers. Give {shape} of them.") from None
        if given.shape != shape:
            raise InputError(f"The action has the shape {given.shape}. Give {shape}.")
        if math.isnan(np.vdot(given, given)):  # a third of the time of `isnan` and `any`
            raise InputError("The action has NaN in it. Give numbers from -1 to 1.")
        self._actions[:] = given

    def step(self) -> int:
        """Gives the number of episodes that have ended."""
        return self._step(self._worlds, self.episodes, self._actions, self._observations)

    def picture(self, index: int) -> NDArray[np.uint8]:
        from kinebench.gym.picture import draw

        return draw(self.scenario, record(WorldData, self._worlds[index : index + 1]).state)

    def _step(self, worlds: Rows, episodes: Rows, actions: Rows, observations: Rows) -> int:
        step, task, buffer = compiled_step(), self._task, self._buffer
        return step(task, buffer, worlds, episodes, actions.ravel(), observations.ravel())


def _empty_worlds(count: int) -> Rows:
    """A world has room for a whole match. Mapped memory costs nothing until it is touched."""
    try:
        memory = mmap.mmap(-1, count * WorldData.dtype.itemsize, access=mmap.ACCESS_COPY)
    except OSError:
        raise InputError(f"There is no memory for {count} worlds. Ask for fewer.") from None
    return np.frombuffer(memory, WorldData.dtype)


@cache
def _spans_in_use() -> list[slice]:
    """A world's bytes, without those of robots other than the first."""
    world = allocate(WorldData)
    edges = [0, world.nbytes]
    for robots in (world["signals"]["robots"], world["state"]["robots"], world["sensors"]):
        unused = robots[0, 1:]
        start = unused.ctypes.data - world.ctypes.data
        edges += [start, start + unused.nbytes]
    edges.sort()
    return list(map(slice, edges[::2], edges[1::2]))


def _load(
    target: FileName | Scenario, settings: Mapping[str, object] | None, seconds: float | None
) -> tuple[Scenario, tuple[str, ...]]:
    """The scenario, and the keys of its start that the settings hold in place."""
    source = source_on("soccer", target, "Name a soccer scenario, such as entry.", Files())
    options = option_documents(set=settings, seconds=seconds)
    held = [key for key in START_KEYS if any(x.has(tuple(key.split("."))) for x in options)]
    options = [*option_documents(set={"training": False}), *options]
    return load_settings(source, options, Files())[0], tuple(held)
