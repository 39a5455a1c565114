"""Noticing an impact, whose impulse the equations leave out."""

from functools import lru_cache

import numpy as np
import sympy as sp

from kinebench.core.recording import Trace
from kinebench.mechanics.model.functions import Sign
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import Mechanism, System
from kinebench.mechanics.motion.solution import TRUSTED_ERROR
from kinebench.mechanics.motion.start import Vector

ENERGY_COLUMNS = ("energy", "kinetic_energy", "energy_error")


class ImpactSearch:
    """The tighter solution misses an impact too, so only a jump in the energy shows it."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.time: float | None = None  # of the last row before the first impact
        self.are_possible = _may_have_impacts(mechanism.system)
        self._share = max(TRUSTED_ERROR, 100 * mechanism.solver.tolerance)
        self._size = self._last_time = self._last_error = 0.0

    def add(self, times: Vector, rows: Trace) -> None:
        """The next rows, with those of ENERGY_COLUMNS that the mechanism has."""
        if not self.are_possible or self.time is not None:
            return
        sizes = (np.abs(rows[x]).max() for x in ("energy", "kinetic_energy") if x in rows)
        self._size = max(self._size, *sizes)
        changes = np.abs(np.diff(rows["energy_error"], prepend=self._last_error))
        if len(jumps := np.flatnonzero(changes > self._size * self._share)):
            self.time = float(np.append(self._last_time, times)[jumps[0]])
        self._last_time, self._last_error = times[-1], rows["energy_error"][-1]


def impact_warning(time: float) -> str:
    return (
        f"the energy jumps after {time:.6g} s, at a step or a corner whose impact is left out. "
        "Round it off, as with tanh(x/0.001) in place of sign(x)."
    )


@lru_cache(maxsize=32)
def _may_have_impacts(system: System) -> bool:
    """Whether there may be a step in the potential or a corner in a path.

    Either gives an impulse, which the equations leave out, as they take sign() to have no slope.
    """
    equations, state = derive(system), (*system.coordinates, *system.rates)
    has_step = any(each.has(*state) for each in equations.lagrangian.atoms(Sign))
    return has_step or bool(sp.Tuple(*equations.momenta, *equations.constraint_rates).has(Sign))
