"""Values that were not freed, though the logs speak against them.

The free values make up for a wrong one as well as they can, and their intervals do not show it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from kinebench.calibration.descent import Descent
from kinebench.calibration.slopes import Slopes
from kinebench.calibration.unknowns import Unknown

_LEAST_SHARE = 0.2  # of the weighted squares of the errors
_LEAST_GAIN = 25.0  # five standard errors


def suspects(descent: Descent, held: Sequence[Unknown]) -> Iterator[str]:
    """The key of each that would take away much of the error if it were free too."""
    if not held:
        return
    space, count = descent.space.widened(held), len(descent.point)
    point = np.append(descent.point, space.guess[count:])
    spec, nudged = space.spec_at(point), space.nudged(point)
    reduced = np.sum([Slopes(x, spec, nudged).reduced(0.0) for x in descent.experiments], axis=0)
    # What is left of the slopes and the error when the free values follow (the Schur complement).
    following = np.linalg.lstsq(reduced[:count, :count], reduced[:count, count:], rcond=1e-12)[0]
    left = reduced[count:, count:] - reduced[count:, :count] @ following
    gains = left[:-1, -1] ** 2 / (np.diag(left)[:-1] + 1)
    for unknown, gain in zip(held, gains, strict=True):
        if gain > max(_LEAST_SHARE * left[-1, -1], _LEAST_GAIN):
            yield unknown.key
