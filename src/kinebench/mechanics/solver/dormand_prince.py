"""A step of the Dormand–Prince 5(4) pair, as in MATLAB's ode45, with Shampine's interpolation."""

import numpy as np

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.mechanics.solver.state import Integration, evaluate, project

INTERPOLATION_ORDER = 4
_SHORTEST = 1e-100
_TIMES = np.array([0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1])
_WEIGHTS = np.array(
    [
        [0, 0, 0, 0, 0, 0],
        [1 / 5, 0, 0, 0, 0, 0],
        [3 / 40, 9 / 40, 0, 0, 0, 0],
        [44 / 45, -56 / 15, 32 / 9, 0, 0, 0],
        [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0],
        [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0],
        [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
    ]
)
_ERROR = np.array([71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40])
# For each stage, its weight's terms in s, s², s³ and s⁴, where s is the share of the step.
_INTERPOLATION = np.array(
    [
        [1, -183 / 64, 37 / 12, -145 / 128],
        [0, 0, 0, 0],
        [0, 1500 / 371, -1000 / 159, 1000 / 371],
        [0, -125 / 32, 125 / 12, -375 / 64],
        [0, 9477 / 3392, -729 / 106, 25515 / 6784],
        [0, -11 / 7, 11 / 3, -55 / 28],
        [0, 3 / 2, -4, 5 / 2],
    ]
)


@linked_kernel
def try_dormand_prince(run: Integration) -> None:
    """Move the inputs to the step's end."""
    end = run.inputs[0]
    step = max(end - run.step_start, _SHORTEST)
    for stage in range(7):
        run.inputs[0] = run.step_start + _TIMES[stage] * step
        for i in range(run.state_count):
            slope = 0.0
            for earlier in range(stage):
                slope += _WEIGHTS[stage, earlier] * run.stages[earlier].slopes[i]
            run.inputs[1 + i] = run.start[i] + step * slope
        evaluate(run, run.slopes_routine, run.stages[stage].slopes)
    run.inputs[0] = end
    project(run)


@linked_kernel
def check_dormand_prince(run: Integration) -> None:
    """The try is good if the pair's two answers agree."""
    step, error = max(run.inputs[0] - run.step_start, _SHORTEST), 0.0
    for i in range(run.state_count):
        difference = 0.0
        for stage in range(7):
            difference += _ERROR[stage] * run.stages[stage].slopes[i]
        error += abs(difference) * step * run.weights[i] / run.tolerance
    run.wanted_step = step * (min(0.9 * error**-0.2, 4.0) if error < 1e3 else 0.2)
    run.is_good = error <= 1.0
    if run.is_good:
        interpolate(run, step)


@kernel
def interpolate(run: Integration, step: float) -> None:
    terms, run.step_order = run.step_series, INTERPOLATION_ORDER
    for i in range(run.state_count):
        terms[0, i], scale = run.start[i], 1.0
        for k in range(INTERPOLATION_ORDER):
            term = 0.0
            for stage in range(7):
                term += _INTERPOLATION[stage, k] * run.stages[stage].slopes[i]
            terms[k + 1, i] = term * scale
            scale /= step
