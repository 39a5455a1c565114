"""A column of the trace at all times, as polynomial pieces of the solver's steps.

A step is sized for the states alone. A wheel that turns evenly takes very long ones, in which a
point on its rim goes round many times. So a step is halved until a polynomial fits the column.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from kinebench.core.errors import InputError
from kinebench.core.recording import Trace
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.trace import trace_of
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.model import Model

DEGREE = 12
POINTS = chebyshev.chebpts2(DEGREE + 1)  # from −1 at a piece's start to 1 at its end
TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(POINTS, DEGREE))
_SHARES = (POINTS[:, None] + 1) / 2
_MAX_HALVINGS = 42
_MAX_PIECES = 2_000_000  # for one block of steps
_AT_ONCE = 4096


@dataclass(frozen=True)
class Pieces:
    """The pieces are in no order of time."""

    seconds: Vector  # 0 at a jump, a corner or the edge of a gap, which no polynomial fits
    values: Vector  # by point and piece; NaN in a gap


@dataclass(frozen=True)
class Columns:
    mechanism: Mechanism
    model: Model
    balance: float  # at the run's start

    def pieces(self, names: Collection[str], steps: Steps) -> Iterator[tuple[str, Pieces]]:
        tolerance = min(max(self.mechanism.solver.tolerance, 1e-13), 1e-8)
        for name, values in self._values(names, steps, _SHARES).items():
            sizes = np.fmax.reduce(np.abs(values))
            whole = _Parts(steps, np.zeros(len(steps)), 1.0, tolerance * sizes)
            yield from ((name, each) for each in self._split(name, whole, values))

    def _split(self, name: str, whole: "_Parts", values: Vector) -> Iterator[Pieces]:
        waiting, count = [(whole, values)], 0
        while waiting:
            parts, values = waiting.pop()
            fits = self._fits(name, parts, values)
            seconds = (parts.steps.ends - parts.steps.starts) * parts.width
            if fits.all() or parts.width <= 0.5**_MAX_HALVINGS:
                yield Pieces(seconds * fits, values)
                continue
            yield Pieces(seconds[fits], values[:, fits])
            rough = np.flatnonzero(~fits)
            if (count := count + 2 * len(rough)) > _MAX_PIECES:
                raise InputError(
                    f"{name} changes too often or too steeply to follow between the rows of "
                    f"{self.mechanism.name}. Shorten the run, or use another column."
                )
            for first in range(0, len(rough), _AT_ONCE):
                halves = parts[rough[first : first + _AT_ONCE]].halves()
                waiting.append((halves, self._values([name], halves.steps, halves.shares)[name]))

    def _fits(self, name: str, parts: "_Parts", values: Vector) -> NDArray[np.bool_]:
        """Whether each part's last Chebyshev terms are within the tolerance, or only rounding."""
        excess = np.abs(TO_CHEBYSHEV[-2:] @ values).sum(axis=0) - parts.allowed
        fits: NDArray[np.bool_] = (excess <= 0) | np.isnan(values).all(axis=0)
        if len(rough := np.flatnonzero(~fits)):
            some = parts[rough]
            moved = self._values([name], some.steps, some.shares, np.random.default_rng(0))[name]
            # The median, since a point right at a jump may be moved across it.
            fits[rough] = excess[rough] <= np.median(np.abs(moved - values[:, rough]), axis=0)
        return fits

    def _values(
        self,
        names: Collection[str],
        steps: Steps,
        shares: Vector,
        jitter: "np.random.Generator | None" = None,
    ) -> Trace:
        rows = *steps.rows_at(shares), self.mechanism.parameters
        trace = trace_of(self.model, *rows, self.balance, names, jitter)
        for values in trace.values():
            values[np.isinf(values)] = np.nan
        return {name: values.reshape(-1, len(steps)) for name, values in trace.items()}


@dataclass(frozen=True)
class _Parts:
    """Of each step, the part from the share `first` to `first + width`."""

    steps: Steps
    first: Vector
    width: float
    allowed: Vector  # the error

    @property
    def shares(self) -> Vector:
        return self.first + self.width * _SHARES

    def __getitem__(self, which: NDArray[np.intp]) -> "_Parts":
        return _Parts(self.steps[which], self.first[which], self.width, self.allowed[which])

    def halves(self) -> "_Parts":
        twice, half = self[np.repeat(np.arange(len(self.first)), 2)], self.width / 2
        return replace(twice, first=(self.first[:, None] + [0, half]).ravel(), width=half)
