"""A ring of infrared receivers, the first looking ahead, that gives the ball's bearing."""

import math
from dataclasses import dataclass
from typing import Annotated

from kinebench.core.config import settings
from kinebench.core.config.settings import Section, number, quantity
from kinebench.core.config.values import ListOf, Quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, LENGTH, TIME
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT, HISTORY, Model
from kinebench.soccer.physics.scalars import clamp, in_steps, length, wrap_degrees
from kinebench.soccer.physics.state import State
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise, uniform

_MAX_GAPS = 15


@dataclass(frozen=True, kw_only=True)
class BallSensor(Section):
    """The ring of infrared receivers, which gives s.ball_angle."""

    count: int = settings.count(16, 1, 36000, "Receivers round the body")
    noise: float = quantity(ANGLE, "2 deg", "0 deg", "180 deg", "Standard deviation of the bearing")
    dropout: float = number(0.01, 0, 1, "The share of readings in which the ball is lost")
    delay: float = quantity(TIME, "0 ms", "0 ms", "2 s", "How old a reading is")
    range: float = quantity(
        LENGTH, "3 m", "0 m", "200 m", "The ball is lost further from the centre"
    )
    active_gaps: tuple[float, ...] = settings.setting(
        ListOf(Quantity(LENGTH, "40 cm", "0 cm", "200 m"), 0, _MAX_GAPS),
        [],
        "Gives s.active_receivers: 1, plus 1 for each of these gaps that the ball is within",
    )


class Sighting(Struct):
    bearing: float  # degrees; NaN when the ball is lost
    active: int
    direction: float  # the bearing as the ring meets it, before it is quantised
    distance: float


class BallRing(Struct):
    spacing: float  # degrees
    spread: float  # degrees
    dropout: float
    range: float
    delay_steps: int  # the whole steps of the delay
    lag: float  # the rest of it, in seconds
    gap_count: int
    gaps: Annotated[Array[float], _MAX_GAPS]
    noise: Noise
    taken: int
    delivered: int
    on_the_way: Annotated[Array[Sighting], HISTORY]


def fit_ball_ring(ring: BallRing, sensor: BallSensor, dt: float, seed: str) -> None:
    ring.spacing = 360 / sensor.count
    ring.spread = math.degrees(sensor.noise)
    ring.dropout = sensor.dropout
    ring.range = sensor.range
    ring.delay_steps, rest = in_steps(sensor.delay, dt)
    ring.lag = rest * dt
    ring.gap_count = len(sensor.active_gaps)
    for i, gap in enumerate(sensor.active_gaps):
        ring.gaps[i] = gap
    seed_noise(ring.noise, f"{seed} ball ring")


@kernel
def watch_ball(ring: BallRing, model: Model, state: State, index: int, period: int) -> None:
    """Take each reading that is due: one `delay_steps` ahead of each control step."""
    while ring.taken * period - ring.delay_steps <= state.steps:
        look(ring, model, state, index, ring.on_the_way[ring.taken % HISTORY])
        ring.taken += 1


@kernel
def read_ball_ring(ring: BallRing) -> Sighting:
    ring.delivered = min(ring.delivered + 1, ring.taken)
    return ring.on_the_way[(ring.delivered - 1) % HISTORY]


@kernel
def look(ring: BallRing, model: Model, state: State, index: int, sighting: Sighting) -> None:
    # Both are drawn whatever happens, so that two programs meet the same noise at the same time.
    dropped, error = uniform(ring.noise) < ring.dropout, normal(ring.noise) * ring.spread
    ball, body = state.bodies[BALL], state.bodies[index]
    # The rest of the delay lies within the last step, so the bodies are traced back along it.
    lag = min(ring.lag, state.time)
    dx, dy = (
        ball.x - body.x - lag * (ball.vx - body.vx),
        ball.y - body.y - lag * (ball.vy - body.vy),
    )
    sighting.distance = length(dx, dy)
    if dropped or sighting.distance > ring.range or is_hidden(model, state, index):
        sighting.bearing, sighting.direction, sighting.active = math.nan, math.nan, 0
        return
    bearing = wrap_degrees(math.degrees(math.atan2(dy, dx) - body.heading + lag * body.omega))
    sighting.direction = wrap_degrees(bearing + error)
    sighting.bearing = wrap_degrees(round(bearing / ring.spacing) * ring.spacing + error)
    sighting.active = 1
    gap = sighting.distance - model.bodies[BALL].radius - model.bodies[index].radius
    for i in range(ring.gap_count):
        sighting.active += gap <= ring.gaps[i]


@kernel
def true_bearing(state: State, index: int) -> float:
    ball, body = state.bodies[BALL], state.bodies[index]
    return wrap_degrees(math.degrees(math.atan2(ball.y - body.y, ball.x - body.x) - body.heading))


@kernel
def is_hidden(model: Model, state: State, index: int) -> bool:
    """Whether another robot stands on the line from this one's centre to the ball's."""
    ball, body = state.bodies[BALL], state.bodies[index]
    dx, dy = ball.x - body.x, ball.y - body.y
    for other in range(FIRST_ROBOT, FIRST_ROBOT + model.robot_count):
        if other != index and not state.bodies[other].is_off:
            x, y = state.bodies[other].x - body.x, state.bodies[other].y - body.y
            along = clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0)
            if length(x - along * dx, y - along * dy) < model.bodies[other].radius:
                return True
    return False
