"""Single readings far off their neighbours, as when a tracker jumps for one frame."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kinebench.calibration.experiment import Floats, Rows
from kinebench.calibration.logs import Column, Log

_TIMES_THE_STEP = 4.0
_TIMES_THE_USUAL_STEP = 10.0
_LEAST_SHARE = 0.01  # of the column's range


def without_outliers(log: Log, known: Mapping[str, Column]) -> Log:
    """A column with a limit holds commands, which may well jump."""
    columns, remarks = dict(log.columns), list(log.remarks)
    for name, values in log.columns.items():
        if math.isinf(known[name].limit) and len(rows := _outliers(values)):
            columns[name] = values.copy()
            columns[name][rows] = np.nan
            first = f"the first at {log.time[rows[0]]:g} s"
            remarks.append(f"Skipped {len(rows)} of {name} as far off their neighbours, {first}.")
    return replace(log, columns=columns, remarks=tuple(remarks))


def _outliers(column: Floats) -> Rows:
    rows = np.flatnonzero(np.isfinite(column))
    steps = np.diff(values := column[rows])
    if len(steps) < 4:
        return rows[:0]
    before, away, back, after = (steps[i : len(steps) - 3 + i] for i in range(4))
    nearby = np.abs([before, after, away + back]).max(axis=0)
    least = max(_TIMES_THE_USUAL_STEP * np.median(np.abs(steps)), _LEAST_SHARE * np.ptp(values))
    height = np.minimum(np.abs(away), np.abs(back))
    is_far = height > np.maximum(_TIMES_THE_STEP * nearby, least)
    return rows[2 + np.flatnonzero(is_far & (away * back < 0))]
