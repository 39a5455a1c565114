"""A light barrier or photoresistor that tells when the ball is at the notch."""

import math
from dataclasses import dataclass

from kinebench.core.config.settings import Section, quantity
from kinebench.core.units import ANGLE, LENGTH
from kinebench.soccer.physics.model import Zone


@dataclass(frozen=True, kw_only=True)
class FrontZone(Section):
    gap: float = quantity(LENGTH, "35 mm", "0 mm", "1 m", "The largest gap between ball and body")
    half_angle: float = quantity(
        ANGLE, "20 deg", "0 deg", "180 deg", "How far to either side of straight ahead"
    )


@dataclass(frozen=True, kw_only=True)
class NotchSensor(FrontZone):
    """A sensor at the notch, which gives s.ball_in_notch."""


def fit_zone(zone: Zone, front: FrontZone) -> None:
    zone.gap = front.gap
    zone.cos_half_angle = math.cos(front.half_angle)
