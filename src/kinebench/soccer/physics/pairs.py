"""Which things are near each other, and the geometry and impulses between two of them.

Only pairs within SKIN of each other are listed. The list holds until the bodies together have moved
as far as the least gap of the others, so most steps look at no wall at all.
"""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, GROUND, Model, Wall
from kinebench.soccer.physics.notch import BACK, RIGHT, WHOLE, ball_from_piece
from kinebench.soccer.physics.scalars import clamp, length
from kinebench.soccer.physics.state import NO_WALL, Pair, State

SKIN = 0.04
# The list is made again after this much travel at the latest, so that it drops what has parted.
_FAR = 4 * SKIN
# A pair within this gap is touching.
SLOP = 0.0005
# Slower than this, two things come to rest against each other without a bounce. The longest
# physics step at this speed stays within SLOP.
RESTING_SPEED = 0.02
# Only a touch on the inner face of a goal's back wall counts, not one from behind or on its end.
_HEAD_ON = 0.999999


@kernel
def find_pairs(model: Model, state: State) -> None:
    state.pair_count = 0
    state.clearance = _FAR
    end = FIRST_ROBOT + model.robot_count
    for index in range(FIRST_ROBOT if state.ball_held else BALL, end):
        body, radius = state.bodies[index], model.bodies[index].radius + SLOP
        if body.is_off:
            continue
        least_square = math.inf
        for wall in range(model.wall_count):
            dx, dy = offset_from_wall(model.walls[wall], body.x, body.y)
            if dx * dx + dy * dy < (radius + SKIN) ** 2:
                add_pair(state, index, GROUND, wall, WHOLE)
            else:
                least_square = min(least_square, dx * dx + dy * dy)
        state.clearance = min(state.clearance, math.sqrt(least_square) - radius)
        for other in range(index + 1, end):
            if state.bodies[other].is_off:
                continue
            dx, dy = body.x - state.bodies[other].x, body.y - state.bodies[other].y
            gap = length(dx, dy) - radius - model.bodies[other].radius
            if gap >= SKIN:
                state.clearance = min(state.clearance, gap)
                continue
            is_notched = index == BALL and model.bodies[other].notch_half_width > 0.0
            for piece in range(BACK, RIGHT + 1) if is_notched else range(WHOLE, WHOLE + 1):
                add_pair(state, index, other, NO_WALL, piece)


@kernel
def add_pair(state: State, body: int, other: int, wall: int, piece: int) -> None:
    pair = state.pairs[state.pair_count]
    if pair.body != body or pair.other != other or pair.wall != wall or pair.piece != piece:
        pair.body, pair.other, pair.wall, pair.piece = body, other, wall, piece
        pair.arm = pair.impulse = 0.0
    state.pair_count += 1


@kernel
def offset_from_wall(wall: Wall, x: float, y: float) -> tuple[float, float]:
    """From the wall's nearest point to (x, y)."""
    dx, dy = x - wall.x, y - wall.y
    along = clamp(dx * wall.along_x + dy * wall.along_y, 0.0, wall.length)
    return dx - along * wall.along_x, dy - along * wall.along_y


@kernel
def measure(model: Model, state: State, pair: Pair) -> None:
    """Set the pair's gap, normal and arm."""
    body, other = state.bodies[pair.body], state.bodies[pair.other]
    dx, dy = body.x - other.x, body.y - other.y
    if pair.piece != WHOLE:
        gap, normal_x, normal_y = ball_from_piece(model, state, pair.other, pair.piece)
        pair.gap, pair.normal_x, pair.normal_y = gap, normal_x, normal_y
        pair.arm = dx * normal_y - dy * normal_x
        return
    if pair.wall != NO_WALL:
        dx, dy = offset_from_wall(model.walls[pair.wall], body.x, body.y)
    distance = length(dx, dy)
    pair.gap = distance - model.bodies[pair.body].radius - model.bodies[pair.other].radius
    pair.normal_x, pair.normal_y = (dx / distance, dy / distance) if distance > 0.0 else (1.0, 0.0)


@kernel
def closing_speed(state: State, pair: Pair) -> float:
    body, other = state.bodies[pair.body], state.bodies[pair.other]
    straight = (other.vx - body.vx) * pair.normal_x + (other.vy - body.vy) * pair.normal_y
    return straight + other.omega * pair.arm


@kernel
def push_apart(model: Model, state: State, pair: Pair, impulse: float) -> None:
    for index, push in ((pair.body, impulse), (pair.other, -impulse)):
        state.bodies[index].vx += push * model.bodies[index].inverse_mass * pair.normal_x
        state.bodies[index].vy += push * model.bodies[index].inverse_mass * pair.normal_y
    state.bodies[pair.other].omega -= impulse * model.bodies[pair.other].inverse_inertia * pair.arm


@kernel
def note_touch(model: Model, state: State, pair: Pair) -> None:
    if pair.body != BALL:
        if pair.wall != NO_WALL:
            state.bodies[pair.body].touched_wall_at = state.time
        else:
            body, other = state.bodies[pair.body], state.bodies[pair.other]
            body.touched_robot_at = other.touched_robot_at = state.time
            body.touched_robot, other.touched_robot = pair.other, pair.body
    elif pair.wall == NO_WALL:
        ball = state.bodies[BALL]
        state.bodies[pair.other].touched_ball_at = ball.touched_robot_at = state.time
        ball.touched_robot = pair.other
    elif model.walls[pair.wall].goal * pair.normal_x < -_HEAD_ON:
        state.goal = model.walls[pair.wall].goal
