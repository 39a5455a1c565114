"""Kinks, events and guards: what may end a step early, read off their Taylor series."""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.mechanics.solver.state import NONE, Integration, expand, polynomial


@kernel
def limit_by_guards(run: Integration, step: float) -> float:
    """The step, shortened until no guard changes by more than it may."""
    for i in range(run.guard_count):
        row = run.row_count - run.guard_count + i
        allowed = max(run.guard_floors[i], run.guard_shares[i] * abs(run.step_series[0, row]))
        while step > run.shortest_guarded and reach(run, row, step) > allowed:
            step *= 0.7
    return step


@kernel
def limit_by_series(run: Integration, step: float) -> float:
    """The step, shortened until the series of the kinks and events hold all along it.

    The states' own series say nothing of these: sign(sin(40*t)) is a constant to them.
    """
    series, order = run.step_series, run.step_order
    for row in range(run.state_count, run.row_count - run.guard_count):
        last = abs(series[order, row])
        before_last = abs(series[order - 1, row])
        while step > run.shortest_guarded and order > 2:
            size = abs(series[0, row]) + reach(run, row, step)
            if not (last * step + before_last) * step ** (order - 1) > run.tolerance * size:
                break
            step *= 0.7
    return step


@kernel
def reach(run: Integration, row: int, step: float) -> float:
    """A bound on how far the row moves within the step."""
    bound = 0.0
    for k in range(run.step_order, 0, -1):
        bound = (bound + abs(run.step_series[k, row])) * step
    return bound


@kernel
def first_crossing(run: Integration, step: float) -> tuple[float, int]:
    """The step up to the first kink or event in it, and which that is."""
    first = NONE
    for i in range(run.kink_count + run.event_count):
        if run.signs[i] != 0.0:
            time = crossing(run, run.state_count + i, run.signs[i], step)
            if time <= step:
                step, first = time, i
    return step, first


@kernel
def crossing(run: Integration, row: int, sign: float, step: float) -> float:
    """The first time at which sign·u goes below zero, or more than `step`.

    With a bound on |u″|, each stride goes as far as u is sure to keep its sign. So it closes in
    quickly on a root from the near side, and skips no dip, however narrow.
    """
    series, order = run.step_series, run.step_order
    if sign * series[0, row] > reach(run, row, step):
        return math.inf
    bend = 1e-300
    for k in range(order, 1, -1):
        bend = bend * step + k * (k - 1) * abs(series[k, row])
    level = min(sign * series[0, row], 0.0)  # just after a crossing, rounding may leave it below
    time, nudge = 0.0, 2e-16 * max(step, abs(run.inputs[0]))
    while time < step:
        value, slope = polynomial(run, row, time)
        height, rise = sign * value - level, sign * slope
        if height < 0.0:
            return time
        root = math.sqrt(rise * rise + 2.0 * bend * height)
        stride = (rise + root) / bend if rise >= 0.0 else 2.0 * height / (root - rise)
        if not stride > nudge:
            stride, nudge = nudge, 2.0 * nudge
        time += stride
    return step if sign * polynomial(run, row, step)[0] < level else math.inf


@kernel
def set_sign(run: Integration, index: int, sign: float) -> None:
    run.signs[index] = sign
    if index < run.kink_count:
        run.inputs[1 + run.state_count + index] = sign


@kernel
def pass_kink(run: Integration, index: int) -> None:
    """An event that holds a sign() may jump across zero here, with no root to find."""
    terms, first = run.series, run.kink_count
    for i in range(first, first + run.event_count):
        run.before_kink[i] = terms[0, run.state_count + i]
    set_sign(run, index, -run.signs[index])
    expand(run)
    settle_signs(run)
    for i in range(first, first + run.event_count):
        value = terms[0, run.state_count + i]
        if value != run.before_kink[i] and value * run.signs[i] < 0.0:
            set_sign(run, i, -run.signs[i])
            run.event = i - first


@kernel
def settle_signs(run: Integration) -> None:
    """Give each kink and event the sign that it is about to have. Kinks may be nested."""
    for _ in range(run.kink_count + 2):
        # Values first: those at exactly zero go where the others' signs drive them.
        if not (correct_signs(run, 0) or correct_signs(run, run.order)):
            return
        expand(run)


@kernel
def correct_signs(run: Integration, depth: int) -> bool:
    terms, changed = run.series, False
    for i in range(run.kink_count + run.event_count):
        if i == run.flipped or (run.signs[i] != 0.0 and (depth > 0 or i >= run.kink_count)):
            continue
        for k in range(depth + 1):
            term = terms[k, run.state_count + i]
            if term != 0.0:
                if term * run.signs[i] <= 0.0:
                    set_sign(run, i, math.copysign(1.0, term))
                    changed = True
                break
    return changed
