"""Backspin. A dribbler's roller spins the ball, and the carpet's friction then drives it back.

The spin w is the velocity of the ball's lowest point about its centre, so that point skids over the
carpet at v + w. Once it stops skidding the ball simply rolls, and w is no longer followed.
"""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BALL, BALL_INERTIA, FIRST_ROBOT, Model
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.physics.state import State

# The sprung roller follows the ball this far from the notch's back.
_REACH = 0.004


@kernel
def touches_roller(model: Model, state: State, robot: int) -> bool:
    """Whether that robot's dribbler runs, with the ball at it."""
    design = model.robots[robot]
    shape, body, ball = model.bodies[design.body], state.bodies[design.body], state.bodies[BALL]
    runs = state.robots[robot].dribble * design.dribbler.speed > 0.0
    if not runs or state.time < state.robots[robot].roller_ready_at:
        return False
    if body.is_off or state.ball_held:
        return False
    cos, sin = math.cos(body.heading), math.sin(body.heading)
    dx, dy = ball.x - body.x, ball.y - body.y
    gap = dx * cos + dy * sin - shape.notch_back - model.bodies[BALL].radius
    return abs(gap) <= _REACH and abs(dy * cos - dx * sin) <= shape.notch_half_width


@kernel
def spin_ball(model: Model, state: State) -> bool:
    """The ball takes the speed of the roller that it touches, or their mean. True if any."""
    rollers, spin_x, spin_y, grip = 0, 0.0, 0.0, 0.0
    for i in range(model.robot_count):
        if touches_roller(model, state, i):
            design = model.robots[i]
            if is_knocked(model, state, design.body):
                state.robots[i].roller_ready_at = state.time + design.dribbler.recovery
                continue
            heading = state.bodies[design.body].heading
            speed = min(state.robots[i].dribble, 1.0) * design.dribbler.speed
            spin_x += speed * math.cos(heading)
            spin_y += speed * math.sin(heading)
            grip += design.dribbler.grip
            rollers += 1
    if rollers > 0:
        state.spin.x, state.spin.y = spin_x / rollers, spin_y / rollers
        state.spin.grip = grip / rollers
    return rollers > 0


@kernel
def is_knocked(model: Model, state: State, holder: int) -> bool:
    """Whether another robot has touched the ball since the last step's forces."""
    latest = -1.0
    for i in range(FIRST_ROBOT, FIRST_ROBOT + model.robot_count):
        if i != holder:
            latest = max(latest, state.bodies[i].touched_ball_at)
    return state.time - latest < 1.5 * model.dt


@kernel
def skid_ball(model: Model, state: State, is_driven: bool) -> None:
    """Friction of up to μ g dt against v + w. Unless a roller keeps it up, it changes w too."""
    ball, spin = state.bodies[BALL], state.spin
    if spin.grip == 0.0:
        return
    skid_x, skid_y = ball.vx + spin.x, ball.vy + spin.y
    spin_gain = 0.0 if is_driven else 1.0 / BALL_INERTIA
    to_stop = length(skid_x, skid_y) / (1.0 + spin_gain)
    most = spin.grip * model.gravity * state.span
    share = (most / to_stop if to_stop > most else 1.0) / (1.0 + spin_gain)
    ball.vx -= share * skid_x
    ball.vy -= share * skid_y
    spin.x -= share * spin_gain * skid_x
    spin.y -= share * spin_gain * skid_y
    if to_stop <= most:
        spin.grip = 0.0
