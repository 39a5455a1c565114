"""A robot's own senses as numbers from −1 to 1. Nothing here sees the true state."""

import math
from typing import Annotated, Any

from numpy.typing import NDArray

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.soccer.physics.scalars import clamp, wrap_degrees
from kinebench.soccer.sensors.sensor import ReadingKind, Use
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.readings import CHANNELS, channels_of
from kinebench.soccer.world.trace import first_reading

_SUFFIXES = {
    ReadingKind.BEARING: ("_seen", "_cos", "_sin"),
    ReadingKind.HEADING: ("_cos", "_sin", "_change"),
}
# Trained policies rely on this order. The other readings follow in the order of their sensors.
_FIRST = ("ball_angle", "yaw", "gyro_rate", "ball_in_notch", "active_receivers")
_MAX_FEATURES = sum(len(each.cells) for each in CHANNELS.values() if Use.GYM in each.use)


class Feature(Struct):
    """One float of a reading, which makes one observation or three."""

    kind: int
    cell: int
    place: int  # of its first observation
    full_scale: float


class ObservationLayout(Struct):
    size: int
    count: int
    remembered: int  # the features up to the last whose change is observed
    features: Annotated[Array[Feature], _MAX_FEATURES]


def lay_out(layout: ObservationLayout, scenario: Scenario) -> list[str]:
    """Fill in `layout`, and give the observations' names."""
    robot, names = scenario.robot, list[str]()
    channels = {each.name: each for each in channels_of(robot, Use.GYM)}
    for channel in filter(None, map(channels.get, dict.fromkeys((*_FIRST, *channels)))):
        scale = getattr(robot, channel.sensor).full_scale(channel.name, robot.chassis)
        if channel.kind in (ReadingKind.HEADING, ReadingKind.TOTAL):
            layout.remembered = layout.count + len(channel.cells)
            scale = max(1.0, scale * scenario.control_step)
        for label, cell in zip(channel.labels, channel.cells, strict=True):
            feature = layout.features[layout.count]
            feature.kind, feature.cell = channel.kind, first_reading(0) + cell
            feature.place, feature.full_scale = len(names), scale
            names += [label + suffix for suffix in _SUFFIXES.get(channel.kind, [""])]
            layout.count += 1
    layout.size = len(names)
    return names


@kernel
def remember(
    layout: ObservationLayout, cells: NDArray[Any], world: int, out: Array[float], row: int
) -> None:
    """Leave each reading in the place of its observation, for `observe` to find its change."""
    for i in range(layout.remembered):
        out[row + layout.features[i].place] = cells[world + layout.features[i].cell]


@kernel
def observe(
    layout: ObservationLayout, cells: NDArray[Any], world: int, out: Array[float], row: int
) -> None:
    """`world` is where the world begins in `cells`, and `row` where its observations do."""
    for i in range(layout.count):
        feature = layout.features[i]
        value, at = cells[world + feature.cell], row + feature.place
        if feature.kind == ReadingKind.BEARING and math.isnan(value):
            out[at] = out[at + 1] = out[at + 2] = 0.0
        elif feature.kind == ReadingKind.BEARING:
            angle = math.radians(value)  # its cosine and sine have no jump at 180°
            out[at], out[at + 1], out[at + 2] = 1.0, math.cos(angle), math.sin(angle)
        elif feature.kind == ReadingKind.HEADING:
            angle, turn = math.radians(value), wrap_degrees(value - out[at])
            out[at], out[at + 1] = math.cos(angle), math.sin(angle)
            out[at + 2] = clamp(turn / feature.full_scale, -1.0, 1.0)
        else:
            share = (
                value - out[at] if feature.kind == ReadingKind.TOTAL else value
            ) / feature.full_scale
            out[at] = 1.0 if math.isnan(share) else clamp(share, -1.0, 1.0)
