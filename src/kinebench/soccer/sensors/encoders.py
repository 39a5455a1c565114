"""Encoders count the wheels' turns, so they also count the turns of a wheel that slips."""

import math
from dataclasses import dataclass

from kinebench.core.config.settings import Section, number
from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.state import Wheel


@dataclass(frozen=True, kw_only=True)
class Encoders(Section):
    """An encoder on each wheel, which gives s.encoders."""

    counts_per_turn: float = number(480, 1, 1_000_000, "Counts in one turn of the wheel")


@kernel
def read_encoder(counts_per_turn: float, wheel: Wheel) -> int:
    return round(wheel.angle * counts_per_turn / math.tau)
