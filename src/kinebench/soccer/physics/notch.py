"""The ball against a body with a notch: a slot with a flat back, cut into the front of the disc.

Such a body is three convex pieces that overlap. Each is the disc with one side cut off straight:
along the slot's back, or along one of its sides. Only the ball meets them; all else meets the disc.
"""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BALL, Model
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.physics.state import State

WHOLE, BACK, LEFT, RIGHT = range(4)


@kernel
def ball_from_piece(
    model: Model, state: State, index: int, piece: int
) -> tuple[float, float, float]:
    """The gap between the ball and a piece of that body, and the normal, in field axes."""
    shape, body, ball = model.bodies[index], state.bodies[index], state.bodies[BALL]
    out_x, out_y, cut = math.cos(body.heading), math.sin(body.heading), shape.notch_back
    if piece != BACK:
        side = 1.0 if piece == LEFT else -1.0
        out_x, out_y, cut = side * out_y, -side * out_x, -shape.notch_half_width
    dx, dy = ball.x - body.x, ball.y - body.y
    out, along = dx * out_x + dy * out_y, dy * out_x - dx * out_y
    distance, normal_out, normal_along = from_cut_disc(shape.radius, cut, out, along)
    return (
        distance - model.bodies[BALL].radius,
        normal_out * out_x - normal_along * out_y,
        normal_out * out_y + normal_along * out_x,
    )


@kernel
def from_cut_disc(radius: float, cut: float, x: float, y: float) -> tuple[float, float, float]:
    """The signed distance of (x, y) from the part of a disc with x ≤ cut, and the way out."""
    half_chord, distance = math.sqrt(radius * radius - cut * cut), length(x, y)
    if abs(y) <= half_chord and x - cut >= distance - radius:
        return x - cut, 1.0, 0.0
    if x * radius <= cut * distance:
        return distance - radius, x / distance, y / distance
    x, y = x - cut, y - math.copysign(half_chord, y)
    distance = length(x, y)
    return distance, x / distance, y / distance
