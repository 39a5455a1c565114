"""First guesses of a mechanism's state, read off its log."""

import numpy as np

from kinebench.calibration.experiment import Floats, Rows
from kinebench.calibration.mechanics.signals import observed, on_constraints
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.solver.model import model_of

_FEWEST_ROWS = 7


def period_of(time: Floats, column: Floats, is_angle: bool) -> float:
    """A sine changes by its own standard deviation in a sixth of its period."""
    time, column = time[np.isfinite(column)], column[np.isfinite(column)]
    points = np.exp(1j * column) if is_angle else column
    variance = np.var(points)
    for lag in np.unique(np.geomspace(1, max(len(time) // 2, 1), 40).astype(int)):
        if lag < len(time) and np.mean(np.abs(points[lag:] - points[:-lag]) ** 2) > variance > 0:
            return 6 * float(np.median(time[lag:] - time[:-lag]))
    return np.inf


def smoothed(time: Floats, measured: Floats, rows: Rows, span: float) -> tuple[Floats, Floats]:
    """Each column's value and slope at these rows, from a cubic over the `span` that follows."""
    fits = np.zeros((2, len(rows), measured.shape[1]))
    for j, column in enumerate(measured.T):
        times, values = time[np.isfinite(column)], column[np.isfinite(column)]
        for i, at in enumerate(time[rows]):
            first, end = np.searchsorted(times, [at, at + span])
            first = max(min(first, len(times) - _FEWEST_ROWS), 0)
            near = slice(first, max(end, first + _FEWEST_ROWS))
            powers = np.vander((times[near] - at) / span, 4, increasing=True)
            fits[:, i, j] = np.linalg.lstsq(powers, values[near], rcond=None)[0][:2]
    return fits[0], fits[1] / span


def states_showing(
    mechanism: Mechanism,
    names: list[str],
    time: Floats,
    values: Floats,
    slopes: Floats,
    near: Floats,
) -> Floats:
    """The states that have these signals. What the signals leave open stays as in `near`."""
    states, order = near.copy(), mechanism.system.state_names
    places = [j for j, name in enumerate(names) if name not in order]
    if places and not set(mechanism.system.coordinate_names) <= set(names):
        for _ in range(20):
            misses = values[:, places] - observed(
                mechanism, [names[j] for j in places], time, states
            )
            inverse = _inverse_slopes(mechanism, [names[j] for j in places], time, states)
            step = (inverse @ np.nan_to_num(misses)[..., None])[..., 0]
            limit = np.where(model_of(mechanism).is_angle, 0.5, np.inf)
            states[:, ::2] += np.clip(step, -limit, limit)
        states[:, 1::2] = (inverse @ slopes[:, places, None])[..., 0]
    for j, name in enumerate(names):
        if name in order:
            states[:, order.index(name)] = values[:, j]
            if f"{name}_dot" in order:
                states[:, order.index(name) + 1] = slopes[:, j]
    moved = on_constraints(mechanism, time, states)
    return np.where(np.isfinite(moved), moved, states)


def _inverse_slopes(mechanism: Mechanism, names: list[str], time: Floats, states: Floats) -> Floats:
    """How the coordinates must change for a change in these positions."""
    nudges = 1e-6 * np.eye(states.shape[1])[::2]
    here = observed(mechanism, names, time, states)
    slopes = [(observed(mechanism, names, time, states + x) - here) / 1e-6 for x in nudges]
    return np.linalg.pinv(np.nan_to_num(np.stack(slopes, axis=-1)), rcond=1e-4)
