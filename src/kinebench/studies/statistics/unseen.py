"""How far a trial that has not been played yet may lie from those that have.

Trials are skewed: one robot in thirty is trapped, and slips thirty times as much. No sample shows
what it lacks, so these allowances come from the rigs. `benchmarks.coverage` measures them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.rig import Rig

# What one collision adds to a result of a robot that has had none, by the result's unit.
_COLLISION = {"mps": 0.1, "deg": 5.0, "dps": 30.0, "rpm": 20.0}
_PAIRED_SHARE = 0.2  # of a result's span: how far two combinations may part in one trial
_MECHANISM_SHARE = 0.1  # of a result's size: its least span


@dataclass(frozen=True)
class Unseen:
    low: float
    high: float
    step: float = 0.0  # the least by which two combinations may differ in that trial


def unseen_result(name: str, values: NDArray[np.float64], rig: Rig[Any]) -> Unseen:
    """The fewer the finite `values` are, the further beyond them an unseen trial may lie."""
    least, most = float(values.min()), float(values.max())
    if rig.is_noisy and name == "simulated_s" and least == most:
        return Unseen(least, most)
    jump = rig.measure(name).jump
    if rig.is_noisy:  # A robot may get stuck, so that a result falls to 0.
        span = max(most, 0) - min(least, 0)
        floor = jump or _COLLISION.get(name.rpartition("_")[2], 0.0)
    else:
        span, floor = max(most - least, _MECHANISM_SHARE * max(most, -least)), 0.0
    is_familiar = rig.is_noisy and name in rig.measures
    # A side that has lost its robot concedes in a run, which under ten games may well not show.
    few = max(1, 10 / len(values)) ** 2
    spans = 0.25 + 5 * few / len(values) if is_familiar else 1 + 8 / len(values)
    # With this factor, a count that was never seen gets the upper end of Poisson's exact interval.
    reach = max(span * spans, floor, jump * (1 + 2 / len(values)))
    low = 0.0 if is_familiar else least - reach
    if name in rig.measures or name.startswith("rms_"):
        low = max(low, 0.0)
    return Unseen(low, most + reach, jump or max(floor, _PAIRED_SHARE * span))


def unseen_gap(gaps: NDArray[np.float64], step: float) -> Unseen:
    """The next paired difference may go the other way, by as much as any went."""
    least, most = float(gaps.min()), float(gaps.max())
    size, reach = max(most, -least, step), max((most - least) * (0.5 + 3 / len(gaps)), step)
    return Unseen(min(-size, least - reach), max(size, most + reach))
