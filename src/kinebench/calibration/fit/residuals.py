"""Measured against simulated: the errors in figures, and whether the model follows at all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinebench.calibration.experiment import Experiment, Floats, SignalGroup
from kinebench.calibration.fit.weights import mean_squares, motion_in
from kinebench.calibration.logs.model import some

# A window is lost if its error, beyond the noise, is over this share of its motion.
_LOST = 0.25
_FAR_READING = 5.0  # standard errors

Reversals = Mapping[tuple[str, str], tuple[str, str]]  # a header and its meaning, by log and signal


@dataclass(frozen=True)
class Residuals:
    experiment: Experiment
    before: Floats
    after: Floats
    is_check: bool

    def lost_windows(self) -> NDArray[np.bool_]:
        """Where the fit does not follow the log, as windows × measures."""
        experiment = self.experiment
        errors = mean_squares(experiment, experiment.errors(self.after))
        if experiment.stated_errors is not None:
            allowed = np.maximum(_FAR_READING * experiment.stated_errors, 0.1 * experiment.measured)
            return errors > allowed**2
        motion = motion_in(experiment)
        # A signal that hardly moves, as the heading on a straight run, cannot be lost.
        is_moving = motion.max(axis=0) > [x.least_motion**2 for x in experiment.measures]
        allowed = 2 * experiment.noise + _LOST**2 * np.maximum(motion, motion.mean(axis=0))
        return np.asarray(is_moving & (errors > allowed))

    def lost_share(self) -> Floats:
        """For each measure, how much of its motion is in lost windows."""
        experiment = self.experiment
        weights = experiment.by_window(experiment.is_measured)
        if not experiment.is_form:
            weights *= np.sqrt(motion_in(experiment))
        return np.asarray(
            (weights * self.lost_windows()).sum(axis=0) / (weights.sum(axis=0) + 1e-300)
        )

    def remarks(self) -> Iterator[str]:
        experiment, is_lost = self.experiment, self.lost_windows().any(axis=1)
        if not is_lost.any():
            return
        places = some((f"{x:.4g}" for x in experiment.time[experiment.windows[is_lost]]), 5)
        if experiment.is_form:
            what = f"[[{experiment.signals[0].name}]] number {places}"
        else:
            what = (
                f"{is_lost.sum()} of {len(experiment.windows)} windows, which begin at {places} s"
            )
        counted = "" if self.is_check else " They count for less in the fit."
        yield f"{experiment.name}: the model does not follow {what}.{counted}"

    def shows_motion(self) -> bool:
        experiment = self.experiment
        if experiment.is_form:
            return True
        return bool((np.quantile(motion_in(experiment), 0.95, axis=0) > 3 * experiment.noise).any())

    def opposed(self, reversals: Reversals) -> dict[str, str]:
        """The renames that turn the signals which move against the first guess's."""
        experiment = self.experiment
        seen = np.where(experiment.is_measured, self.before, np.nan)
        a, b = (np.nan_to_num(x - experiment.window_means(x)) for x in (experiment.measured, seen))
        likeness = (a * b).sum(axis=0) / np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0) + 1e-300)
        keys = [(experiment.name, experiment.signals[j].name) for j in np.where(likeness < -0.7)[0]]
        return dict(reversals[key] for key in keys if key in reversals)


def root_mean_squares(
    residuals: Sequence[Residuals], *, is_before: bool = False
) -> dict[SignalGroup, float]:
    """The errors over all rows, with none weighted down. The first is the headline."""
    totals: dict[SignalGroup, Floats] = {}
    for each in residuals:
        experiment = each.experiment
        errors = experiment.errors(each.before if is_before else each.after)
        sums = [experiment.by_window(x).sum(axis=0) for x in (errors**2, experiment.is_measured)]
        for measure, pair in zip(experiment.measures, np.transpose(sums), strict=True):
            totals[measure] = totals.get(measure, 0) + pair
    return {x: float(np.sqrt(totals[x][0] / max(totals[x][1], 1))) for x in sorted(totals)}


def why_unfit(residuals: Sequence[Residuals], reversals: Reversals) -> str | None:
    if not any(each.shows_motion() for each in residuals):
        return "nothing in the logs moves by more than their noise. Log a wider motion, more often."
    # One kind of entry in a form may have no free value to follow it with.
    forms = [x.lost_windows() for x in residuals if x.experiment.is_form]
    is_form_followed = bool(forms) and np.concatenate(forms).mean() <= 0.5
    for each in residuals:
        if is_form_followed and each.experiment.is_form:
            continue
        lost = each.lost_share()
        if lost.max() > 0.5:
            measure, name = each.experiment.measures[lost.argmax()], each.experiment.name
            mend = (
                f"Check {each.experiment.doubts}, free more values, or start from a closer guess."
            )
            if opposed := each.opposed(reversals):
                names = ", ".join(f'"{header}={meaning}"' for header, meaning in opposed.items())
                mend = (
                    f"These run against the model: {', '.join(opposed)}. "
                    f"To turn the sign, name the columns so: {names}."
                )
            return (
                f"even at its best the model does not follow the {measure.name} in {name}. {mend}"
            )
    return None
