"""Whether the data clearly favour one interpretation of the logs over another.

A wrong unit scales a signal and its errors alike, so errors are compared in the log's own numbers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinebench.calibration.experiment import Experiment, Floats
from kinebench.calibration.fit.interpretations import Interpretation
from kinebench.core.rig import Spec

# A gain in the mean square error is clear if it is over the sum of these three.
_TIMES_THE_MISFIT = 8.0  # the rival misses by three times as much as the model's own flaws
_CHANCE = 25.0  # over the number of rows, as a share of the error: five standard errors
_FINEST = 1e-4  # of the motion; the search does not settle more finely
_UNUSUAL = 9.0  # times the mean square that three windows in four stay under


@dataclass(frozen=True)
class SignalError:
    """A signal's mean square error, and by how much a rival's must exceed it to be worse."""

    mean: float
    margin: float


SignalErrors = Mapping[tuple[str, str], SignalError]  # by log and signal


def errors_of(
    interpretation: Interpretation, fitted: Sequence[Experiment], spec: Spec
) -> SignalErrors:
    """`fitted` are the interpretation's experiments, with their starts fitted to `spec`."""
    found = {}
    for experiment in fitted:
        table = experiment.errors(experiment.simulate(spec, experiment.starts))
        motion = experiment.measured - experiment.window_means(experiment.measured)
        for j, signal in enumerate(experiment.signals):
            key, rows = (experiment.name, signal.name), _usual_rows(experiment, table, j)
            if not rows.any():
                continue
            size = interpretation.sizes.get(key, 1.0)
            errors, swing = table[rows, j] / size, motion[rows, j] / size
            mean = float(np.mean(errors**2))
            # Noise differs from row to row. What neighbouring rows share is the model's misfit.
            misfit = mean if experiment.is_form else errors[1:] @ errors[:-1] / len(errors)
            margin = _TIMES_THE_MISFIT * max(misfit, 0.0) + _CHANCE * mean / len(errors)
            found[key] = SignalError(mean, float(margin + _FINEST**2 * np.mean(swing**2)))
    return found


def _usual_rows(experiment: Experiment, errors: Floats, j: int) -> NDArray[np.bool_]:
    """A signal's rows, less the windows with a bump or a hand in them."""
    is_measured = experiment.is_measured[:, j]
    counts = np.add.reduceat(is_measured, experiment.windows, dtype=float)
    squares = np.add.reduceat(errors[:, j] ** 2, experiment.windows) / np.maximum(counts, 1)
    usual = np.quantile(squares[counts > 0], 0.75) if counts.any() else 0.0
    return is_measured & (experiment.for_each_row(squares, experiment.windows) <= _UNUSUAL * usual)


def beats(one: SignalErrors, other: SignalErrors) -> bool:
    """Whether `one` is clearly better in some signal, and clearly worse in none."""
    return _is_ahead(one, other) and not _is_ahead(other, one)


def unbeaten(errors: Sequence[SignalErrors]) -> list[int]:
    everyone = list(range(len(errors)))
    return [i for i in everyone if not any(beats(x, errors[i]) for x in errors)] or everyone


def _is_ahead(one: SignalErrors, other: SignalErrors) -> bool:
    return any(other[key].mean - x.mean > x.margin for key, x in one.items() if key in other)
