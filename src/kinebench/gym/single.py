"""One robot and a ball, for Gymnasium."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from kinebench.gym.worlds import RENDER_MODES, Vector, Worlds


class SoccerEnv(gymnasium.Env[Vector, Vector]):
    """Keywords: `target`, `set`, `seconds`, `shaping`, `random_start` and `render_mode`."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **keywords: Any) -> None:
        self._worlds = worlds = Worlds(1, render_mode=render_mode, **keywords)
        self.observation_space, self.action_space = worlds.observation_space, worlds.action_space
        self.observation_names = worlds.observation_names
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": 1 / worlds.scenario.control_step}
        self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self._worlds.reset(0, seed, self.np_random)
        self._is_running = True
        return self._worlds.observations[0], {"goals": 0, "own_goals": 0}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise ResetNeeded("No episode is under way. Call reset first.")
        self._worlds.take_actions(action, self._worlds.action_space.shape)
        self._is_running = not self._worlds.step()
        reward, terminated, truncated, goals, own_goals, *_ = self._worlds.episodes.item()
        info = {"goals": goals, "own_goals": own_goals}
        return self._worlds.observations[0], reward, terminated, truncated, info

    def render(self) -> Any:
        return self._worlds.picture(0) if self.render_mode else None
