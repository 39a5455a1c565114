"""Why the accelerations cannot be solved for in some pose."""

import numpy as np

from kinebench.core.config.document import Key
from kinebench.mechanics.motion.placement import Placement, Vector

NO_VALUE = "the equations have no value: they divide by 0, or take a root or log of a negative."
_SINGULAR = 1e-12
_NUDGE = 1e-3


def singularity(at: Placement, state: Vector, limit: float = _SINGULAR) -> tuple[Key, str] | None:
    """The key to blame and the fault, or None in a regular pose."""
    normal, normal_nearby = (_inertia(at, each)[1] for each in (state, _nudged(state)))
    if len(normal) and _weakest_direction(normal, normal_nearby, limit) is not None:
        fault = "repeat or contradict each other, or lock here. Drop one, or start elsewhere."
        return ("constraints",), fault
    direction = massless_direction(at, state, limit)
    if direction is None:
        return None
    names = at.model.system.coordinate_names
    *others, last = [name for name, part in zip(names, direction, strict=True) if abs(part) > 1e-3]
    if others:
        fault = f"moves the masses just as {' and '.join(others)} can, so it has no inertia"
        mend = "Drop it, add a mass or a constraint, or start elsewhere."
        return ("coordinates", last), f"{fault} of its own. {mend}"
    mend = f"Let a mass depend on it, put {last}'^2 in the lagrangian, or start elsewhere."
    return ("coordinates", last), f"has no inertia, so the mass matrix is singular. {mend}"


def massless_direction(at: Placement, state: Vector, limit: float = _SINGULAR) -> Vector | None:
    mass, mass_nearby = (_inertia(at, each)[0] for each in (state, _nudged(state)))
    return _weakest_direction(mass, mass_nearby, limit)


def _nudged(state: Vector) -> Vector:
    return state * (1 - _NUDGE) + np.where(np.abs(state) < 0.5, _NUDGE, 0.0)


def _inertia(at: Placement, state: Vector) -> tuple[Vector, Vector]:
    """M with what the constraints lend it, as the solver has it, and J·Jᵀ."""
    mass, jacobian = at.matrix(at.model.mass, state), at.matrix(at.model.jacobian, state)
    with np.errstate(all="ignore"):
        if jacobian.any():
            mass += jacobian.T @ jacobian * (np.trace(mass) or 1.0) / np.sum(jacobian**2)
        return mass, jacobian @ jacobian.T


def _weakest_direction(matrix: Vector, nearby: Vector, limit: float) -> Vector | None:
    if not np.isfinite(matrix).all():
        return None
    diagonal = np.abs(np.diag(matrix))
    # sin(π)² is not quite 0. But a planet's m is as small beside its m·r², and stays so nearby.
    is_small = diagonal <= limit**2 * diagonal.max()
    has_vanished = (diagonal == 0) | (is_small & (diagonal <= _NUDGE * np.abs(np.diag(nearby))))
    if has_vanished.any():
        axis: Vector = np.eye(len(matrix))[has_vanished.argmax()]
        return axis
    roots = np.sqrt(diagonal)
    values, vectors = np.linalg.eigh(matrix / np.outer(roots, roots))
    weakest: Vector = vectors[:, np.abs(values).argmin()]
    return weakest if np.abs(values).min() < limit else None
