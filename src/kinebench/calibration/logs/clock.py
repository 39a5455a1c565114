"""Picks the rows whose time rises. A board restarts, and a cable garbles a digit."""

import numpy as np
from numpy.typing import NDArray

from kinebench.calibration.logs.cells import DAY
from kinebench.calibration.logs.model import Skipped, Values

Indices = NDArray[np.int64]

_SHORTEST_RUN = 4  # rows


def rising_rows(time: Values, lines: Indices, skipped: Skipped, remarks: list[str]) -> Indices:
    def keep(rows: Indices, is_kept: NDArray[np.bool_], cause: str) -> Indices:
        skipped.add(cause, *lines[rows[~is_kept]].tolist())
        return rows[is_kept]

    rows = keep(np.arange(len(time)), ~np.isnan(time), "with no time")
    if len(rows) < 2:
        return rows
    if np.count_nonzero(np.diff(time[rows]) < 0) * _SHORTEST_RUN > max(len(rows), _SHORTEST_RUN):
        remarks.append("The rows were not in order of time, and were sorted.")
        rows = rows[np.argsort(time[rows], kind="stable")]
    rows = keep(rows, ~_strays(time[rows]), "with a time out of order")
    runs = np.concatenate([[0], np.cumsum(np.diff(time[rows]) < 0)])
    if runs[-1]:
        rows = keep(rows, runs == np.bincount(runs).argmax(), "of other runs")
        remarks.append(
            f"The time starts again, so the log holds {runs[-1] + 1} runs. The longest was read: "
            f"lines {lines[rows[0]]} to {lines[rows[-1]]}. To use the others, save each by itself."
        )
    return keep(rows, np.diff(time[rows], prepend=-np.inf) > 0, "with a repeated time")


def since_start(clock: Values) -> Values:
    """From times of day, which may pass midnight."""
    known = ~np.isnan(clock)
    time = clock.copy()
    if known.any():
        unwrapped = np.unwrap(clock[known], period=DAY)
        time[known] = np.round(unwrapped - unwrapped.min(), 6)
    return time


def _strays(time: Values) -> NDArray[np.bool_]:
    """Single rows that break an order which their neighbours keep."""
    padded = np.concatenate([[-np.inf] * 2, time, [np.inf] * 2])
    earlier, before, after, later = padded[:-4], padded[1:-3], padded[3:-1], padded[4:]
    dips = (time < before) & (before < after)
    # Of two swapped rows, dropping one is enough.
    peaks = (time > after) & (time >= later) & (earlier <= before) & (before < after)
    return np.asarray(dips | peaks)
