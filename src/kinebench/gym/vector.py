"""Many robots, each with its own field and ball, for Gymnasium."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from kinebench.core.errors import InputError
from kinebench.gym.worlds import RENDER_MODES, Vector, Worlds

Array = NDArray[Any]


class SoccerVectorEnv(VectorEnv[Vector, Vector, Array]):
    """It gives what a `SyncVectorEnv` of single ones would, and takes their keywords."""

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        """`make_vec` leaves `max_episode_steps` to us, as no TimeLimit wraps this form."""
        self._worlds = worlds = Worlds(num_envs, render_mode=render_mode, **keywords)
        if max_episode_steps not in (None, -1):
            worlds.limit_steps(max_episode_steps)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = worlds.observation_space
        self.single_action_space = worlds.action_space
        self.observation_space = batch_space(worlds.observation_space, num_envs)
        self.action_space = batch_space(worlds.action_space, num_envs)
        self.observation_names = worlds.observation_names
        self.metadata = self.metadata | {"render_fps": 1 / worlds.scenario.control_step}
        self._generators: dict[int, np.random.Generator] = {}
        self._has_endings = False
        self._action_shape = (num_envs, *worlds.action_space.shape)
        self._all = np.ones(num_envs, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Vector, dict[str, Any]]:
        """World i gets `seed + i`. `options["reset_mask"]` picks the worlds to reset."""
        count = self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + count)
        seeds = [None] * count if seed is None else seed
        mask = np.asarray((options or {}).get("reset_mask", self._all))
        if len(seeds) != count:
            raise InputError(f"There are {len(seeds)} seeds. Give one, or a list of {count}.")
        if mask.shape != (count,) or mask.dtype != bool:
            raise InputError(f"The reset_mask needs a True or False for each of {count} worlds.")
        for i in np.flatnonzero(mask).tolist():
            if seeds[i] is not None or i not in self._generators:
                self._generators[i], _ = np_random(seeds[i])
            self._worlds.reset(i, seeds[i], self._generators[i])
        goals, own_goals = np.zeros((2, count), int)
        return self._worlds.observations, _info(goals, own_goals, mask)

    def step(self, actions: Vector) -> tuple[Vector, Array, Array, Array, dict[str, Any]]:
        """The step after an episode's end ignores its action, and starts the next episode."""
        worlds, episodes = self._worlds, self._worlds.episodes
        self._require_reset()
        worlds.take_actions(actions, self._action_shape)
        if self._has_endings:
            for i in np.flatnonzero(episodes["terminated"] | episodes["truncated"]).tolist():
                worlds.renew(i, None, self._generators[i])
        self._has_endings = worlds.step() > 0
        return (
            worlds.observations,
            episodes["reward"].copy(),
            episodes["terminated"].copy(),
            episodes["truncated"].copy(),
            _info(episodes["goals"].copy(), episodes["own_goals"].copy(), self._all),
        )

    def render(self) -> Any:
        self._require_reset()
        return tuple(map(self._worlds.picture, range(self.num_envs))) if self.render_mode else None

    def _require_reset(self) -> None:
        if len(self._generators) < self.num_envs:
            raise ResetNeeded("No episode is under way. Call reset first.")


def _info(goals: Array, own_goals: Array, mask: Array) -> dict[str, Any]:
    """Beside each key Gymnasium has a mask of the worlds that gave it."""
    return {
        "goals": goals,
        "_goals": mask.copy(),
        "own_goals": own_goals,
        "_own_goals": mask.copy(),
    }
