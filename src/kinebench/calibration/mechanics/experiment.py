"""A mechanism's log, in short windows that each have their own start (multiple shooting)."""

import copy
import math
from typing import Self

import numpy as np

from kinebench.calibration.experiment import Experiment, Floats, Rows, after_gaps, divided
from kinebench.calibration.logs import Log
from kinebench.calibration.mechanics.first_guess import period_of, smoothed, states_showing
from kinebench.calibration.mechanics.signals import ANGLES, observed, on_constraints, signals_of
from kinebench.core.errors import InputError
from kinebench.core.rig import Spec
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.solver.integrator import Integrator
from kinebench.mechanics.solver.model import model_of
from kinebench.mechanics.solver.state import STOPPED

MAX_ROWS = 20_000
MAX_PERIODS = 300
FEWEST_ROWS = 10  # in a window
_ROWS_PER_PERIOD = 40  # that thinning leaves
_TOLERANCE = 1e-9
# A trial value can make the equations stiff. Past this many steps, a window counts as broken.
_MAX_STEPS = 20_000
_OTHER_STARTS = 6


class MechanismExperiment(Experiment):
    stride = 1e6  # a radian, or a coordinate's own size
    has_set_windows = swings = True

    def __init__(self, mechanism: Mechanism, log: Log, remarks: list[str]) -> None:
        self.name = log.name
        self.signals = [x for x in signals_of(mechanism.system) if x.name in log.columns]
        self._names = [each.name for each in self.signals]
        time, measured = log.time, np.column_stack([log.columns[x] for x in self._names])
        periods = [
            period_of(time, column, signal.measure == ANGLES)
            for column, signal in zip(measured.T, self.signals, strict=True)
            if signal.measure == self.measures[0]
        ]
        if math.isinf(min(periods)):
            raise InputError(f"{log.name}: nothing in it moves. Log the mechanism in motion.")
        self.period = min(periods)
        rows = self._used_rows(time, measured, remarks)
        self.time, self.measured = time[rows], measured[rows]
        self._stretches = after_gaps(self.time, self.period / 3)
        self.hides_state = not set(mechanism.system.coordinate_names) <= set(self._names)
        leading = self.is_measured[:, 0]
        self.spacing = float(np.median(np.diff(self.time[leading]))) if leading.sum() > 1 else 0.0
        self.shortest_window = max(
            self.period * (1.0 if self.hides_state else 0.4), FEWEST_ROWS * self.spacing
        )
        self.runs = self.windows = divided(self.time, self._stretches, self.shortest_window)
        self.starts = self._guess(mechanism, np.array([mechanism.start] * len(self.runs)))
        sizes = np.where(model_of(mechanism).is_angle, 1.0, np.abs(self.starts[:, ::2]).max(axis=0))
        self._sizes = np.outer(np.where(sizes > 0, sizes, 1.0), [1, math.tau / self.period]).ravel()
        self.nudges = 1e-6 * self._sizes

    def _used_rows(self, time: Floats, measured: Floats, remarks: list[str]) -> Rows:
        rows = np.flatnonzero(np.isfinite(measured).any(axis=1))
        finest = int(self.period / _ROWS_PER_PERIOD / np.median(np.diff(time)))
        if (stride := min(math.ceil(len(rows) / MAX_ROWS), finest)) > 1:
            rows = rows[::stride]
            remarks.append(f"{self.name}: one row in {stride} was used.")
        lengths = np.diff(after_gaps(time[rows], self.period / 3), append=len(rows))
        if short := int(lengths[lengths < FEWEST_ROWS].sum()):
            rows = rows[np.repeat(lengths >= FEWEST_ROWS, lengths)]
            remarks.append(f"{self.name}: skipped {short} rows that stand alone between gaps.")
        if not len(rows):
            raise InputError(f"{self.name} has no {FEWEST_ROWS} rows in a row. Log more often.")
        covered = np.cumsum(np.minimum(np.diff(time[rows]), self.period))
        most = min(MAX_ROWS, 1 + int(np.searchsorted(covered, MAX_PERIODS * self.period)))
        if most < len(rows):
            rows = rows[:most]
            remarks.append(f"{self.name}: only the rows up to {time[rows[-1]]:g} s were used.")
        return rows

    def _guess(self, mechanism: Mechanism, near: Floats) -> Floats:
        values, slopes = smoothed(self.time, self.measured, self.runs, self.period / 6)
        return states_showing(mechanism, self._names, self.time[self.runs], values, slopes, near)

    def other_starts(self, spec: Spec) -> list[Floats]:
        assert isinstance(spec, Mechanism)
        if not self.hides_state:
            return [self._guess(spec, self.starts)]
        shape = (_OTHER_STARTS, *self.starts.shape)
        scatter = np.random.default_rng(0).normal(size=shape) * self._sizes
        return [self._guess(spec, self.starts + each) for each in scatter]

    def cut(self, spec: Spec, window: float) -> Self:
        assert isinstance(spec, Mechanism)
        states, cut = self._states(spec, self.starts), copy.copy(self)
        cut.runs = cut.windows = divided(self.time, self._stretches, window)
        inherited = states[cut.runs]
        if not np.isfinite(inherited).all():
            fresh = cut._guess(spec, np.array([spec.start] * len(cut.runs)))
            inherited = np.where(np.isfinite(inherited), inherited, fresh)
        cut.starts = inherited
        return cut

    def simulate(self, spec: Spec, starts: Floats) -> Floats:
        assert isinstance(spec, Mechanism)
        return observed(spec, self._names, self.time, self._states(spec, starts))

    def _states(self, mechanism: Mechanism, starts: Floats) -> Floats:
        integrator = Integrator(model_of(mechanism), _TOLERANCE, most_steps=_MAX_STEPS)
        starts = on_constraints(mechanism, self.time[self.runs], starts)
        states = np.full((len(self.time), starts.shape[1]), np.nan)
        for rows, start in zip(self.slices(self.runs), starts, strict=True):
            times = self.time[rows]
            integrator.start(start, mechanism.parameters, times[-1], times[0])
            reached = integrator.states_at(times)
            if integrator.status == STOPPED:
                raise KeyboardInterrupt
            states[rows][: len(reached)] = reached[:, : starts.shape[1]]
        return states
