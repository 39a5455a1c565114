"""An implicit step for a stiff system: Radau IIA collocation with five stages.

Where damping is far quicker than the motion, an explicit step must stay as short as the damping's
own time. So a damped run tries a much longer implicit step now and then, and keeps to those while
they pay. The step is a polynomial like Taylor's, so events and rows are found in the same way.
"""

import math

import numpy as np
from numpy.polynomial import legendre

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.mechanics.solver.state import (
    RADAU,
    RADAU_STAGES,
    TAYLOR,
    Integration,
    evaluate,
    expand,
    polynomial,
)

FIRST_TRIAL = 200  # explicit steps before it; each failure doubles the wait
_TRIAL_GAIN, _LEAST_GAIN = 30.0, 3.0  # its length, in explicit steps
_FEWEST_STEPS_LEFT = 2000
_TIGHTEST = 1e-13
_MAX_ITERATIONS = 10

# From NumPy 2.5 on, even real roots come as complex numbers.
_NODES = (legendre.legroots([0] * (RADAU_STAGES - 1) + [-1, 1]).real + 1) / 2
_POWERS = np.arange(1, RADAU_STAGES + 1)
# From the changes at the nodes to the polynomial's terms, and from the slopes to those changes.
_TO_TERMS = np.linalg.inv(_NODES[:, None] ** _POWERS)
_WEIGHTS = np.linalg.inv((_POWERS * _NODES[:, None] ** (_POWERS - 1)) @ _TO_TERMS)
_PROBE = float(_NODES[1] + _NODES[2]) / 2  # where the polynomial is held against the equations


@linked_kernel
def plan_implicit_step(run: Integration) -> None:
    """Fill in the step's series and make its kind RADAU, if that pays."""
    work, left = run.implicit, run.horizon - run.step_start
    if run.step_kind != RADAU:
        work.explicit_step = (run.step_start - work.marked_time) / (run.steps - work.marked_steps)
        work.step = _TRIAL_GAIN * work.explicit_step
    is_trial, run.step_kind = run.step_kind != RADAU, TAYLOR
    if not is_trial or left > _FEWEST_STEPS_LEFT * work.explicit_step > 0.0:
        for row in range(run.state_count, run.row_count):
            run.step_series[0, row] = run.series[0, row]
        _differentiate(run)
        while work.step > _LEAST_GAIN * work.explicit_step and run.step_kind != RADAU:
            step = min(work.step, left)
            error = _collocate(run, step)
            work.step = step * min(max(0.8 * error ** (-1 / (RADAU_STAGES + 1)), 0.3), 4.0)
            if error <= 1.0:
                run.step_kind, run.step_limit, run.wanted_step = RADAU, step, step
            elif is_trial:
                break
        _move_to(run, 0.0)
    if run.step_kind == RADAU:
        work.wait, run.pose_distance = FIRST_TRIAL // 2, math.inf
        return
    postpone_implicit_step(run, 2 * work.wait)
    if run.needs_series:
        expand(run)


@kernel
def postpone_implicit_step(run: Integration, steps: int) -> None:
    work = run.implicit
    work.marked_time, work.marked_steps, work.wait = run.inputs[0], run.steps, steps
    run.next_implicit = run.steps + steps


@kernel
def _move_to(run: Integration, time: float) -> None:
    """Set the inputs to the polynomial's values, at a time since the step's start."""
    run.inputs[0] = run.step_start + time
    for i in range(run.state_count):
        run.inputs[1 + i] = polynomial(run, i, time)[0] if time > 0.0 else run.start[i]


@kernel
def _differentiate(run: Integration) -> None:
    """The Jacobian by differences, with each state in units of its weight."""
    here, nudged = run.stages[0].slopes, run.stages[1].slopes
    evaluate(run, run.slopes_routine, here)
    for j in range(run.state_count):
        run.inputs[1 + j] += 1e-8 * max(abs(run.start[j]), 1e-3 / run.weights[j])
        nudge = (run.inputs[1 + j] - run.start[j]) * run.weights[j]
        evaluate(run, run.slopes_routine, nudged)
        run.inputs[1 + j] = run.start[j]
        for i in range(run.state_count):
            run.implicit.jacobian[i, j] = (nudged[i] - here[i]) * run.weights[i] / nudge


@kernel
def _collocate(run: Integration, step: float) -> float:
    """Solve Z = h·A·f(y + Z) by Newton's method, and give the error as a share of the tolerance."""
    work, n, tolerance = run.implicit, run.state_count, max(run.tolerance, _TIGHTEST)
    _factorise(run, step)
    for i in range(RADAU_STAGES * n):
        work.changes[i] = 0.0
    for _ in range(_MAX_ITERATIONS):
        for stage in range(RADAU_STAGES):
            _move_to_stage(run, stage, step)
            evaluate(run, run.slopes_routine, run.stages[stage].slopes)
        for stage in range(RADAU_STAGES):
            for i in range(n):
                change = 0.0
                for other in range(RADAU_STAGES):
                    change += _WEIGHTS[stage, other] * run.stages[other].slopes[i]
                at = stage * n + i
                work.right[at] = (step * change - work.changes[at]) * run.weights[i]
        correction = _solve(run)
        for at in range(RADAU_STAGES * n):
            work.changes[at] += work.right[at] / run.weights[at % n]
        if correction <= 0.05 * tolerance:
            _interpolate(run, step)
            return _error(run, step) / tolerance
    return 1e6


@kernel
def _move_to_stage(run: Integration, stage: int, step: float) -> None:
    run.inputs[0] = run.step_start + _NODES[stage] * step
    for i in range(run.state_count):
        run.inputs[1 + i] = run.start[i] + run.implicit.changes[stage * run.state_count + i]


@kernel
def _interpolate(run: Integration, step: float) -> None:
    """The polynomials of the states, and of all that is watched, through their nodes."""
    series, n, run.step_order = run.step_series, run.state_count, RADAU_STAGES
    for row in range(run.row_count):
        for k in range(1, RADAU_STAGES + 1):
            series[k, row] = 0.0
    for stage in range(RADAU_STAGES):
        if run.row_count > n:
            _move_to_stage(run, stage, step)
            expand(run)
        for row in range(run.row_count):
            if row < n:
                series[0, row], change = run.start[row], run.implicit.changes[stage * n + row]
            else:
                change = run.series[0, row] - series[0, row]
            for k in range(RADAU_STAGES):
                change /= step
                series[k + 1, row] += _TO_TERMS[k, stage] * change


@kernel
def _error(run: Integration, step: float) -> float:
    """How far the polynomial's defect between two nodes would move the solution."""
    n, time, slopes = run.state_count, _PROBE * step, run.stages[0].slopes
    _move_to(run, time)
    evaluate(run, run.slopes_routine, slopes)
    for i in range(n):
        defect = (slopes[i] - polynomial(run, i, time)[1]) * run.weights[i]
        for stage in range(RADAU_STAGES):
            run.implicit.right[stage * n + i] = _NODES[stage] * step * defect
    error = _solve(run)
    if run.kink_count + run.event_count > 0:
        expand(run)
    for row in range(n, n + run.kink_count + run.event_count):
        size = abs(run.step_series[0, row]) + abs(polynomial(run, row, step)[0]) + 1e-300
        miss = abs(polynomial(run, row, time)[0] - run.series[0, row])
        error = max(error, 1e-3 * miss / (size + abs(run.series[0, row])))
    return error if error < 1e6 else 1e6


@kernel
def _factorise(run: Integration, step: float) -> None:
    """I − h·A⊗J, by elimination with partial pivoting."""
    work, n = run.implicit, run.state_count
    matrix, size = work.matrix, RADAU_STAGES * n
    for i in range(size):
        for j in range(size):
            matrix[i, j] = -step * _WEIGHTS[i // n, j // n] * work.jacobian[i % n, j % n]
        matrix[i, i] += 1.0
    for i in range(size):
        best = i
        for j in range(i + 1, size):
            if abs(matrix[j, i]) > abs(matrix[best, i]):
                best = j
        work.pivots[i] = best
        for k in range(i, size):
            matrix[i, k], matrix[best, k] = matrix[best, k], matrix[i, k]
        for j in range(i + 1, size):
            ratio = matrix[j, i] = matrix[j, i] / matrix[i, i]
            for k in range(i + 1, size):
                matrix[j, k] -= ratio * matrix[i, k]


@kernel
def _solve(run: Integration) -> float:
    """Replace the right side by the solution, and give that one's largest entry."""
    matrix, right = run.implicit.matrix, run.implicit.right
    size, largest = RADAU_STAGES * run.state_count, 0.0
    for i in range(size):
        best = run.implicit.pivots[i]
        right[i], right[best] = right[best], right[i]
        for j in range(i + 1, size):
            right[j] -= matrix[j, i] * right[i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            right[i] -= matrix[i, k] * right[k]
        right[i] /= matrix[i, i]
        largest = max(largest, abs(right[i])) if math.isfinite(right[i]) else math.inf
    return largest
