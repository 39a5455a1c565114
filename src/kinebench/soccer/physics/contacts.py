"""Things that rest or push against each other. Their impulses are solved along with the wheels."""

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.block import solve_block
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, MAX_CONTACTS, Model
from kinebench.soccer.physics.pairs import (
    RESTING_SPEED,
    SLOP,
    closing_speed,
    measure,
    note_touch,
    push_apart,
)
from kinebench.soccer.physics.scalars import clamp, length
from kinebench.soccer.physics.state import Pair, State

# An overlap, as of a ball dropped on a robot, is undone gently so that no wall is skipped.
_MAX_SHIFT = 0.002
_HARMLESS_OVERLAP = 1e-6
# A pair this deep is not left to a bounce, which the step's forces may keep on putting off.
_SUNK = 1e-4


@kernel
def find_contacts(model: Model, state: State, fastest: float) -> None:
    """Make a block's row for each touching pair, unless it closes faster than `fastest`."""
    block = state.block
    block.count = 0
    for i in range(state.pair_count):
        pair = state.pairs[i]
        measure(model, state, pair)
        will_bounce = closing_speed(state, pair) > fastest and pair.gap > -_SUNK
        if pair.gap >= SLOP or will_bounce or block.count == MAX_CONTACTS:
            pair.impulse = 0.0
            continue
        note_touch(model, state, pair)
        row = block.rows[block.count]
        row.pair, row.impulse = i, 0.0
        row.allowed_speed = clamp(pair.gap / state.span, 0.0, 0.5 * RESTING_SPEED)
        for j in range(block.count + 1):
            other = block.rows[j]
            both = coupling(model, pair, state.pairs[other.pair])
            row.coupling[j] = other.coupling[block.count] = both
        block.count += 1


@kernel
def coupling(model: Model, one: Pair, two: Pair) -> float:
    """How fast a unit impulse in one pair opens the gap of another, through the bodies of both."""
    first, second = model.bodies[one.body], model.bodies[one.other]
    shared = first.inverse_mass * ((one.body == two.body) - (one.body == two.other))
    shared += second.inverse_mass * ((one.other == two.other) - (one.other == two.body))
    turning = second.inverse_inertia * one.arm * two.arm if one.other == two.other else 0.0
    return shared * (one.normal_x * two.normal_x + one.normal_y * two.normal_y) + turning


@kernel
def undo_overlaps(model: Model, state: State) -> None:
    """Move the bodies apart and leave their speeds alone, which adds no energy."""
    if state.block.count == 0:
        return
    block, deepest = state.block, 0.0
    for i in range(block.count):
        row = block.rows[i]
        row.excess = min(-state.pairs[row.pair].gap, _MAX_SHIFT)
        deepest = max(deepest, row.excess)
    if deepest < _HARMLESS_OVERLAP:
        return
    solve_block(block)
    for index in range(BALL, FIRST_ROBOT + model.robot_count):
        x = y = turn = 0.0
        for i in range(block.count):
            pair, push = state.pairs[block.rows[i].pair], block.rows[i].impulse
            push *= (pair.body == index) - (pair.other == index)
            x, y, turn = x + push * pair.normal_x, y + push * pair.normal_y, turn + push * pair.arm
        mass, body = model.bodies[index], state.bodies[index]
        shift = length(x, y) * mass.inverse_mass + abs(turn) * mass.inverse_inertia * mass.radius
        share = _MAX_SHIFT / max(shift, _MAX_SHIFT)
        body.x += share * x * mass.inverse_mass
        body.y += share * y * mass.inverse_mass
        body.heading += share * turn * mass.inverse_inertia
        state.clearance -= share * shift


@kernel
def guess_contacts(model: Model, state: State) -> None:
    """Apply the last step's impulses as a first guess."""
    for i in range(state.block.count):
        row = state.block.rows[i]
        pair = state.pairs[row.pair]
        row.impulse = pair.impulse
        push_apart(model, state, pair, pair.impulse)


@kernel
def solve_contacts(model: Model, state: State) -> None:
    """Correct the impulses so that no gap more than closes, and unsettle the bodies they move."""
    block = state.block
    for i in range(block.count):
        row = block.rows[i]
        row.excess = closing_speed(state, state.pairs[row.pair]) - row.allowed_speed
        row.applied = row.impulse
    if block.count > 1:
        solve_block(block)
    else:  # one contact is by far the commonest case
        row = block.rows[0]
        row.impulse = max(row.impulse + row.excess / row.coupling[0], 0.0)
    for i in range(block.count):
        row = block.rows[i]
        pair, change = state.pairs[row.pair], row.impulse - row.applied
        pair.impulse = row.impulse
        push_apart(model, state, pair, change)
        for index in (pair.body, pair.other):
            state.bodies[index].unsettled += abs(change) * model.bodies[index].inverse_mass


@kernel
def end_rattle(model: Model, state: State) -> None:
    """Stop all touching pairs at once, which is where a squeezed ball's endless bounces lead."""
    find_contacts(model, state, 1e9)
    solve_contacts(model, state)
    for i in range(state.pair_count):
        state.pairs[i].impulse = 0.0  # a blow is no guess at the next step's push
