"""Noticing an impact, whose impulse the equations leave out."""

from functools import lru_cache

import numpy as np
import sympy as sp

from kinebench.core.recording import Trace
from kinebench.mechanics.functions import Sign
from kinebench.mechanics.lagrange import derive
from kinebench.mechanics.solution import TRUSTED_ERROR
from kinebench.mechanics.spec import Mechanism, System

IMPACT_COLUMNS = {"time_s", "energy", "kinetic_energy", "energy_error"}  # all that show one


def time_before_impact(mechanism: Mechanism, trace: Trace) -> float | None:
    """The tighter solution misses an impact too, so only the energy shows it."""
    if not _may_have_impacts(mechanism.system):
        return None
    size = max(np.abs(trace[x]).max() for x in ("energy", "kinetic_energy") if x in trace)
    allowed = size * max(TRUSTED_ERROR, 100 * mechanism.solving.tolerance)
    jumps = np.flatnonzero(np.abs(np.diff(trace["energy_error"])) > allowed)
    return float(trace["time_s"][jumps[0]]) if len(jumps) else None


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
