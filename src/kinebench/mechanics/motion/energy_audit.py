"""The energy balance, checked along the solver's steps and not only at the trace's rows."""

import math
from collections.abc import Mapping

import numpy as np

from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.solution import Solution
from kinebench.mechanics.motion.trace import balance_and_scale
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.model import Model

_MIDDLE = np.array([[0.5]])  # at a step's ends, a sign() may have either value
# A step changes the error by about the tolerance, so some may be passed over.
_ENOUGH_STEPS = 500  # of a block
_ENOUGH_ROWS = 50
LONG_RUN_STRIDE = 20


class EnergyAudit:
    def __init__(self, model: Model, parameters: Mapping[str, float], balance: float) -> None:
        self.drift = self._scale = 0.0
        self._model, self._parameters, self._balance = model, parameters, balance

    @property
    def relative_drift(self) -> float:
        """The drift over the largest kinetic energy or work, which no choice of zero changes."""
        return self.drift / self._scale if self._scale else 0.0

    def add_steps(self, steps: Steps) -> None:
        some = steps[:: math.ceil(len(steps) / _ENOUGH_STEPS)]
        self._add_states(*some.rows_at(_MIDDLE))

    def add_long_steps(self, solution: Solution) -> None:
        """The few long steps that hold most of a motion may be among those passed over."""
        if solution.steps > _ENOUGH_STEPS:
            stride = -math.ceil(len(solution.times) / _ENOUGH_ROWS)
            self._add_states(solution.times[::stride], solution.states[::stride])

    def _add_states(self, times: Vector, states: Vector) -> None:
        lines = balance_and_scale(self._model, times, states, self._parameters)
        with np.errstate(invalid="ignore"):
            self.add_errors(lines[0] - self._balance)
        self._scale = _largest(lines[1:], self._scale)

    def add_errors(self, errors: Vector) -> None:
        self.drift = _largest(errors, self.drift)


def _largest(values: Vector, so_far: float) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=so_far))
