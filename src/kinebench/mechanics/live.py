"""A mechanism solved just ahead of its animation, with parameters that may change on the way."""

import math
import time
from dataclasses import replace

import numpy as np

from kinebench.core.live import SHOWN_ROW_S, OnReport, Orders, Report
from kinebench.core.recording import UNTRUSTED, Event, Recording, Trace
from kinebench.core.scene import Scene
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.contact_events import MOVED, as_events, as_json
from kinebench.mechanics.motion.placement import Vector, onto_constraints
from kinebench.mechanics.motion.solution import (
    allowed_errors,
    first_state,
    rows_that_agree,
    solve_at,
    start_integrator,
)
from kinebench.mechanics.motion.trace import balance_at, trace_of
from kinebench.mechanics.outcome import run_mechanism
from kinebench.mechanics.solver.integrator import MAX_KEPT_CHANGES, Integrator
from kinebench.mechanics.view.figure import Figure
from kinebench.mechanics.view.frames import FRAMES_PER_STEP
from kinebench.mechanics.view.scene import make_scene

FAN_STEP = 1e-4  # between neighbouring starts, in the first coordinate
_MOST_ROWS = 200_000
_ROWS_PER_ORDER = 2000
_JUST_BEFORE = 1 - 3e-7  # the page's times have seven digits
_PREVIEW_ROWS, _PREVIEW_S = 2000, 0.15


class Preview:
    """A quick look ahead at the motion, for the axes and the coordinates' ranges."""

    def __init__(self, mechanism: Mechanism) -> None:
        integrator, began = start_integrator(mechanism, is_live=True), time.perf_counter()
        times, parts = np.linspace(0, mechanism.solver.duration, _PREVIEW_ROWS), []
        for part in np.split(times, 50):
            parts.append(integrator.states_at(part))
            if len(parts[-1]) < len(part) or time.perf_counter() - began > _PREVIEW_S:
                break
        states = np.vstack(parts)
        self.model = integrator.model
        rows = times[: len(states)], states, mechanism.parameters
        self.figure = Figure(self.model, *rows, mechanism.picture)
        self.allowed_errors = allowed_errors(integrator, states)
        # Rows further apart than this would show a quick motion as a slow one.
        self.longest_row_s = math.inf
        if integrator.time > 0:
            steps = max(integrator.steps - integrator.change_count, 1)
            spins = np.abs(states[:, 1 + 2 * np.flatnonzero(self.model.is_angle)])
            turning = np.quantile(spins.max(axis=1, initial=0), 0.95)  # not a whirl past a pole
            self.longest_row_s = 1 / max(FRAMES_PER_STEP * steps / integrator.time, turning)


class LiveMotion:
    def __init__(
        self, mechanism: Mechanism, fan: int, on_report: OnReport, preview: Preview | None = None
    ) -> None:
        self._mechanism, self._on_report = mechanism, on_report
        self._preview = preview or Preview(mechanism)
        solver = mechanism.solver
        finest = solver.duration / _MOST_ROWS
        row_s = min(max(min(SHOWN_ROW_S, solver.output_step), finest), self._preview.longest_row_s)
        # The page lets old rows go, but a fan's recording has to hold them all.
        self._row_s = max(row_s, finest) if fan else row_s
        self._rows = self._event_count = 0
        self._error = self.time = 0.0
        self._is_trusted, self._has_new_scene = True, True
        start = np.array(mechanism.start)
        # The first is the motion itself, the second its tighter check, and the rest the fan.
        self._latest = [
            start,
            start,
            *(start + np.eye(len(start))[0] * FAN_STEP * (i + 1) for i in range(fan)),
        ]
        self._begin()
        self.order(Orders())

    def order(self, orders: Orders) -> None:
        began = time.perf_counter()
        if orders.params:
            self._retune(orders.params)
        duration = self._mechanism.solver.duration
        wanted = math.ceil(min(orders.until, duration) / self._row_s - 1e-9) + 1 - self._rows
        rows = self._rows + np.arange(min(max(wanted, 1), _ROWS_PER_ORDER))
        self._rows += len(rows)
        times = np.where(rows * self._row_s < duration * (1 - 1e-12), rows * self._row_s, duration)
        contact_events = self._contact_events(times[-1])
        times = np.union1d(times, self._around_impacts(contact_events))
        motion = solve_at(self._integrators[0], times, self._mechanism)
        if not len(motion.times):  # it stopped exactly on the row before
            motion = replace(motion, times=np.array([self.time]), states=self._latest[0][None])
        self.time, self._latest[0] = float(motion.times[-1]), motion.states[-1]
        is_last = motion.has_stopped or motion.failure is not None or self.time >= duration
        columns = self._columns(motion.times, motion.states)
        events = contact_events[: max(MAX_KEPT_CHANGES - self._event_count, 0)]
        self._event_count += len(events)
        events += self._check(motion.times, motion.states, is_last)
        block, took_s = np.array(list(columns.values())), time.perf_counter() - began
        scene = self._new_scene(columns)
        report = Report(self.time, list(columns), block, events, scene, took_s, is_last)
        self._on_report(replace(report, failure=motion.failure))

    def recording(self) -> Recording:
        """The whole run with the parameters as they stand, as the command would give it.

        With a fan, its frames are those that a live motion shows.
        """
        recording = run_mechanism(self._mechanism).recording
        if not (fan := len(self._latest) - 2):
            return recording
        reports: list[Report] = []
        again = LiveMotion(self._mechanism, fan, reports.append)
        while not reports[-1].is_last:
            again.order(Orders(until=math.inf))
        scene, rows = reports[0].scene, np.hstack([report.block for report in reports])
        assert scene
        frames = dict(zip(reports[0].columns, rows, strict=True))
        return replace(recording, scene=scene, frames=frames)

    def close(self) -> None:
        """It holds no process and no file."""

    def _begin(self) -> None:
        mechanism, size = self._mechanism, len(self._mechanism.start)
        self._integrators = [self._started(x, as_check=i == 1) for i, x in enumerate(self._latest)]
        main, places = self._integrators[0], self._latest[0][0:size:2]
        # It goes ahead of the motion, so that its impacts are known before the rows are chosen.
        self._scout = self._started(self._latest[0]) if main.model.contacts else None
        is_moved = np.abs(main.state[0:size:2] - places).max() > 1e-6 * np.abs(places).max()
        self._waiting = [Event(self.time, MOVED)] if is_moved and self._scout else []
        # A hand on a slider does work of its own, which is no error of the solver.
        self._balance = (
            balance_at(main.model, self.time, first_state(main), mechanism.parameters) - self._error
        )

    def _started(self, row: Vector, *, as_check: bool = False) -> Integrator:
        mechanism = self._mechanism
        integrator = start_integrator(mechanism, as_check=as_check, is_live=True)
        state = row[: len(mechanism.start)]
        moved = onto_constraints(integrator.model, state, mechanism.parameters, self.time)
        state = state if moved is None else moved
        integrator.start(state, mechanism.parameters, mechanism.solver.duration, self.time)
        return integrator

    def _retune(self, values: dict[str, float]) -> None:
        self._mechanism = replace(self._mechanism, parameters=self._mechanism.parameters | values)
        self._begin()
        preview = Preview(self._mechanism)
        # The axes grow when they must and never shrink, so that a shorter rod looks shorter.
        old, new = self._preview.figure.bounds, preview.figure.bounds
        left, bottom = map(min, old[:2], new[:2])
        right, top = map(max, old[2:], new[2:])
        preview.figure.bounds = left, bottom, right, top
        self._preview, self._has_new_scene = preview, True

    def _follow(self, index: int, times: Vector) -> Vector:
        """Another solution's states, with no values once it has stopped."""
        integrator = self._integrators[index]
        states = np.full((len(times), integrator.size), np.nan)
        reached = integrator.states_at(times) if np.isfinite(self._latest[index]).all() else states
        states[: len(reached)] = reached
        self._latest[index] = states[-1]
        return states

    def _contact_events(self, until: float) -> list[Event]:
        """The solver's last step reaches past the last row, so some events have to wait."""
        if scout := self._scout:
            scout.states_at([until])
            self._waiting += as_events(as_json(scout.take_changes(), scout.model))
        due = [each for each in self._waiting if each.time_s <= until]
        self._waiting = self._waiting[len(due) :]
        return due

    def _around_impacts(self, events: list[Event]) -> Vector:
        """A row on each side of an impact shows the jump of the rates as one."""
        impacts = np.array([each.time_s for each in events if each.kind == "impact"])
        times = np.append(impacts * _JUST_BEFORE, impacts)
        return times[times > self.time]

    def _check(self, times: Vector, states: Vector, is_last: bool) -> list[Event]:
        if not self._is_trusted:
            return []
        agreeing = rows_that_agree(states, self._follow(1, times), self._preview.allowed_errors)
        # Two solutions never meet a stop condition at quite the same time.
        self._is_trusted = agreeing >= len(times) - is_last
        return [] if self._is_trusted else [Event(float(times[agreeing]), UNTRUSTED)]

    def _columns(self, times: Vector, states: Vector) -> Trace:
        parameters, figure = self._mechanism.parameters, self._preview.figure
        columns = trace_of(self._integrators[0].model, times, states, parameters, self._balance)
        self._error = float(columns["energy_error"][-1])
        columns |= figure.columns(times, states, parameters)
        fan = [self._follow(i, times) for i in range(2, len(self._integrators))]
        if fan:  # in one go, which is as quick as one of them
            together = figure.columns(
                np.tile(times, len(fan)), np.vstack(fan), parameters, with_arrows=False
            )
            for name, values in together.items():
                columns |= {f"{i}/{name}": x for i, x in enumerate(values.reshape(len(fan), -1))}
        return columns

    def _new_scene(self, columns: Trace) -> Scene | None:
        if not self._has_new_scene:
            return None
        self._has_new_scene = False
        return make_scene(self._preview.model, self._preview.figure, columns, len(self._latest) - 2)
