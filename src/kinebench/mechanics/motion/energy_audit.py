"""The energy balance, checked along the solver's steps and not only at the trace's rows."""

import math
from collections.abc import Sequence

import numpy as np

from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.impacts import ENERGY_COLUMNS, ImpactSearch
from kinebench.mechanics.motion.start import Vector
from kinebench.mechanics.motion.trace import trace_of
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.model import Model

_MIDDLE = np.array([[0.5]])  # at a step's ends, a sign() may have either value
# With no impact, a step changes the error by about the tolerance, so some may be passed over.
_ENOUGH_STEPS = 500  # of a block
_LONG_RUN_STRIDE = 20


class EnergyAudit:
    def __init__(self, mechanism: Mechanism, model: Model, balance: float) -> None:
        self.drift, self.impacts = 0.0, ImpactSearch(mechanism)
        self.stride = 1 if self.impacts.are_possible else _LONG_RUN_STRIDE
        self._model, self._parameters, self._balance = model, mechanism.parameters, balance

    def add_steps(self, steps: Steps) -> None:
        names: Sequence[str] = ENERGY_COLUMNS
        if not self.impacts.are_possible:
            names, steps = ["energy_error"], steps[:: math.ceil(len(steps) / _ENOUGH_STEPS)]
        rows = trace_of(
            self._model, *steps.rows_at(_MIDDLE), self._parameters, self._balance, names
        )
        self.add_errors(rows["energy_error"])
        self.impacts.add(steps.ends, rows)  # an impact is at a kink, where a step ends

    def add_errors(self, errors: Vector) -> None:
        self.drift = float(np.abs(errors[np.isfinite(errors)]).max(initial=self.drift))
