"""Reading the contacts off their series: what counts as zero, and when a mode ends.

At a change of mode, a series starts at zero. Its sign is then that of its first term which is more
than rounding. The same reading chooses the modes and watches them, so the two cannot disagree.
"""

import math

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.core.jit.structs import Array
from kinebench.mechanics.solver.contact_state import (
    ACTIVE,
    DIRECTION,
    FRICTION,
    HELD,
    LOAD,
    SWITCH,
    TURNING,
    ContactState,
)
from kinebench.mechanics.solver.state import (
    NO_MODES,
    NONE,
    RADAU,
    SPARE_ROW,
    Integration,
    evaluate,
    expand,
)
from kinebench.mechanics.solver.taylor import taylor_reach

# As shares of the motion's own sizes.
GAP_SHARE = 1e-12
_RATE_SHARE = _FORCE_SHARE = 1e-10
_STILL_SHARE = 1e-14
# A slip in a plane turns ever faster as it nears zero. So it ends at this many times the least
# rate, and keeps the direction in which it began until it has that many.
_PLANAR_STOP, _PLANAR_START = 100.0, 1000.0


@linked_kernel
def measure(run: Integration) -> None:
    evaluate(run, run.measures_routine, run.contacts.measures.momenta)
    _set_thresholds(run)


@linked_kernel
def _set_thresholds(run: Integration) -> None:
    """What each contact takes for zero."""
    contacts, measures = run.contacts, run.contacts.measures
    load, span = max(contacts.peak_load, measures.load), run.horizon - run.start_time
    speed, coming = max(contacts.peak_speed, measures.speed), max(load, contacts.coming_load)
    for i in range(contacts.count):
        contact = contacts.each[i]
        acceleration_unit = steepness = length = force = margin = 0.0
        for j in range(contact.row, contact.row + contact.width):
            row = measures.rows[j]
            acceleration_unit = max(acceleration_unit, row.acceleration_unit)
            force, margin = max(force, coming * row.force_unit), margin + abs(row.force)
            for k in range(contacts.coordinate_count):
                steepness += abs(row.gradient[k])
                length += abs(row.gradient[k]) * max(run.peaks[2 * k], abs(run.inputs[1 + 2 * k]))
        row, acceleration = measures.rows[contact.row], load * acceleration_unit
        length += min(steepness, (speed * acceleration_unit + acceleration * span) * span)
        contact.least_gap = GAP_SHARE * length + 1e-15 * abs(row.rate * run.inputs[0])
        contact.least_rate = _RATE_SHARE * (
            speed * acceleration_unit + math.sqrt(acceleration * length)
        )
        contact.least_acceleration = _FORCE_SHARE * coming * acceleration_unit
        contact.least_margin = _FORCE_SHARE * force
        if contact.kind == FRICTION:  # its margin is h² − μ²
            contact.least_margin *= abs(row.strength) + margin + contact.least_margin


@linked_kernel
def find_timescale(run: Integration) -> None:
    """The time within which the series of the states and of the contacts all converge."""
    order, time = taylor_reach(run)
    contacts, first = run.contacts, run.contacts.each[0].series
    contacts.timescale = min(time, run.horizon - run.start_time)
    for row in range(first, first + 2 * contacts.count):
        last = abs(run.series[order, row])
        for _ in range(60 if last > 0.0 else 0):
            if not last * contacts.timescale**order > 1e-3 * _size_of(run, row, 0, order):
                break
            contacts.timescale *= 0.5
    contacts.coming_load = _coming_load(run, order)
    _set_thresholds(run)


@kernel
def _coming_load(run: Integration, order: int) -> float:
    """The forces may all be zero just now, and their later terms have rounding even so."""
    contacts, measures, load = run.contacts, run.contacts.measures, 0.0
    for k in range(contacts.coordinate_count):
        if measures.acceleration_units[k] > 0.0:
            change = _size_of(run, 2 * k + 1, 1, order)
            load = max(load, change / measures.acceleration_units[k])
    for i in range(contacts.count):
        contact = contacts.each[i]
        unit, force = (
            measures.rows[contact.row].force_unit,
            _size_of(run, contact.series + 1, 0, order),
        )
        if unit > 0.0 and is_active(run, contact):
            load = max(load, (math.sqrt(force) if contact.kind == FRICTION else force) / unit)
    return load


@kernel
def _size_of(run: Integration, row: int, first: int, order: int) -> float:
    """The sum of a series' terms from `first` on, over the timescale."""
    size = 0.0
    for k in range(order, first - 1, -1):
        size = size * run.contacts.timescale + abs(run.series[k, row])
    return size


@kernel
def is_active(run: Integration, contact: ContactState) -> bool:
    return run.inputs[contact.mode + ACTIVE] != 0.0


@kernel
def is_touching(run: Integration, contact: ContactState) -> bool:
    """A loose tolerance leaves a closed contact a little further off."""
    slack = 1e4 if is_active(run, contact) else 1.0
    return run.contacts.measures.rows[contact.row].gap <= slack * contact.least_gap


@kernel
def is_still(run: Integration, contact: ContactState) -> bool:
    rows, slack = run.contacts.measures.rows, 100.0 if is_active(run, contact) else 1.0
    if contact.width == 1:
        return abs(rows[contact.row].rate) <= slack * contact.least_rate
    speed = math.hypot(rows[contact.row].rate, rows[contact.row + 1].rate)
    return speed <= 2 * _PLANAR_STOP * contact.least_rate


@kernel
def is_sliding(run: Integration, contact: ContactState) -> bool:
    return contact.kind == FRICTION and run.inputs[contact.mode + HELD] == 0.0


@kernel
def leading_order(
    run: Integration, series: Array[float], order: int, row: int, first: int, least: float
) -> int:
    """The first order, from `first` on, whose term is more than `least`. NONE if there is none."""
    power = 1.0
    for k in range(first, order + 1):
        if abs(series[k, row]) * power > least:
            return k
        power *= run.contacts.timescale
    return NONE


@kernel
def motion_order(
    run: Integration, series: Array[float], order: int, contact: ContactState, slack: float
) -> int:
    """The leading order of a gap or a slip."""
    first = 0 if contact.kind == FRICTION else 1
    if first == 1 and not is_touching(run, contact):
        return 0
    if not is_still(run, contact):
        return first
    least = slack * contact.least_acceleration
    return leading_order(run, series, order, contact.series, first + 1, least)


@kernel
def margin_order(run: Integration, series: Array[float], order: int, contact: ContactState) -> int:
    return leading_order(run, series, order, contact.series + 1, 0, contact.least_margin)


@linked_kernel
def watch_contacts(run: Integration) -> None:
    """Leave in the step's series only what must stay above zero, with its rounding taken out."""
    contacts, series, order = run.contacts, run.step_series, run.step_order
    if run.step_kind == RADAU:
        contacts.timescale = run.step_limit
    else:
        find_timescale(run)
    measure(run)
    contacts.peak_load = max(contacts.peak_load, contacts.measures.load)
    contacts.peak_speed = max(contacts.peak_speed, contacts.measures.speed)
    for i in range(contacts.count):
        contact, motion, margin = contacts.each[i], NONE, NONE
        if is_active(run, contact) or contact.kind == SWITCH:
            margin = margin_order(run, series, order, contact)
        elif contact.kind != LOAD:
            motion = motion_order(run, series, order, contact, 1.0)
        _clear_below(run, contact.series, motion)
        _clear_below(run, contact.series + 1, margin)
        if contact.is_cornered:
            _watch_other_side(run, contact)
        if contact.is_poised:
            _watch_poise(run, contact)
        if contact.width == 2 and not is_active(run, contact):
            _watch_planar_slip(run, contact)
        if is_sliding(run, contact) and contacts.measures.determinant < 0.0:
            run.status = NO_MODES
    _hold_still(run)


@kernel
def _clear_below(run: Integration, row: int, leading: int) -> None:
    for k in range(run.step_order + 1 if leading == NONE else leading):
        run.step_series[k, row] = 0.0


@kernel
def _watch_other_side(run: Integration, contact: ContactState) -> None:
    """A corner is left by either side. The other side's force takes the row of the closed gap."""
    turn_side(run, contact)
    for k in range(run.step_order + 1):
        run.step_series[k, contact.series] = run.series[k, contact.series + 1]
    _clear_below(run, contact.series, margin_order(run, run.series, run.step_order, contact))
    turn_side(run, contact)
    keep_explicit(run)


@kernel
def _watch_poise(run: Integration, ridge: ContactState) -> None:
    """The mode ends at once when the sides differ by more than `change_modes` allows."""
    _clear_below(run, ridge.series + 1, NONE)
    run.step_series[0, ridge.series + 1] = -abs(tilt(run, ridge, 2.0))
    keep_explicit(run)


@kernel
def tilt(run: Integration, ridge: ContactState, slack: float) -> float:
    """1 if a held ridge's present side pulls harder than the other, −1 if less, and else 0."""
    series, margin = run.step_series, ridge.series + 1
    turn_side(run, ridge)
    for k in range(run.order + 1):
        series[k, SPARE_ROW] = run.series[k, margin]
    turn_side(run, ridge)
    for k in range(run.order + 1):
        series[k, SPARE_ROW] -= run.series[k, margin]
    order = leading_order(run, series, run.order, SPARE_ROW, 0, slack * ridge.least_margin)
    return 0.0 if order == NONE else math.copysign(1.0, series[order, SPARE_ROW])


@kernel
def turn_side(run: Integration, step: ContactState) -> None:
    """Get the series of a step's other side, for the same state."""
    run.inputs[step.mode + DIRECTION] *= -1.0
    expand(run)


@kernel
def keep_explicit(run: Integration) -> None:
    """An implicit step has no series for a corner's other side, so the next must not be one."""
    run.next_implicit = max(run.next_implicit, run.steps + 2)


@kernel
def _watch_planar_slip(run: Integration, contact: ContactState) -> None:
    series, row = run.step_series, contact.series
    if run.inputs[contact.mode + TURNING] != 0.0:
        series[0, row] -= _PLANAR_STOP * contact.least_rate
        return
    for k in range(run.step_order + 1):
        series[k, row + 1] = -series[k, row]
    series[0, row + 1] += _PLANAR_START * contact.least_rate


@kernel
def _hold_still(run: Integration) -> None:
    """A coordinate whose forces cancel would creep by their rounding."""
    contacts, series = run.contacts, run.step_series
    for k in range(contacts.coordinate_count):
        least = _STILL_SHARE * contacts.measures.load * contacts.measures.acceleration_units[k]
        is_slow = abs(series[0, 2 * k + 1]) <= 1e-3 * least * contacts.timescale
        if is_slow and leading_order(run, series, run.step_order, 2 * k + 1, 1, least) == NONE:
            _clear_below(run, 2 * k + 1, NONE)
            for power in range(1, run.step_order + 1):
                series[power, 2 * k] = 0.0
