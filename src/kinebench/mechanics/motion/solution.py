"""A mechanism's motion at given times, why it ended if early, and how long it can be trusted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinebench.core.errors import Failure
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.breakdown import breakdown
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.integrator import Integrator
from kinebench.mechanics.solver.model import model_of
from kinebench.mechanics.solver.state import DONE, EVENT, STOPPED

TRUSTED_ERROR = 1e-3
_CHECK_CHUNKS = 10


@dataclass(frozen=True)
class Solution:
    times: Vector  # ends early, at the very moment, after a stop or a failure
    states: Vector
    steps: int
    has_stopped: bool  # by `stop_when`
    failure: Failure | None


def start_integrator(
    mechanism: Mechanism, *, as_check: bool = False, is_live: bool = False
) -> Integrator:
    """A check is ten thousand times as tight, as far as the arithmetic allows."""
    solver = mechanism.solver
    model = model_of(mechanism, [] if mechanism.stop_when is None else [mechanism.stop_when])
    tolerance, method = solver.tolerance, solver.method
    if as_check:
        tolerance, method = max(min(tolerance * 1e-4, 1e-9), 1e-17), "taylor"
    integrator = Integrator(model, tolerance, method, is_live=is_live)
    integrator.stop_at_touches()
    integrator.start(mechanism.start, mechanism.parameters, solver.duration)
    return integrator


def first_state(integrator: Integrator) -> Vector:
    """With its contacts' modes, which say on which side a start right on a step lies."""
    if not len(integrator.states_at([integrator.time])):
        raise KeyboardInterrupt
    return integrator.state


def output_times(mechanism: Mechanism) -> Vector:
    solver = mechanism.solver
    # Dividing gives 0.3 s, where multiplying by 0.1 does not.
    times = np.arange(solver.rows) / float(f"{1 / solver.output_step:.15g}")
    times[-1] = solver.duration
    return times


def solve_at(
    integrator: Integrator,
    times: Vector,
    mechanism: Mechanism,
    on_steps: Callable[[Steps], object] | None = None,
) -> Solution:
    states = integrator.states_at(times, on_steps)
    reached, status = times[: len(states)], integrator.status
    if status == DONE:
        return Solution(reached, states, integrator.steps, False, None)
    time, state = integrator.time, integrator.state
    if status != STOPPED and not (len(reached) and reached[-1] == time):
        reached, states = np.append(reached, time), np.vstack([states, state])
    failure = None if status == EVENT else breakdown(mechanism, status, time, state)
    return Solution(reached, states, integrator.steps, status == EVENT, failure)


def check_times(duration: float) -> Vector:
    """These times are fine enough to say when the error passes its limit, whatever the rows."""
    return duration * _CHECK_SHARES


_CHECK_SHARES = np.concatenate([np.geomspace(1e-6, 0.02, 100), np.linspace(0.02, 1, 300)[1:-1]])


def trusted_until(solution: Solution, mechanism: Mechanism, allowed: Vector) -> float:
    check, times = start_integrator(mechanism, as_check=True), solution.times
    # In parts, since a chaotic run needs no checking after it has gone astray.
    edges = np.searchsorted(times, np.linspace(0, times[-1], _CHECK_CHUNKS + 1)[1:], side="right")
    for first, end in zip([0, *edges], edges, strict=False):
        tighter = check.states_at(times[first:end])
        agreeing = first + rows_that_agree(solution.states[first:end], tighter, allowed)
        if agreeing < end:
            # Two solutions never meet a stop condition at quite the same time.
            is_same_stop = solution.has_stopped and abs(check.time - times[-1]) <= 1e-6 * times[-1]
            is_only_short = agreeing == first + len(tighter)
            return float(times[-1 if is_same_stop and is_only_short else max(agreeing - 1, 0)])
    return float(times[-1])


def allowed_errors(integrator: Integrator, states: Vector) -> Vector:
    """An angle's allowed error is in radians, and any other's is a share of its range."""
    is_angle = integrator.model.is_angle
    places = states[:, 0 : 2 * len(is_angle) : 2]
    # One that stands still has only rounding for a range.
    ranges = np.maximum(np.ptp(places, axis=0), 1e-9 * np.abs(places).max())
    ranges = np.maximum(ranges, integrator.creep / TRUSTED_ERROR)
    return TRUSTED_ERROR * np.where(is_angle, 1.0, ranges)


def rows_that_agree(states: Vector, tighter: Vector, allowed: Vector) -> int:
    gaps = np.abs(states[: len(tighter)] - tighter[: len(states)])[:, 0 : 2 * len(allowed) : 2]
    astray = np.flatnonzero(~(gaps <= allowed))
    return int(astray[0]) // len(allowed) if len(astray) else len(gaps)
