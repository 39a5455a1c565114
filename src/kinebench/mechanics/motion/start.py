"""Whether a mechanism can start as written, and what is wrong where its motion breaks down."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kinebench.mechanics.model.checks import likely_slips
from kinebench.mechanics.model.documents import refusal
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.model import Model, model_of
from kinebench.mechanics.solver.state import MAX_WATCHED, TOO_MANY_WATCHED

Vector = NDArray[np.float64]
_NOTICEABLE = 1e-6
_SINGULAR = 1e-12
_NUDGE = 1e-3


def ready(mechanism: Mechanism) -> Mechanism:
    """The mechanism with its start on its constraints, and with its warnings."""
    model, parameters, names = (
        model_of(mechanism),
        mechanism.parameters,
        mechanism.system.state_names,
    )
    if len(model.watched) > MAX_WATCHED:
        raise refusal(
            mechanism.documents, ("coordinates",), f"have equations with {TOO_MANY_WATCHED}"
        )
    given = np.array(mechanism.start)
    start = onto_constraints(model, given, parameters) if model.violations else given
    if start is None:
        fault = "cannot be met near the start. Check them, and give start values that nearly do."
        raise refusal(mechanism.documents, ("constraints",), fault)
    for point, mass in zip(mechanism.system.points, _masses(model, start, parameters), strict=True):
        if mass < 0:
            raise refusal(mechanism.documents, ("points", point.name, "mass"), "is below 0.")
    slopes = model.evaluate(list(model.slopes.values()), 0.0, start, parameters)
    if fault_at := singularity(model, 0.0, start, parameters):
        raise refusal(mechanism.documents, *fault_at)
    if not np.isfinite(slopes).all():
        fault = f"start where {NO_VALUE} Choose another start, or check the parameters."
        raise refusal(mechanism.documents, ("coordinates",), fault)
    moved = [
        f"{x} = {b:.6g}"
        for x, a, b in zip(names, given, start, strict=True)
        if abs(a - b) > _NOTICEABLE
    ]
    warnings = [f"the start was moved onto the constraints: {', '.join(moved)}."] if moved else []
    warnings += likely_slips(mechanism, model.is_angle)
    return replace(mechanism, start=tuple(start.tolist()), warnings=tuple(warnings))


NO_VALUE = "the equations have no value: they divide by 0, or take a root or log of a negative."


def onto_constraints(
    model: Model, state: Vector, parameters: Mapping[str, float], time: float = 0.0
) -> Vector | None:
    """The first coordinates are the user's free choice, so the last ones move if they can."""
    count = len(model.system.coordinate_names)
    is_dependent = np.arange(count) >= count - len(model.violations)
    for mobility in (np.where(is_dependent, 1.0, 1e-7), np.ones(count)):
        moved = state.copy()
        for first, errors in enumerate((model.violations, model.drifts)):
            for _ in range(60):
                error = model.evaluate(errors, time, moved, parameters)
                jacobian = _matrix(model, model.jacobian, time, moved, parameters)
                if not np.isfinite(error).all() or not np.isfinite(jacobian).all():
                    break
                change = mobility * np.linalg.lstsq(jacobian * mobility, -error, rcond=None)[0]
                limit = 0.5 * max(1.0, np.abs(state).max()) if first == 0 else np.inf
                size = np.abs(change).max()
                moved[first::2] += change * min(1.0, limit / size) if size else 0.0
                if size <= 1e-15 * np.abs(moved[first::2]).max():
                    break
        left = model.evaluate(model.violations + model.drifts, time, moved, parameters)
        if (np.abs(left) <= 1e-10 * np.abs(jacobian).max() * max(1.0, np.abs(moved).max())).all():
            return moved
    return None


def singularity(
    model: Model,
    time: float,
    state: Vector,
    parameters: Mapping[str, float],
    limit: float = _SINGULAR,
) -> tuple[tuple[str, ...], str] | None:
    """The key to blame and the fault, if the accelerations cannot be solved for."""
    mass, normal = _inertia(model, time, state, parameters)
    if not (np.isfinite(mass).all() and np.isfinite(normal).all()):
        return None
    nudged = state * (1 - _NUDGE) + np.where(np.abs(state) < 0.5, _NUDGE, 0.0)
    mass_nearby, normal_nearby = _inertia(model, time, nudged, parameters)
    if len(normal) and _weakest_direction(normal, normal_nearby, limit) is not None:
        return ("constraints",), "repeat each other or lock here. Drop one, or start elsewhere."
    direction = _weakest_direction(mass, mass_nearby, limit)
    if direction is None:
        return None
    names = model.system.coordinate_names
    *others, last = [name for name, part in zip(names, direction, strict=True) if abs(part) > 1e-3]
    if others:
        fault = (
            f"moves the masses just as {' and '.join(others)} can, so it has no inertia of its own."
        )
        return (
            "coordinates",
            last,
        ), f"{fault} Drop it, add a mass or a constraint, or start elsewhere."
    mend = f"Let a mass depend on it, put {last}'^2 in the lagrangian, or start elsewhere."
    return ("coordinates", last), f"has no inertia, so the mass matrix is singular. {mend}"


def _inertia(
    model: Model, time: float, state: Vector, parameters: Mapping[str, float]
) -> tuple[Vector, Vector]:
    """M with what the constraints lend it, as the solver has it, and J·Jᵀ."""
    mass = _matrix(model, model.mass, time, state, parameters)
    jacobian = _matrix(model, model.jacobian, time, state, parameters).reshape(-1, len(mass))
    with np.errstate(all="ignore"):
        if jacobian.any():
            mass += jacobian.T @ jacobian * (np.trace(mass) or 1.0) / np.sum(jacobian**2)
        return mass, jacobian @ jacobian.T


def _weakest_direction(matrix: Vector, nearby: Vector, limit: float) -> Vector | None:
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


def _matrix(
    model: Model,
    rows: list[list[Node]],
    time: float,
    state: Vector,
    parameters: Mapping[str, float],
) -> Vector:
    flat = model.evaluate([each for row in rows for each in row], time, state, parameters)
    return flat.reshape(len(rows), -1) if rows else flat


def _masses(model: Model, state: Vector, parameters: Mapping[str, float]) -> Vector:
    return model.evaluate(
        model.nodes_of([each.mass for each in model.system.points]), 0.0, state, parameters
    )
