"""The ball: rolling, being kicked, and being put somewhere by hand."""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BALL, Model, RobotModel, Zone
from kinebench.soccer.physics.notch import BACK, ball_from_piece
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.physics.state import RobotState, State


@kernel
def roll_ball(model: Model, state: State) -> None:
    """A ball that does not skid slows steadily, down to rest."""
    if state.spin.grip > 0.0:
        return
    ball = state.bodies[BALL]
    speed = length(ball.vx, ball.vy)
    loss = model.ball_slowing * state.span
    kept = 1.0 - loss / speed if speed > loss else 0.0
    ball.vx *= kept
    ball.vy *= kept


@kernel
def place_ball(state: State, x: float, y: float) -> None:
    ball = state.bodies[BALL]
    ball.x, ball.y, ball.vx, ball.vy = x, y, 0.0, 0.0
    state.spin.grip = state.clearance = 0.0


@kernel
def gap_to_ball(model: Model, state: State, index: int) -> float:
    ball, body = state.bodies[BALL], state.bodies[index]
    distance = length(ball.x - body.x, ball.y - body.y)
    return distance - model.bodies[BALL].radius - model.bodies[index].radius


@kernel
def ball_is_in(zone: Zone, model: Model, state: State, index: int) -> bool:
    """With a notch, the zone's gap counts from the notch's back."""
    gap = gap_to_ball(model, state, index)
    if gap <= zone.gap and model.bodies[index].notch_half_width > 0.0:
        gap = ball_from_piece(model, state, index, BACK)[0]
    if gap > zone.gap:
        return False
    ball, body = state.bodies[BALL], state.bodies[index]
    dx, dy = ball.x - body.x, ball.y - body.y
    ahead = dx * math.cos(body.heading) + dy * math.sin(body.heading)
    return ahead >= zone.cos_half_angle * length(dx, dy)


@kernel
def kick(model: Model, state: State, design: RobotModel, robot: RobotState) -> bool:
    """Fire if charged and the signal has just come on, with recoil. True if the ball was hit."""
    fires = robot.kick_is_due and design.kicker.is_installed and state.time >= robot.kicker_ready_at
    robot.kick_is_due = False
    if not fires or state.bodies[design.body].is_off:
        return False
    robot.kicker_ready_at = state.time + design.kicker.recharge - 0.5 * model.dt
    if state.ball_held or not ball_is_in(design.kicker.zone, model, state, design.body):
        return False
    ball, body = state.bodies[BALL], state.bodies[design.body]
    gain_x = design.kicker.speed * math.cos(body.heading)
    gain_y = design.kicker.speed * math.sin(body.heading)
    mass_ratio = model.bodies[BALL].mass / model.bodies[design.body].mass
    ball.vx += gain_x
    ball.vy += gain_y
    body.vx -= gain_x * mass_ratio
    body.vy -= gain_y * mass_ratio
    body.touched_ball_at = ball.touched_robot_at = state.time
    ball.touched_robot = design.body
    return True
