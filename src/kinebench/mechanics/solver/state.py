"""The integrator's record, and what its steps have in common."""

from typing import Annotated

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.core.jit.structs import Array, Struct, offset_of
from kinebench.mechanics.model.sizes import MAX_COORDINATES
from kinebench.mechanics.solver.contact_state import MAX_MODES, Contacts
from kinebench.mechanics.solver.native import address_of, call_native, call_routine

LANES = 4  # in a batch; more are no faster
MAX_STATES = 2 * MAX_COORDINATES + 2  # with the work that is done
MAX_WATCHED = 200  # kinks, events, contacts and guards together
TOO_MANY_WATCHED = f"over {MAX_WATCHED} kinks, fractions and exponentials. Use fewer."
MAX_ROWS = MAX_STATES + MAX_WATCHED + LANES  # with room for a whole last vector
MAX_INPUTS = 1024
MAX_ORDER = 22
SPARE_ROW = MAX_ROWS - 1
RADAU_STAGES = 5
MAX_IMPLICIT_STATES = 32
_TINY = 1e-4  # of the largest state

DONE, BUSY, EVENT, NO_VALUE, COLLAPSED, CHATTERING, TOO_MANY_STEPS, STOPPED = range(8)
INSIDE, NO_MODES, JUMP, NO_MASS = range(8, 12)
TAYLOR, DORMAND_PRINCE, RADAU, BRIDGE = range(4)  # the kinds of step
NONE = -1

Vector = Annotated[Array[float], MAX_STATES]
WithModes = Annotated[Array[float], MAX_STATES + MAX_MODES]
_STAGES_SIZE = RADAU_STAGES * MAX_IMPLICIT_STATES
Watched = Annotated[Array[float], MAX_WATCHED]
# By order and row. The rows are the states, what is inside kinks, the events, two for each contact,
# the guards, and perhaps the determinant.
Series = Annotated[Array[float], (MAX_ORDER + 1, MAX_ROWS)]


class Stage(Struct):
    slopes: Vector


class Motion(Struct):
    """A start, until a lane has solved it, and then where and why that ended."""

    time: float
    state: WithModes
    status: int


class Implicit(Struct):
    """What implicit steps work with."""

    wait: int  # explicit steps between two trials
    marked_time: float  # where that wait began
    marked_steps: int
    explicit_step: float  # the mean since then
    step: float
    changes: Annotated[Array[float], _STAGES_SIZE]
    right: Annotated[Array[float], _STAGES_SIZE]
    pivots: Annotated[Array[int], _STAGES_SIZE]
    jacobian: Annotated[Array[float], (MAX_IMPLICIT_STATES, MAX_IMPLICIT_STATES)]
    matrix: Annotated[Array[float], (_STAGES_SIZE, _STAGES_SIZE)]


class Integration(Struct):
    """One lane, which solves one motion at a time."""

    series_routine: int  # each is a `Routine`'s address
    slopes_routine: int
    projection_routine: int  # 0 with no constraints
    measures_routine: int
    shorten_step_code: int  # addresses of the kernels that only some systems need
    pass_crossing_code: int
    begin_contacts_code: int
    watch_contacts_code: int
    change_modes_code: int
    implicit_step_code: int
    bridge_code: int
    try_dormand_prince_code: int
    check_dormand_prince_code: int
    scratch: int
    first_inputs: int  # addresses in the first lane
    first_series: int
    state_count: int
    size: int  # of a row of the solution: the states and the modes
    kink_count: int
    event_count: int
    stop_count: int  # the events after these are masses, which must not run out
    guard_count: int
    first_guard: int
    row_count: int
    order: int
    tolerance: float
    uses_dormand_prince: bool
    needs_series: bool
    stops_at_jumps: bool  # an event that jumps across zero counts
    touch_share: float  # of an event's size, within which a turning point counts; or 0
    most_steps: int
    start_time: float
    time_unit: float  # of the times that are asked for
    horizon: float  # no step goes past this time
    shortest_guarded: float  # a guard shortens no step below this
    is_from_zero: bool  # so the start says nothing of the motion's size
    is_angle: Annotated[Array[int], MAX_STATES]
    is_spin: Annotated[Array[int], MAX_STATES]  # the rate of a top's spin, or of what carries it
    guard_floors: Watched
    guard_shares: Watched

    taken: int  # how many motions the lanes have begun, as the first one counts for all
    motion: int  # the index of its own
    status: int
    # What the machine code reads: the time, the states, the modes, the kinks' signs, the parameters
    # and the momenta from before a step.
    inputs: Annotated[Array[float], MAX_INPUTS]
    signs: Watched  # of the kinks and then of the events
    flipped: int  # the last of those to change sign
    event: int  # the one that has just happened, until it is cleared
    fault: int  # the status that it ends with, once its rows are delivered
    before_change: Watched  # the events' values
    event_sizes: Watched
    peaks: Vector
    unit: float  # what stands for 1 when errors are weighed
    weights: Vector  # 1 over the size against which each state's error is measured
    wanted_step: float
    steps: int
    stalls: int
    next_implicit: int  # the step at which an implicit one is tried
    pose_distance: float  # the time to a singular pose
    bridge_error: float
    delivered: int
    logged_terms: int  # of each state's polynomial; 0 if no steps are logged
    log_stride: int
    logged: int  # how many numbers the log holds

    # The step that is being tried, or the last one. It ends at the inputs' time.
    step_start: float
    step_kind: int
    step_order: int
    step_series: Series  # in the time since its start
    step_limit: float
    trial_step: float
    tries: int
    is_good: bool  # what the check of the last try found
    crossed: int  # the kink, event or contact that it ends on
    series: Series  # at the inputs
    start: WithModes
    spare: Vector
    stages: Annotated[Array[Stage], 7]
    contacts: Contacts
    implicit: Implicit


_INPUTS_OFFSET = offset_of(Integration, "inputs")


@kernel
def call_kernel(run: Integration, code: int) -> None:
    """Call a linked kernel that takes the run, by its address."""
    call_native(code, address_of(run.inputs) - _INPUTS_OFFSET, 0, 0, 0)


@kernel
def polynomial(run: Integration, row: int, time: float) -> tuple[float, float]:
    """The row's value and slope, at a time since the step's start."""
    k = run.step_order
    value, slope = run.step_series[k, row], 0.0
    while k > 0:
        k -= 1
        value, slope = value * time + run.step_series[k, row], slope * time + value
    return value, slope


@kernel
def expand(run: Integration) -> None:
    """Work out the series in all lanes. One whose inputs have not changed gets the same again."""
    call_routine(run.series_routine, run.first_inputs, run.first_series, run.scratch)


@kernel
def evaluate(run: Integration, routine: int, results: Array[float]) -> None:
    call_routine(routine, address_of(run.inputs), address_of(results), run.scratch)


@kernel
def project(run: Integration) -> None:
    """Put the states back on the constraints, which a step leaves by about the tolerance."""
    if run.projection_routine != 0:
        for _ in range(2):
            evaluate(run, run.projection_routine, run.spare)
            for i in range(run.state_count):
                run.inputs[1 + i] = run.spare[i]


@kernel
def weigh(run: Integration) -> None:
    """Errors count against a state's largest size so far, or against 1 if that is more.

    In a system where nothing has come near 1, its largest state stands for 1. An angle's size is
    left out, since whole turns make it no less sensitive. A coordinate far smaller than the rest
    is measured more finely, down to where the rounding of the others would show.
    """
    has_grown = False
    for i in range(run.state_count):
        if abs(run.inputs[1 + i]) > run.peaks[i]:
            has_grown |= run.peaks[i] < 1.0 or not run.is_angle[i]
            run.peaks[i] = abs(run.inputs[1 + i])
    if has_grown:
        _weigh_by_peaks(run)


@linked_kernel
def _weigh_by_peaks(run: Integration) -> None:
    unit = 0.0
    for i in range(run.state_count):
        unit = max(unit, run.peaks[i])
    run.unit = unit = min(max(unit, 1e-12 if run.is_from_zero else 1e-100), 1.0)
    for i in range(run.state_count):
        own = max(run.peaks[i], run.peaks[min(i ^ 1, run.state_count - 1)])  # with its rate
        least = unit
        if 1e-13 * unit < own < _TINY * unit:
            least = max(own / _TINY, _TINY * unit)
        run.weights[i] = 1.0 / (least if run.is_angle[i] else max(run.peaks[i], least))
