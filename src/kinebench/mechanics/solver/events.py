"""Kinks, events, contacts and guards: what may end a step early, read off their Taylor series."""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.mechanics.solver.contact_state import ACTIVE, STEP
from kinebench.mechanics.solver.state import (
    NO_MASS,
    NONE,
    SPARE_ROW,
    Integration,
    expand,
    polynomial,
)

_SAME_INSTANT = 1e-10  # as a share of the step
_DEEPEST_TOUCH = 0.05  # of the band about zero; a turning point further past zero is a crossing


@kernel
def limit_by_guards(run: Integration, step: float) -> float:
    """The step, shortened until no guard changes by more than it may."""
    for i in range(run.guard_count):
        row = run.first_guard + i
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
    for row in range(run.state_count, run.first_guard):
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
    """The step up to the first kink, event or contact in it, and which of the watched that is."""
    first, events_end = NONE, run.kink_count + run.event_count
    for i in range(events_end, events_end + 2 * run.contacts.count):
        time = end_of_mode(run, run.state_count + i, step)
        is_gap = (i - events_end) % 2 == 0 and run.contacts.each[(i - events_end) // 2].kind <= STEP
        if is_gap and 0.0 < time < step:
            time = without_overshoot(run, time)
        if time <= step:
            step, first = time, i
    for i in range(events_end):
        row, sign, is_event = run.state_count + i, run.signs[i], i >= run.kink_count
        if sign == 0.0 or (is_event and is_at_a_pole(run, row, step)):
            continue
        # An event that comes with an impact or a lift-off goes first.
        reached = step * (1.0 + _SAME_INSTANT) if is_event and first >= events_end else step
        time = crossing(run, row, sign, reached, 0.0)
        if is_event and run.touch_share > 0.0:
            turn = touch(run, i, reached)
            time = turn if turn <= reached else time
        if time <= reached:
            step, first = min(time, step), i
    return step, first


@kernel
def is_at_a_pole(run: Integration, row: int, step: float) -> bool:
    if step > run.shortest_guarded:
        return False
    series, order = run.step_series, run.step_order
    size = abs(series[0, row]) + abs(series[1, row] * step)
    return not abs(series[order, row]) * step**order <= 0.01 * size


@kernel
def end_of_mode(run: Integration, row: int, step: float) -> float:
    """When a row that may start at zero goes below it. Dividing by tᵏ leaves a plain root."""
    series, order, leading = run.step_series, run.step_order, 0
    while leading <= order and series[leading, row] == 0.0:
        leading += 1
    if leading > order:
        return math.inf
    if series[leading, row] < 0.0:
        return 0.0
    for k in range(order + 1):
        series[k, SPARE_ROW] = series[k + leading, row] if k + leading <= order else 0.0
    return crossing(run, SPARE_ROW, 1.0, step, 0.0)


@kernel
def without_overshoot(run: Integration, time: float) -> float:
    """A crossing is found a rounding late, which would add a little speed to every bounce."""
    value, slope = polynomial(run, SPARE_ROW, time)
    return time - min(value / slope, 1e-9 * time) if value < 0.0 and slope < 0.0 else time


@kernel
def touch(run: Integration, index: int, step: float) -> float:
    """When an event turns back at zero, as near to it as the solution's error allows."""
    series, row, sign = run.step_series, run.state_count + index, run.signs[index]
    if run.steps == 0 or series[0, row] * series[2, row] <= 0.0:  # it is not rising to a pole
        run.event_sizes[index] = max(run.event_sizes[index], abs(series[0, row]))
    band = run.touch_share * run.event_sizes[index]
    time = 0.0 if sign * series[0, row] <= band else crossing(run, row, sign, step, band)
    if time > step:
        return math.inf
    value, slope = polynomial(run, row, time)
    bend = 0.0
    for k in range(run.step_order, 1, -1):
        bend = bend * time + k * (k - 1) * series[k, row]
    wait = -slope / bend
    is_turning = sign * slope < 0.0 < sign * bend
    if not (is_turning and sign * (value + slope * wait / 2) >= -_DEEPEST_TOUCH * band):
        return math.inf
    last_slope = polynomial(run, row, time + wait)[1]
    return time + wait - last_slope / bend if abs(last_slope) < 0.01 * abs(slope) else math.inf


@kernel
def crossing(run: Integration, row: int, sign: float, step: float, floor: float) -> float:
    """The first time at which sign·u goes below `floor`, or more than `step`.

    With a bound on |u″|, each stride goes as far as u is sure to keep its sign. So it closes in
    quickly on a root from the near side, and skips no dip, however narrow.
    """
    series, order = run.step_series, run.step_order
    if sign * series[0, row] - floor > reach(run, row, step):
        return math.inf
    bend = 1e-300
    for k in range(order, 1, -1):
        bend = bend * step + k * (k - 1) * abs(series[k, row])
    level = min(sign * series[0, row], floor)  # just after a crossing, rounding may leave it below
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
        run.inputs[1 + run.size + index] = sign


@kernel
def fire(run: Integration, index: int) -> None:
    if index - run.kink_count < run.stop_count:
        run.event = index - run.kink_count
    else:
        run.fault = NO_MASS


@kernel
def note_events(run: Integration) -> None:
    for i in range(run.kink_count, run.kink_count + run.event_count):
        run.before_change[i] = run.series[0, run.state_count + i]


@kernel
def pass_jumps(run: Integration) -> None:
    """At a kink or an impact, an event may jump onto zero or across it, with no root to find."""
    for i in range(run.kink_count, run.kink_count + run.event_count):
        before, value = run.before_change[i], run.series[0, run.state_count + i]
        band = run.touch_share * max(run.event_sizes[i], abs(before))
        if value != before and value * run.signs[i] < 0.0:
            set_sign(run, i, -run.signs[i])
            if run.stops_at_jumps or abs(before) <= band:
                fire(run, i)
        if run.signs[i] != 0.0 and abs(value) <= band < abs(before):
            fire(run, i)


@kernel
def pass_poles(run: Integration) -> None:
    """An event that has changed sign unseen, and comes toward zero, has been through a pole."""
    for i in range(run.kink_count, run.kink_count + run.event_count):
        value, slope = run.series[0, run.state_count + i], run.series[1, run.state_count + i]
        if i != run.flipped and value * run.signs[i] < 0.0 < slope * run.signs[i]:
            set_sign(run, i, -run.signs[i])


@kernel
def settle_signs(run: Integration, count: int) -> None:
    """Give the first `count` kinks and events the signs that they are about to have."""
    for _ in range(run.kink_count + 2):  # kinks may be nested
        # Values first: those at exactly zero go where the others' signs drive them.
        if not (correct_signs(run, count, 0) or correct_signs(run, count, run.order)):
            return
        expand(run)


@kernel
def correct_signs(run: Integration, count: int, depth: int) -> bool:
    terms, changed = run.series, False
    for i in range(count):
        if i == run.flipped or (run.signs[i] != 0.0 and (depth > 0 or i >= run.kink_count)):
            continue
        # What a contact holds at zero has only rounding for its later terms.
        for k in range(1 if i >= run.kink_count and has_active_contact(run) else depth + 1):
            term = terms[k, run.state_count + i]
            if term != 0.0:
                if term * run.signs[i] <= 0.0:
                    set_sign(run, i, math.copysign(1.0, term))
                    changed = True
                break
    return changed


@kernel
def has_active_contact(run: Integration) -> bool:
    is_active = False
    for i in range(run.contacts.count):
        is_active |= run.inputs[run.contacts.each[i].mode + ACTIVE] != 0.0
    return is_active
