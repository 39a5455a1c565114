"""How much a score depends on each condition that is drawn for its trials."""

import math

import numpy as np
from numpy.typing import NDArray

from kinebench.studies.statistics.estimates import Estimate
from kinebench.studies.statistics.intervals import Interval, level_for

_TRIALS_FOR_EACH = 3
# One trial in n, at an end of a range, moves a slope by 6/n of its distance from the line.
_LEVERAGE = 3  # the mean over the range


def fewest_trials(conditions: int) -> int:
    return _TRIALS_FOR_EACH * (conditions + 1)


def effects(shares: NDArray[np.float64], estimate: Estimate) -> list[Interval]:
    """For each column of `shares`, how the score changes from one end of its range to the other.

    By least squares. The intervals hold together, and allow for uneven scatter (HC3) and for an
    unseen trial.
    """
    from scipy.special import stdtrit

    count, conditions = shares.shape
    if count < fewest_trials(conditions) or not _is_straight(estimate):
        return [Interval(None, None, None, count)] * conditions
    scores, unseen, tail = estimate.scores, estimate.unseen, (1 - level_for(conditions)) / 2
    design = np.column_stack([np.ones(count), shares])
    solver = np.linalg.pinv(design)
    centred = scores - np.median(scores)  # so that equal scores give exactly no effect
    slopes = solver @ centred
    leverages = np.einsum("ij,ji->i", design, solver)
    errors = np.sqrt(solver**2 @ ((centred - design @ slopes) / (1 - leverages)) ** 2)
    distance = max(unseen.high - scores.mean(), scores.mean() - unseen.low)
    allowance = _LEVERAGE * distance * -math.log(tail) / count
    reaches = np.hypot(errors * stdtrit(count - conditions - 1, 1 - tail), allowance)
    return [
        Interval(slope, slope - reach, slope + reach, count)
        for slope, reach in zip(slopes[1:].tolist(), reaches[1:].tolist(), strict=True)
    ]


def _is_straight(estimate: Estimate) -> bool:
    """A ratio's influences stand for scores only once each divisor is known to a fifth."""
    if not estimate.score.is_ratio:
        return True
    divisors = estimate.score.divisors(estimate.terms)
    errors = divisors.std(axis=0) / math.sqrt(len(divisors))
    return bool(np.isfinite(divisors).all() and (5 * errors < abs(divisors.mean(axis=0))).all())
