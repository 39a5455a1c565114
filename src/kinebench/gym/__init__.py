"""Importing this registers `Kinebench/Soccer-v0` with Gymnasium."""

from kinebench.core.extras import require

require("gym")

import gymnasium  # noqa: E402

gymnasium.register(
    "Kinebench/Soccer-v0",
    entry_point="kinebench.gym.single:SoccerEnv",
    vector_entry_point="kinebench.gym.vector:SoccerVectorEnv",
)
