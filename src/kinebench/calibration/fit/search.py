"""The course of a fit: from short windows to long ones."""

import copy
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kinebench.calibration.experiment import Experiment, Floats
from kinebench.calibration.fit.levenberg_marquardt import Descent, settle
from kinebench.calibration.fit.weights import missed_share
from kinebench.calibration.unknowns import Space
from kinebench.core.rig import Spec

ROUGHLY, _FINELY = 1e-3, 1e-5
_MAX_LEAPS = 6
# Twice the window gives about twice the error. Far more is chaos, which ends the lengthening.
_CHAOTIC_GROWTH, _CHAOTIC_MISS = 4.0, 0.03


@dataclass(frozen=True)
class Search:
    descent: Descent
    windows: Sequence[float]  # the last is that of the result
    has_settled: bool


def first_descent(
    experiments: Sequence[Experiment], space: Space, window: float, tick: Callable[[], None]
) -> Descent:
    """A rough one, from the guess."""
    descent = _descent(experiments, space, space.guess, window)
    descent.leap(only_if_idle=True)  # before the others have made up for it
    _descend(descent, ROUGHLY, tick)
    return descent


def search(
    descent: Descent, windows: Sequence[float], tick: Callable[[int], None], *, may_stop_short: bool
) -> Search:
    """Go on from a descent in the first of the windows. `tick` gets the present window's index."""
    reached = 0
    for i in range(1, len(windows)):
        longer = _descent(descent.experiments, descent.space, descent.point, windows[i])
        longer.run(ROUGHLY, partial(tick, i))
        chaotic = max(_CHAOTIC_MISS, _CHAOTIC_GROWTH * _worst_miss(descent))
        if may_stop_short and _worst_miss(longer) > chaotic:
            break
        descent, reached = longer, i
    descent.use_exact_slopes()
    has_settled = _descend(descent, _FINELY, partial(tick, len(windows) - 1))
    return Search(descent, windows[: reached + 1], has_settled)


def shift_with_half_windows(found: Search, tick: Callable[[], None]) -> Floats:
    whole = found.descent
    halved = _descent(whole.experiments, whole.space, whole.point, found.windows[-1] / 2)
    halved.run(_FINELY, tick)
    return halved.point - whole.point


def followed(experiment: Experiment, spec: Spec, windows: Sequence[float]) -> Experiment:
    """In the last of these windows, with only its starts fitted."""
    for window in windows:
        experiment = copy.copy(experiment.cut(spec, window))
        settle(experiment, spec)
    return experiment


def _descent(
    experiments: Sequence[Experiment], space: Space, point: Floats, window: float
) -> Descent:
    spec = space.spec_at(point)
    return Descent([copy.copy(each.cut(spec, window)) for each in experiments], space, point)


def _descend(descent: Descent, precision: float, tick: Callable[[], None]) -> bool:
    for leaps in itertools.count():
        has_settled = descent.run(precision, tick)
        if leaps == _MAX_LEAPS or not descent.leap():
            break
    return has_settled


def _worst_miss(descent: Descent) -> float:
    spec = descent.space.spec_at(descent.point)
    misses = (missed_share(each, each.simulate(spec, each.starts)) for each in descent.experiments)
    return max(float(np.max(each)) for each in misses)
