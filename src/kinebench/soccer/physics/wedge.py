"""The wedge along the walls, which rolls the ball back into play and leans on robots' wheels."""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BALL, BALL_INERTIA, Model, RobotModel
from kinebench.soccer.physics.state import Body, State


@kernel
def lean_on_wedge(model: Model, state: State) -> None:
    """Seen from above, a ball rolls down a slope at g sin θ cos θ / (1 + I/mr²)."""
    if model.wedge_slope == 0.0:
        return
    ball = state.bodies[BALL]
    if not state.ball_held:
        down_x, down_y = downhill(model, ball.x, ball.y)
        gain = model.gravity * state.span / ((1.0 + BALL_INERTIA) * (1.0 + model.wedge_slope**2))
        ball.vx += gain * down_x
        ball.vy += gain * down_y
    for i in range(model.robot_count):
        design = model.robots[i]
        body, reach = state.bodies[design.body], model.wedge_width + design.wheels[0].distance
        room = min(model.half_length - abs(body.x), model.half_width - abs(body.y))
        if room < reach and not body.is_off:
            lean_on_wheels(model, design, body, state.span)


@kernel
def lean_on_wheels(model: Model, design: RobotModel, body: Body, span: float) -> None:
    """Raising a wheel's load N takes the force N tan θ, at that wheel."""
    mass = model.bodies[design.body]
    cos, sin = math.cos(body.heading), math.sin(body.heading)
    for i in range(design.wheel_count):
        shape = design.wheels[i]
        x = shape.distance * (cos * shape.cos - sin * shape.sin)
        y = shape.distance * (sin * shape.cos + cos * shape.sin)
        down_x, down_y = downhill(model, body.x + x, body.y + y)
        load = shape.load * span
        body.vx += load * down_x * mass.inverse_mass
        body.vy += load * down_y * mass.inverse_mass
        body.omega += load * (x * down_y - y * down_x) * mass.inverse_inertia


@kernel
def downhill(model: Model, x: float, y: float) -> tuple[float, float]:
    """The slope at a place, pointing down. In a corner the nearer wall's wedge is the higher."""
    to_end, to_side = model.half_length - abs(x), model.half_width - abs(y)
    if to_end < min(to_side, model.wedge_width) and abs(y) >= model.wedge_gap:
        return -math.copysign(model.wedge_slope, x), 0.0
    if to_side < model.wedge_width:
        return 0.0, -math.copysign(model.wedge_slope, y)
    return 0.0, 0.0
