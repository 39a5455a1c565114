"""A camera that finds the ball and the goals by their colours."""

import math
from dataclasses import dataclass

from kinebench.core.config.settings import Section, quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, TIME
from kinebench.soccer.physics.model import BALL, Model
from kinebench.soccer.physics.scalars import length, next_tick, wrap_degrees
from kinebench.soccer.physics.state import Body, State
from kinebench.soccer.sensors.ball_ring import is_hidden
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise


@dataclass(frozen=True, kw_only=True)
class Camera(Section):
    """A camera, which gives s.camera_ball, s.camera_goal and s.camera_own_goal."""

    field_of_view: float = quantity(
        ANGLE, "360 deg", "1 deg", "360 deg", "About straight ahead; 360° with a mirror"
    )
    noise: float = quantity(ANGLE, "1 deg", "0 deg", "180 deg", "Standard deviation of the bearing")
    frame_time: float = quantity(TIME, "20 ms", "0 ms", "2 s", "Between two frames")


class CameraUnit(Struct):
    fitted: bool
    half_view: float  # degrees
    spread: float  # degrees
    frame_time: float
    due_at: float
    goal_x: float  # the middle of the mouth of the goal that this robot attacks
    noise: Noise


def fit_camera(unit: CameraUnit, camera: Camera, goal_x: float, seed: str) -> None:
    unit.fitted, unit.frame_time, unit.goal_x = True, camera.frame_time, goal_x
    unit.half_view, unit.spread = math.degrees(camera.field_of_view) / 2, math.degrees(camera.noise)
    seed_noise(unit.noise, f"{seed} camera")


@kernel
def take_frame(unit: CameraUnit, time: float) -> bool:
    is_due = unit.fitted and time >= unit.due_at - 1e-9
    if is_due:
        unit.due_at = next_tick(time, unit.frame_time)
    return is_due


@kernel
def find_blobs(
    unit: CameraUnit, model: Model, state: State, index: int, distances: Array[float]
) -> tuple[float, float, float]:
    """The bearings of the ball, the goal and the own goal. Only the ball can be hidden."""
    body, ball = state.bodies[index], state.bodies[BALL]
    to_ball, distances[0] = find_blob(unit, body, ball.x, ball.y)
    to_goal, distances[1] = find_blob(unit, body, unit.goal_x, 0.0)
    to_own_goal, distances[2] = find_blob(unit, body, -unit.goal_x, 0.0)
    return math.nan if is_hidden(model, state, index) else to_ball, to_goal, to_own_goal


@kernel
def find_blob(unit: CameraUnit, body: Body, x: float, y: float) -> tuple[float, float]:
    dx, dy = x - body.x, y - body.y
    bearing = wrap_degrees(math.degrees(math.atan2(dy, dx) - body.heading))
    seen = wrap_degrees(bearing + unit.spread * normal(unit.noise))
    return seen if abs(bearing) <= unit.half_view + 1e-9 else math.nan, length(dx, dy)
