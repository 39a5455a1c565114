"""Intervals that cover as they claim, also for skewed results, small counts and many ties.

Each end is a quantile of a Bayesian bootstrap of the trials and of one more, unseen, that lies
as far towards that end as a trial may.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from kinebench.studies.statistics.unseen import Unseen

LEVEL = 0.95
# A coin comes down the same way five times running more often than 5 times in 100.
FEWEST_TRIALS = 6
Array = NDArray[np.float64]

_DRAWS, _GROUPS = 4000, 200
_THINNEST_TAIL = 10 / _DRAWS


@dataclass(frozen=True)
class Interval:
    """An estimate from `count` trials. Its ends are None when those cannot support any."""

    mean: float | None
    low: float | None
    high: float | None
    count: int

    @classmethod
    def of(cls, mean: float, low: float, high: float, count: int) -> "Interval":
        """NaN stands for a number that is not known."""
        if math.isnan(mean):
            return cls(None, None, None, count)
        if count < FEWEST_TRIALS or not (math.isfinite(low) or math.isfinite(high)):
            return cls(mean, None, None, count)
        return cls(mean, min(low, mean), max(high, mean), count)

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    def as_json(self) -> dict[str, float | None]:
        return {name: finite_or_none(number) for name, number in vars(self).items()}

    def __neg__(self) -> "Interval":
        mean, low, high = (None if x is None else -x for x in (self.mean, self.high, self.low))
        return Interval(mean, low, high, self.count)

    def __str__(self) -> str:
        """The numbers have as many places as the interval's width makes meaningful."""
        if self.mean is None:
            return "–"
        if self.low is None and 1 < self.count < FEWEST_TRIALS:
            return f"{float(f'{self.mean:.3g}') + 0:g}".replace("inf", "∞")
        if self.low is None or self.high is None or self.low == self.high:
            return f"{self.mean + 0:.6g}".replace("inf", "∞")
        numbers = self.mean, self.low, self.high
        finite = [x for x in numbers if math.isfinite(x)]
        width = max(finite) - min(finite) or abs(finite[0]) or 1
        places = max(0, 1 - math.floor(math.log10(width)))
        mean, low, high = (
            f"{round(x, places) + 0:.{places}f}" if places < 7 else f"{x:.7g}" for x in numbers
        )
        return f"{mean} ({low} to {high})".replace("inf", "∞")


def finite_or_none(number: float | None) -> float | None:
    """JSON has no infinity."""
    return number if number is not None and math.isfinite(number) else None


def load_library() -> None:
    """SciPy takes a third of a second, so a study loads it while the trials are played."""
    import_module("scipy.special")


def mean_interval(values: Array, unseen: Unseen, level: float = LEVEL) -> Interval:
    """The interval of the mean of one or more finite values."""
    least, most, tail = float(values.min()), float(values.max()), (1 - level) / 2
    mean = least if least == most else float(values.mean())
    if len(values) < FEWEST_TRIALS or unseen.low == unseen.high == 0:
        return Interval(mean, None, None, len(values))
    low = _mean_quantile(np.append(values, min(unseen.low, least)), tail)
    high = _mean_quantile(np.append(values, max(unseen.high, most)), 1 - tail)
    return Interval.of(mean, low, high, len(values))


def ratio_interval(
    rows: Array,
    statistic: Callable[[Array], Array],
    lowest: Array,
    highest: Array,
    level: float = LEVEL,
) -> Interval:
    """The interval of a function of the columns' means, which gives NaN where it has no value.

    `lowest` and `highest` are the unseen rows that would move it furthest each way.
    """
    count, tail = len(rows), (1 - level) / 2
    # Trials are independent, so the totals of groups of them are too, and cost less to weigh.
    starts = np.linspace(0, count, min(count, _GROUPS), endpoint=False).astype(int)
    weights, unseen_weights = _weights()[:, 1 : len(starts) + 1], _weights()[:, :1]
    totals = weights @ np.add.reduceat(rows, starts)
    sizes = weights @ np.diff(starts, append=count)[:, None] + unseen_weights
    low = _lower_quantile(statistic((totals + unseen_weights * lowest) / sizes), tail)
    high = -_lower_quantile(-statistic((totals + unseen_weights * highest) / sizes), tail)
    return Interval.of(float(statistic(rows.mean(axis=0))), low, high, count)


def share_interval(successes: int, count: int, level: float = LEVEL) -> Interval:
    """Clopper and Pearson's interval of a proportion covers at least `level`, for any truth."""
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


def _mean_quantile(values: Array, share: float) -> float:
    """A quantile of the mean under Dirichlet weights, from a beta with its first moments."""
    from scipy.special import betaincinv

    least, span = float(values.min()), float(np.ptp(values))
    if span == 0:
        return least
    scaled = (values - least) / span
    mean, variance = scaled.mean(), scaled.var() / (len(values) + 1)
    size = mean * (1 - mean) / variance - 1
    return least + span * float(betaincinv(mean * size, (1 - mean) * size, share))


@cache
def _weights() -> Array:
    """The weights are the same for every study, so that its numbers repeat."""
    return np.random.default_rng(0).standard_exponential((_DRAWS, _GROUPS + 1))


def _lower_quantile(draws: Array, tail: float) -> float:
    """A draw with no value may be anything. A tail too thin to count goes on exponentially."""
    ordered = np.sort(np.where(np.isnan(draws), -math.inf, draws))
    end, middle = (float(ordered[int(x * _DRAWS)]) for x in (max(tail, _THINNEST_TAIL), 0.5))
    if tail >= _THINNEST_TAIL or math.isinf(end):
        return end
    return end - (middle - end) * (math.log(tail) / math.log(_THINNEST_TAIL) - 1)
