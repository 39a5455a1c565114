"""Intervals that cover as they claim, also for a few trials with small counts and many ties."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.95
Values = Sequence[float] | NDArray[np.float64]

_UNSEEN_WEIGHT = 0.5


@dataclass(frozen=True)
class Interval:
    """The mean of `count` values. Its ends are None when there are too few to tell."""

    mean: float | None
    low: float | None
    high: float | None
    count: int

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    def __str__(self) -> str:
        """To as many places as the interval's width makes meaningful."""
        if self.mean is None:
            return "–"
        if self.low is None or self.high is None or self.low == self.high:
            return f"{self.mean + 0:.6g}"
        places = max(0, 1 - math.floor(math.log10(self.high - self.low)))
        mean, low, high = (
            f"{round(x, places) + 0:.{places}f}" if places < 7 else f"{x:.7g}"
            for x in (self.mean, self.low, self.high)
        )
        return f"{mean} ({low} to {high})"


def load_library() -> None:
    """It takes a third of a second, so a study has it loaded while the trials are played."""
    import_module("scipy.special")


def mean_interval(
    values: Values, level: float = LEVEL, *, step: float = 0.0, floor: float = -math.inf
) -> Interval:
    """Values that are NaN are left out. `step` is 1 for counts, and `floor` is the least possible.

    Student's interval alone is too sure of rare events: after twenty trials with no own goal it is
    0 to 0. So each end is widened to that of a Bayesian bootstrap in which half a trial more fell
    one step beyond all that were seen.
    """
    from scipy.special import stdtrit

    known = np.asarray(values, float)
    known = known[np.isfinite(known)]
    count = len(known)
    if count < 2:
        return Interval(float(known[0]) if count else None, None, None, count)
    least, most, tail = float(known.min()), float(known.max()), (1 - level) / 2
    mean = least if least == most else float(known.mean())
    reach = float(stdtrit(count - 1, 1 - tail) * (known - mean).std(ddof=1)) / math.sqrt(count)
    low = min(mean - reach, _bootstrap_quantile(known, max(least - step, floor), tail))
    high = max(mean + reach, _bootstrap_quantile(known, most + step, 1 - tail))
    return Interval(mean, max(low, floor), high, count)


def share_interval(successes: int, count: int, level: float = LEVEL) -> Interval:
    """A proportion's, by Clopper and Pearson: it covers at least `level`, whatever the truth."""
    from scipy.special import betaincinv

    if count == 0:
        return Interval(None, None, None, 0)
    tail, failures = (1 - level) / 2, count - successes
    low = float(betaincinv(successes, failures + 1, tail)) if successes else 0.0
    high = float(betaincinv(successes + 1, failures, 1 - tail)) if failures else 1.0
    return Interval(successes / count, low, high, count)


def level_for(claims: int) -> float:
    """The level at which this many intervals all cover together, 95 times in 100 (Bonferroni)."""
    return 1 - (1 - LEVEL) / max(claims, 1)


def _bootstrap_quantile(known: NDArray[np.float64], unseen: float, share: float) -> float:
    """Of the mean under Dirichlet weights, from the beta distribution with its first moments."""
    from scipy.special import betaincinv

    values = np.append(known, unseen)
    weights = np.append(np.ones(len(known)), _UNSEEN_WEIGHT)
    least, span = float(values.min()), float(np.ptp(values))
    if span == 0:
        return least
    scaled = (values - least) / span
    mean = np.average(scaled, weights=weights)
    variance = np.average((scaled - mean) ** 2, weights=weights) / (weights.sum() + 1)
    size = mean * (1 - mean) / variance - 1
    return least + span * float(betaincinv(mean * size, (1 - mean) * size, share))
