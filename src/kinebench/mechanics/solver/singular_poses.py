"""Stepping over a pose at which the equations are 0/0 but the motion is smooth.

A flat parallelogram and a cycloid's cusp are such poses. Rounding gives the series a false pole
there, so no step may end near one. A step goes as far past it as it began before it, and leaves
out the highest terms, which are the first that the false pole spoils.
"""

import math

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.mechanics.solver.events import crossing
from kinebench.mechanics.solver.state import BRIDGE, Integration
from kinebench.mechanics.solver.taylor import weighted_size

_VANISHED = 1e-4  # of the determinant at the step's start
_LOOK_AHEAD = 4.0  # in steps
_LARGEST_ERROR = 1e-6  # beyond which the pole is taken for a true one
_TOO_NEAR = (0.6, 1.5)  # a step's length, in distances to the pose


@linked_kernel
def plan_bridge(run: Integration) -> None:
    """The last of the watched rows is the determinant, as a share of its present value."""
    row, step = run.row_count - 1, min(run.step_limit, run.wanted_step)
    left, last_error = run.horizon - run.step_start, run.bridge_error
    distance = crossing(run, row, 1.0, min(_LOOK_AHEAD * step, left), _VANISHED)
    run.pose_distance = run.bridge_error = math.inf
    if not abs(run.step_series[run.step_order, row]) * distance**run.step_order < 0.01:
        return
    run.pose_distance = distance
    if step >= _TOO_NEAR[1] * distance and not run.uses_dormand_prince:
        return
    step, best = 2.0 * distance, 0
    for k in range(4, run.step_order + 1):
        error = (weighted_size(run, k) * step + weighted_size(run, k - 1)) * step ** (k - 1)
        if error < run.bridge_error:
            run.bridge_error, best = error, k
    # Going nearer lessens the error, until rounding takes over.
    is_at_best = 0.5 * last_error < run.bridge_error < _LARGEST_ERROR
    if run.bridge_error <= max(run.tolerance, 1e-12) or is_at_best:
        run.step_kind, run.step_order, run.step_limit, run.wanted_step = BRIDGE, best, step, step
    else:
        run.step_limit = min(run.step_limit, 0.5 * distance)


@kernel
def clear_of_pose(run: Integration, step: float) -> float:
    is_near = _TOO_NEAR[0] * run.pose_distance < step < _TOO_NEAR[1] * run.pose_distance
    return 0.5 * run.pose_distance if is_near else step
