"""Small helpers on plain numbers."""

import math

from kinebench.core.jit.kernels import kernel


def in_steps(delay: float, dt: float) -> tuple[int, float]:
    """The whole steps of a delay, and the share of a step that is left."""
    whole, rest = divmod(round(delay / dt, 9), 1)
    return int(whole), rest


@kernel
def clamp(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@kernel
def next_tick(time: float, interval: float) -> float:
    """The first multiple of `interval` after `time`. A late reading does not put off the next."""
    return interval * (math.floor(time / interval + 1e-6) + 1) if interval > 1e-9 else time


@kernel
def length(x: float, y: float) -> float:
    """Like `math.hypot` without its guard against overflow, and several times as fast."""
    return math.sqrt(x * x + y * y)


@kernel
def wrap_degrees(angle: float) -> float:
    """The same direction in (−180, 180]."""
    angle -= 360.0 * math.ceil(angle / 360.0 - 0.5)
    return angle if -180.0 < angle < 180.0 else 180.0
