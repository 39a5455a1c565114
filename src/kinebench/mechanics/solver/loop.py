"""The integrator's loop. Each lane steps on its own, but one call gives all their series."""

import math
from collections.abc import Sequence

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.core.jit.structs import Array
from kinebench.mechanics.solver.contact_state import MAX_CHANGES, MAX_CONTACT_ROWS
from kinebench.mechanics.solver.events import (
    fire,
    first_crossing,
    limit_by_guards,
    limit_by_series,
    note_events,
    pass_jumps,
    pass_poles,
    set_sign,
    settle_signs,
)
from kinebench.mechanics.solver.radau import FIRST_TRIAL, postpone_implicit_step
from kinebench.mechanics.solver.singular_poses import clear_of_pose
from kinebench.mechanics.solver.state import (
    BRIDGE,
    BUSY,
    CHATTERING,
    COLLAPSED,
    DONE,
    DORMAND_PRINCE,
    EVENT,
    LANES,
    NO_VALUE,
    NONE,
    RADAU,
    TAYLOR,
    TOO_MANY_STEPS,
    Integration,
    Motion,
    call_kernel,
    expand,
    polynomial,
    weigh,
)
from kinebench.mechanics.solver.taylor import check_taylor, taylor_reach, try_taylor

STEPS_PER_CALL = 5000  # then Python gets a turn, to notice Ctrl-C
_MAX_TRIES = 200
_MAX_STALLS = 1000
_NEVER = 2**62
_FULL_LOG = MAX_CHANGES - 2 * MAX_CONTACT_ROWS
_CLOCK_RESOLUTION = 1e-15  # as a share of the time


def advance(
    runs: Array[Integration],
    motions: Sequence[Motion],
    times: Sequence[float],
    states: Array[float],
    log: Array[float],
) -> bool:
    """Fill in the states at `times`, row after row and motion after motion. True when done.

    Each stage goes through all the lanes, so that the processor can overlap their work.
    """
    first = runs[0]
    for _ in range(STEPS_PER_CALL):
        for run in runs:
            if run.status != BUSY and first.taken < len(motions):
                begin(run, motions[first.taken], first.taken)
                first.taken += 1
            if run.status == BUSY and run.tries == 0:
                deliver(run, times, states)
                run.status = status_of(run, len(times))
        for run in runs:
            if run.status == BUSY and run.tries == 0:
                plan_step(run)
        is_done = first.taken == len(motions)
        for run in runs:
            if run.status == BUSY:
                try_step(run)
            if run.status == BUSY:
                is_done = False
            elif run.motion != NONE:
                end(run, motions[run.motion])
        if is_done:
            return True
        if first.needs_series:
            expand(first)
        for run in runs:
            if run.status == BUSY:
                check_step(run)
        has_stepped = first.status == BUSY and first.tries == 0
        if has_stepped and first.logged_terms > 0 and first.steps % first.log_stride == 0:
            log_step(first, log)
        if first.contacts.change_count > _FULL_LOG:
            break
    return False


@linked_kernel
def begin(run: Integration, motion: Motion, index: int) -> None:
    run.motion, run.status, run.inputs[0], run.is_from_zero = index, BUSY, motion.time, True
    for i in range(run.state_count):
        run.inputs[1 + i], run.peaks[i] = motion.state[i], -1.0  # so even 0 is a new peak
        run.is_from_zero &= motion.state[i] == 0.0
    run.wanted_step = 1e-4 * (run.horizon - motion.time)
    run.flipped = run.event = run.fault = run.crossed = NONE
    run.start_time, run.step_kind = motion.time, TAYLOR
    run.pose_distance = run.bridge_error = math.inf
    run.steps = run.stalls = run.tries = run.delivered = 0
    for i in range(run.kink_count + run.event_count):
        set_sign(run, i, 0.0)
        run.event_sizes[i] = 0.0
    postpone_implicit_step(run, FIRST_TRIAL if run.implicit_step_code != 0 else _NEVER)
    if run.contacts.count > 0:
        weigh(run)
        call_kernel(run, run.begin_contacts_code)
    expand(run)
    if run.kink_count + run.event_count > 0:  # with nothing crossed, this only settles their signs
        call_kernel(run, run.pass_crossing_code)


@kernel
def end(run: Integration, motion: Motion) -> None:
    motion.status, motion.time = run.status, run.inputs[0]
    for i in range(run.size):
        motion.state[i] = run.inputs[1 + i]


@kernel
def deliver(run: Integration, times: Sequence[float], states: Array[float]) -> None:
    while run.delivered < len(times) and times[run.delivered] * run.time_unit <= run.inputs[0]:
        time = times[run.delivered] * run.time_unit
        at = (run.motion * len(times) + run.delivered) * run.size
        for i in range(run.state_count):
            if time == run.inputs[0]:
                states[at + i] = run.inputs[1 + i]
            else:
                states[at + i] = polynomial(run, i, time - run.step_start)[0]
        for i in range(run.state_count, run.size):
            states[at + i] = run.inputs[1 + i] if time == run.inputs[0] else run.start[i]
        run.delivered += 1


@kernel
def log_step(run: Integration, log: Array[float]) -> None:
    """Log the step's start and end, each state's polynomial in its share, and the modes."""
    at, terms = run.logged + 2, run.logged_terms
    log[at - 2], log[at - 1] = run.step_start, run.inputs[0]
    for i in range(run.state_count):
        scale = 1.0
        for k in range(terms):
            log[at + k] = run.step_series[k, i] * scale if k <= run.step_order else 0.0
            scale *= run.inputs[0] - run.step_start
        at += terms
    for i in range(run.state_count, run.size):
        log[at + i - run.state_count] = run.start[i]
    run.logged = at + run.size - run.state_count


@kernel
def status_of(run: Integration, rows: int) -> int:
    if run.stalls >= _MAX_STALLS:
        return COLLAPSED if run.crossed == NONE else CHATTERING
    if run.delivered == rows:
        return DONE
    if run.fault != NONE:
        return run.fault
    if run.event != NONE:
        return EVENT
    return TOO_MANY_STEPS if run.steps > run.most_steps else BUSY


@linked_kernel
def plan_step(run: Integration) -> None:
    """What all tries of a step share: its start, its series and how far that reaches."""
    run.step_start = run.inputs[0]
    for i in range(run.size):
        run.start[i] = run.inputs[1 + i]
    weigh(run)
    if run.steps >= run.next_implicit:
        call_kernel(run, run.implicit_step_code)
    if run.step_kind != RADAU:
        plan_explicit_step(run)
    if run.contacts.count > 0 and run.status == BUSY:
        call_kernel(run, run.watch_contacts_code)


@kernel
def plan_explicit_step(run: Integration) -> None:
    order, limit, time = run.order, math.inf, run.step_start
    run.step_kind = DORMAND_PRINCE if run.uses_dormand_prince else TAYLOR
    if run.needs_series:
        order, limit = taylor_reach(run)
        if order == 0:
            run.status = NO_VALUE
        # No series reaches past the zero of |x|^1.5. So close to it, a straight line does.
        if limit < _CLOCK_RESOLUTION * time:
            order, limit = 1, _CLOCK_RESOLUTION * time
        for first in range(0, run.row_count, LANES):  # blocks of a fixed size copy quickest
            for k in range(order + 1):
                for i in range(LANES):
                    run.step_series[k, first + i] = run.series[k, first + i]
    run.step_order, run.step_limit = order, limit
    if run.bridge_code != 0:
        call_kernel(run, run.bridge_code)


@kernel
def try_step(run: Integration) -> None:
    """Move the inputs as far as the method and all that is watched allow."""
    time = run.step_start
    run.trial_step, run.crossed = min(run.wanted_step, run.step_limit, run.horizon - time), NONE
    if run.row_count > run.state_count:
        call_kernel(run, run.shorten_step_code)
    end = run.horizon if run.trial_step >= run.horizon - time else time + run.trial_step
    if run.tries == _MAX_TRIES or (end == time and run.crossed == NONE):
        run.status = COLLAPSED
        return
    run.inputs[0] = end
    if run.step_kind == DORMAND_PRINCE:
        call_kernel(run, run.try_dormand_prince_code)
    else:
        try_taylor(run, end - time)


@linked_kernel
def shorten_step(run: Integration) -> None:
    """Cut the trial step to what the watched rows allow, and note the one that it ends on."""
    step = run.trial_step
    if run.step_kind != BRIDGE:
        step = limit_by_guards(run, step)
    if run.step_kind <= DORMAND_PRINCE:
        step = limit_by_series(run, step)
    run.trial_step, run.crossed = first_crossing(run, clear_of_pose(run, step))


@linked_kernel
def check_step(run: Integration) -> None:
    """Go back for a shorter try, or else pass what the step ended on."""
    step, wanted, crossed = run.inputs[0] - run.step_start, run.wanted_step, run.crossed
    if run.step_kind == DORMAND_PRINCE:
        call_kernel(run, run.check_dormand_prince_code)
    else:
        run.is_good = run.step_kind == RADAU or check_taylor(run, step)
    if not run.is_good:
        run.tries += 1
        run.inputs[0] = run.step_start
        for i in range(run.state_count):
            run.inputs[1 + i] = run.start[i]
        return
    run.steps, run.tries, run.flipped = run.steps + 1, 0, crossed
    is_stall = step < run.shortest_guarded
    if crossed != NONE:  # it was cut short for no fault of its own
        run.wanted_step = wanted
    is_contact = crossed >= run.kink_count + run.event_count  # bounces pile up, and then they end
    if not is_stall:
        run.stalls = 0
    elif not is_contact or step <= 10 * _CLOCK_RESOLUTION * run.inputs[0]:
        run.stalls += 1
    if crossed != NONE or run.kink_count + run.event_count > 0:
        call_kernel(run, run.pass_crossing_code)


@linked_kernel
def pass_crossing(run: Integration) -> None:
    crossed, count = run.crossed, run.kink_count + run.event_count
    if 0 <= crossed < count:
        set_sign(run, crossed, -run.signs[crossed])
    if run.kink_count <= crossed < count:
        fire(run, crossed)
    elif crossed != NONE:
        note_events(run)
        if crossed < run.kink_count:
            expand(run)
            settle_signs(run, run.kink_count)
        if run.contacts.count > 0:
            call_kernel(run, run.change_modes_code)
        pass_jumps(run)
        for i in range(run.kink_count, count):
            if run.signs[i] == 0.0:  # a short step will show which way it leaves zero
                run.wanted_step = min(run.wanted_step, 1e-4 * (run.horizon - run.start_time))
        if run.step_kind == RADAU:  # a quick transient follows
            run.step_kind = TAYLOR
            postpone_implicit_step(run, FIRST_TRIAL)
    pass_poles(run)
    settle_signs(run, count)
