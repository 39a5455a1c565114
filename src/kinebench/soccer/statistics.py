"""A column's extremes and means, by what its rows stand for."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from kinebench.core.recording import Trace
from kinebench.core.rig import Statistics
from kinebench.soccer.sensors.sensor import ReadingKind
from kinebench.soccer.world.readings import CHANNELS

Values = NDArray[np.float64]

_ROBOT = re.compile(r"((?:blue|yellow)\d+_)?(.*)", re.DOTALL)
_COMMAND = re.compile(r"m\d+|kick")
_DIRECTIONS = {"heading_deg", "true_ball_angle_deg"}.union(
    *(
        each.columns
        for each in CHANNELS.values()
        if each.kind in (ReadingKind.BEARING, ReadingKind.HEADING)
    )
)
_TALLY = re.compile(r"path_m|mean_slip_mps")


def statistics_of(trace: Trace, column: str) -> Statistics:
    robot, name = _ROBOT.findall(column)[0]
    values, spans = trace[column], np.diff(trace["time_s"])
    is_plotted = column in _plotted(trace)
    if robot and not is_plotted and not _TALLY.fullmatch(name):
        values = np.where(np.isnan(trace[f"{robot}x_m"]), np.nan, values)  # it is off the field
    if is_plotted or _COMMAND.fullmatch(name):  # they held during the step before their row
        weights = np.append(0.0, spans)
    else:
        weights = (np.append(0.0, spans) + np.append(spans, 0.0)) / 2
    is_known = np.isfinite(values) & (weights > 0)
    if not is_known.any():
        return Statistics()
    known, shares = values[is_known], weights[is_known] / weights[is_known].sum()
    # A program need not plot at each call. For a sensor, a gap means that it has nothing to read.
    final = float(known[-1]) if is_plotted or is_known[-1] else None
    is_direction = not is_plotted and name in _DIRECTIONS
    low, high, mean = (_of_directions if is_direction else _of_numbers)(known, shares)
    return Statistics(final, low, high, mean, math.sqrt(shares @ known**2))


def _plotted(trace: Trace) -> list[str]:
    """A program's own signals follow the score, which is the last of the rig's columns."""
    names = list(trace)
    last = next(i for i, name in enumerate(names) if name in ("own_goals", "yellow_goals"))
    return names[last + 1 :]


def _of_numbers(values: Values, shares: Values) -> tuple[float, float, float]:
    low = float(values.min())
    return low, float(values.max()), low + float(shares @ (values - low))


def _of_directions(degrees: Values, shares: Values) -> tuple[float, float, float]:
    """From 170° to −170° is a turn of 20°, to 190°. One that goes all round has no ends."""
    followed = np.unwrap(degrees, period=360)
    if np.ptp(followed) < 360:
        return _of_numbers(followed, shares)
    return -180.0, 180.0, float(np.angle(shares @ np.exp(1j * np.radians(degrees)), deg=True))
