"""Moving the bodies, from one impact to the next.

Each impact is found at its exact time, so nothing passes through anything at any speed. It is one
impulse along the normal, so it conserves momentum and cannot add energy.
"""

import math

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.soccer.physics.contacts import coupling, end_rattle
from kinebench.soccer.physics.dribbler import touches_roller
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, Model, Wall
from kinebench.soccer.physics.notch import BACK, WHOLE
from kinebench.soccer.physics.pairs import (
    RESTING_SPEED,
    SKIN,
    closing_speed,
    find_pairs,
    measure,
    note_touch,
    push_apart,
)
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.physics.state import NO_WALL, Body, Pair, State

_NEVER = 1e9
# A squeezed ball rattles without end. After this many bounces in one move, it is taken as stuck.
_RATTLE = 12
# Past this the bodies wait, so that no step can hang.
_MAX_LEGS = 1000
# A turning notch is approached in ever shorter legs, until the gap is as small as this.
_ARRIVED = 1e-6
# A ball that rests in a turning notch is stopped again before it can sink further than this.
_SINK = 4e-6


@linked_kernel
def move_bodies(model: Model, state: State, duration: float) -> None:
    bounces = 0
    for _ in range(_MAX_LEGS):
        speed = total_speed(model, state)
        leg = duration
        if speed * leg >= state.clearance:
            find_pairs(model, state)
            leg = min(leg, state.clearance / max(speed, RESTING_SPEED))
        first = -1
        for i in range(state.pair_count):
            time = time_of_impact(model, state, state.pairs[i])
            if time <= leg:
                first, leg = i, time
        glide(model, state, leg)
        state.clearance -= speed * leg
        duration -= leg
        if first >= 0:
            bounces += bounce(model, state, state.pairs[first])
        elif duration <= 0.0:
            return
        if bounces == _RATTLE:
            end_rattle(model, state)
            bounces = 0


@kernel
def total_speed(model: Model, state: State) -> float:
    """A bound on how fast any gap closes."""
    total = 0.0
    for i in range(BALL, FIRST_ROBOT + model.robot_count):
        total += abs(state.bodies[i].vx) + abs(state.bodies[i].vy)
    return total


@kernel
def glide(model: Model, state: State, duration: float) -> None:
    state.time += duration
    for i in range(BALL, FIRST_ROBOT + model.robot_count):
        body = state.bodies[i]
        body.x += body.vx * duration
        body.y += body.vy * duration
        body.heading += body.omega * duration


@kernel
def bounce(model: Model, state: State, pair: Pair) -> bool:
    """P = (1 + e)·v / (1/m₁ + 1/m₂ + arm²/I₂). False if the pair only rests, or has not met."""
    measure(model, state, pair)
    if pair.piece != WHOLE and pair.gap > _ARRIVED:
        return False
    speed = max(closing_speed(state, pair), 0.0)
    rests = pair.piece != WHOLE and speed <= RESTING_SPEED
    rebound = 0.0 if rests else restitution(model, state, pair)
    push_apart(model, state, pair, (1.0 + rebound) * speed / coupling(model, pair, pair))
    note_touch(model, state, pair)
    return not rests


@kernel
def restitution(model: Model, state: State, pair: Pair) -> float:
    """The ball comes first in its pairs, and sets e. But a running dribbler catches it dead."""
    if pair.piece == BACK and touches_roller(model, state, pair.other - FIRST_ROBOT):
        return 0.0
    return model.bodies[pair.body].restitution


@kernel
def time_of_impact(model: Model, state: State, pair: Pair) -> float:
    body, other = state.bodies[pair.body], state.bodies[pair.other]
    radius = model.bodies[pair.body].radius + model.bodies[pair.other].radius
    if pair.wall != NO_WALL:
        return time_to_wall(model.walls[pair.wall], body, radius)
    dx, dy, vx, vy = body.x - other.x, body.y - other.y, body.vx - other.vx, body.vy - other.vy
    if pair.piece == WHOLE:
        return time_to_point(dx, dy, vx, vy, radius)
    measure(model, state, pair)
    swerve = abs(other.omega) * (2.0 * length(vx, vy) + abs(other.omega) * (radius + SKIN))
    return time_to_piece(pair.gap, closing_speed(state, pair), swerve)


@kernel
def time_to_piece(gap: float, closing: float, swerve: float) -> float:
    """No later than the impact, since a convex piece's gap stays over gap − closing·t − a·t²/2.

    `swerve` is that a: a bound on the ball's acceleration as the turning body sees it.
    """
    if closing <= RESTING_SPEED:
        gap = max(gap, 0.0) + _SINK
    elif gap <= _ARRIVED:
        return 0.0
    pace = closing + math.sqrt(closing * closing + 2.0 * swerve * gap)
    return 2.0 * gap / pace if pace > 0.0 else _NEVER


@kernel
def time_to_wall(wall: Wall, body: Body, radius: float) -> float:
    """In the wall's own axes: first its face, and beyond that its nearer end, which is a post."""
    dx, dy = body.x - wall.x, body.y - wall.y
    along, out = dx * wall.along_x + dy * wall.along_y, dy * wall.along_x - dx * wall.along_y
    v_along = body.vx * wall.along_x + body.vy * wall.along_y
    v_out = body.vy * wall.along_x - body.vx * wall.along_y
    closing = -v_out if out > 0.0 else v_out
    time = 0.0
    if abs(out) > radius:
        if closing <= 0.0:
            return _NEVER
        time = (abs(out) - radius) / closing
    meets_at = along + v_along * time
    if 0.0 <= meets_at <= wall.length:
        return time if closing > RESTING_SPEED else _NEVER
    end = 0.0 if meets_at < 0.0 else wall.length
    return time_to_point(along - end, out, v_along, v_out, radius)


@kernel
def time_to_point(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """The first t with |p + v·t| = radius, or 0 from within it, unless it only grazes."""
    approach = -(x * vx + y * vy)
    least = RESTING_SPEED * radius
    outside = max(x * x + y * y - radius * radius, 0.0)
    discriminant = approach * approach - (vx * vx + vy * vy) * outside
    if approach <= 0.0 or discriminant <= least * least:
        return _NEVER
    return outside / (approach + math.sqrt(discriminant))
