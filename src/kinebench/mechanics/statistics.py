"""A column's extremes and means over the whole motion, whatever rows the trace has."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.polynomial import chebyshev, legendre

from kinebench.core.recording import last_row
from kinebench.core.rig import Statistics
from kinebench.mechanics.motion.column_pieces import DEGREE, TO_CHEBYSHEV, Columns, Pieces
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.outcome import Outcome
from kinebench.mechanics.solver.dense_output import Steps

# Gauss's rule is exact for a piece and for its square.
_GAUSS_POINTS, _GAUSS_WEIGHTS = legendre.leggauss(DEGREE + 1)
_AT_GAUSS_POINTS = chebyshev.chebvander(_GAUSS_POINTS, DEGREE) @ TO_CHEBYSHEV
# The first turns Chebyshev terms into those of powers of x, and the second differentiates these.
_AS_POWERS = np.column_stack(
    [np.pad(chebyshev.cheb2poly(x), (0, DEGREE - k)) for k, x in enumerate(np.eye(DEGREE + 1))]
)
_DERIVED = np.diag(np.arange(1.0, DEGREE + 1), 1)
_GRID = chebyshev.chebpts2(2 * DEGREE + 1)
_GRID_SLOPES = np.vander(_GRID, DEGREE + 1, increasing=True) @ _DERIVED
_MAX_NEWTON_STEPS = 12


def statistics_of(outcome: Outcome, names: Iterable[str]) -> dict[str, Statistics]:
    final, totals = last_row(outcome.trace), {name: _Totals() for name in names}
    columns = Columns(outcome.mechanism, outcome.model, outcome.balance)

    def add(steps: Steps) -> None:
        for name, pieces in columns.pieces(totals, steps):
            totals[name].add(pieces)

    if totals:
        outcome.follow_steps(add)
    return {name: each.statistics(final[name]) for name, each in totals.items()}


class _Totals:
    def __init__(self) -> None:
        self._low, self._high = math.inf, -math.inf
        self._seconds = self._integral = self._of_square = 0.0

    def add(self, pieces: Pieces) -> None:
        seconds, values = pieces.seconds, pieces.values
        self._reach(values)
        if not (is_smooth := (seconds > 0) & ~np.isnan(values[0])).all():
            seconds, values = seconds[is_smooth], values[:, is_smooth]
        self._reach(_turning_values(values, self._low, self._high))
        inside = _AT_GAUSS_POINTS @ values
        self._seconds += float(seconds.sum())
        self._integral += float(_GAUSS_WEIGHTS @ inside @ seconds) / 2
        self._of_square += float(_GAUSS_WEIGHTS @ inside**2 @ seconds) / 2

    def statistics(self, final: float | None) -> Statistics:
        if self._low == self._high:
            return Statistics(final, self._low, self._low, self._low, abs(self._low))
        if not self._seconds:  # it stopped at its start, or the column has no values
            return Statistics(final, final, final, final, final and abs(final))
        mean, square = self._integral / self._seconds, self._of_square / self._seconds
        return Statistics(final, self._low, self._high, mean, math.sqrt(square))

    def _reach(self, values: Vector) -> None:
        self._low = float(np.fmin.reduce(values, axis=None, initial=self._low))
        self._high = float(np.fmax.reduce(values, axis=None, initial=self._high))


def _turning_values(values: Vector, low: float, high: float) -> Vector:
    """Where the slope is zero, in those pieces that may reach beyond `low` or `high`."""
    first = values[0]  # taking it out keeps the rounding of a large constant out of the terms
    terms = TO_CHEBYSHEV @ (values - first)
    middles, reaches = first + terms[0], np.abs(terms[1:]).sum(axis=0)
    may_pass = (middles - reaches < low) | (middles + reaches > high)
    first, terms = first[may_pass], _AS_POWERS @ terms[:, may_pass]
    is_rising = _GRID_SLOPES @ terms > 0
    cell, piece = np.nonzero(is_rising[:-1] != is_rising[1:])
    slopes = _DERIVED @ terms[:, piece]
    derivatives = np.array([terms[:, piece], slopes, _DERIVED @ slopes])
    left, right = _GRID[cell], _GRID[cell + 1]
    x = (left + right) / 2
    for _ in range(_MAX_NEWTON_STEPS):
        powers = np.vander(x, DEGREE + 1, increasing=True)
        value, slope, bend = np.einsum("dkp,pk->dp", derivatives, powers)
        before, x = x, (x - slope / np.where(bend, bend, np.inf)).clip(left, right)
        if np.abs(x - before).max(initial=0.0) < 1e-8:
            break
    turning: Vector = first[piece] + value
    return turning
