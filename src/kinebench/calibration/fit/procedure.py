"""From a spec, logs and the free keys to a fit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.fit.estimates import estimates_of
from kinebench.calibration.fit.fixed_values import FixedValueCheck, check_fixed_values
from kinebench.calibration.fit.interpretations import LogSet
from kinebench.calibration.fit.intervals import Intervals, intervals_of
from kinebench.calibration.fit.levenberg_marquardt import LevenbergMarquardt
from kinebench.calibration.fit.residuals import Residuals, why_unfit
from kinebench.calibration.fit.result import Fit, Origin
from kinebench.calibration.fit.search import SearchResult, followed, shift_with_half_windows
from kinebench.calibration.fit.unit_choice import (
    UnitChooser,
    agreed,
    followed_check,
    require_followed,
)
from kinebench.calibration.logs.selection import require_renamed
from kinebench.calibration.target import FitTarget, fit_target_for
from kinebench.calibration.unknowns import SearchSpace, chosen
from kinebench.core.errors import InputError
from kinebench.core.rig import Spec

MAX_LOGS = 50
_SEARCH_SHARE = 0.7  # of the time

# It gets the stage and the share that is done. What it raises ends the fit.
Progress = Callable[[str, float], None]


def fit_logs(
    spec: Spec,
    logs: Sequence[Path],
    free: Sequence[str],
    *,
    check: Sequence[Path] = (),
    lifted: Sequence[Path] = (),
    renames: Mapping[str, str] = {},
    must_rename: bool = False,
    window: float | None = None,
    progress: Progress = lambda stage, share: None,
    origin: Origin | None = None,
) -> Fit:
    """`lifted` are more logs, with the wheels in the air. `origin` is what `spec` came from.

    `must_rename` refuses a rename whose header no log has. The page keeps those of earlier logs.
    """
    target, fitted = fit_target_for(spec), list(dict.fromkeys([*logs, *lifted]))
    unknowns = chosen(target.unknowns(), free, target.why_fixed)
    _require_logs(fitted, check)
    progress("Reading the logs", 0.0)
    log_set = LogSet(target, unknowns, fitted, renames, lifted)
    unseen = LogSet(target, unknowns, check, renames) if check else None
    if must_rename:
        require_renamed(log_set.logs + (unseen.logs if unseen else []), renames)
    space = SearchSpace(unknowns, target.with_values, target.nudge)

    def tick(windows: Sequence[float], stage: int) -> None:
        share = _SEARCH_SHARE * (stage + 0.5) / len(windows)
        progress(f"Fitting in windows of {windows[stage]:.3g} s", share)

    with np.errstate(all="ignore"):  # a trial value may make the model overflow
        chooser = UnitChooser(space, partial(target.windows, longest=window), tick, window is None)
        winner, rivals = chooser.decide(log_set)
        found, windows = winner.search, winner.windows
        optimiser, best = found.optimiser, space.spec_at(found.optimiser.point)
        remedy = partial(target.remedy, experiments=optimiser.experiments)
        working = partial(progress, "Working out the intervals")
        shift = shift_with_half_windows(found, partial(working, 0.75))
        intervals = intervals_of(optimiser, shift, partial(working, 0.85))
        progress("Comparing with the logs", 0.9)
        compared = partial(_compared, guess=spec, best=best, window=found.windows[-1])
        residuals = [compared(each, is_check=False) for each in optimiser.experiments]
        cause = why_unfit(residuals, winner.interpretation.reversals)
        cause = cause or _why_open(found, intervals, remedy(unknowns[0]))
        remarks = list(winner.interpretation.remarks)
        if any(each.shows_motion() for each in residuals):  # noise has no unit to ask for
            require_followed(log_set, winner, residuals)
            for each in [agreed(log_set, winner, rival, intervals) for rival in rivals]:
                intervals = intervals.including(each.low, each.high)
            remarks = list(
                log_set.remarks(winner.interpretation, [each.interpretation for each in rivals])
            )
        if unseen:
            experiments, of_the_check = followed_check(unseen, winner, best)
            residuals += [compared(each, is_check=True) for each in experiments]
            remarks += of_the_check
        if found.windows[-1] < windows[-1]:
            remarks.append(f"Windows over {found.windows[-1]:.3g} s lose track of the motion.")
        if not cause:
            remarks += [remark for each in residuals for remark in each.remarks()]
        fixed = _check_fixed(target, optimiser, partial(working, 0.95))
        intervals = intervals if cause else fixed.widened(intervals, partial(working, 0.97))
        remarks += fixed.remarks(has_intervals=not cause)
    return Fit(
        spec=best,
        origin=origin or Origin(spec),
        logs=fitted,
        checks=list(check),
        estimates=estimates_of(space, optimiser.point, intervals, remedy),
        residuals=residuals,
        window=found.windows[-1],
        remarks=remarks,
        failure=f"The fit did not converge: {cause}" if cause else None,
    )


def _compared(
    experiment: Experiment, guess: Spec, best: Spec, window: float, is_check: bool
) -> Residuals:
    guessed = followed(experiment, guess, [window])
    before = guessed.simulate(guess, guessed.starts)
    return Residuals(experiment, before, experiment.simulate(best, experiment.starts), is_check)


def _why_open(found: SearchResult, intervals: Intervals, remedy: str) -> str | None:
    if not found.has_settled:
        return "the values were still moving when the search ended. Free fewer, or guess closer."
    if intervals.effects.max() < 1:
        return f"the logs depend on none of the free values. {remedy}"
    return None


def _check_fixed(
    target: FitTarget, optimiser: LevenbergMarquardt, tick: Callable[[], None]
) -> FixedValueCheck:
    free = {each.path for each in optimiser.space.unknowns}
    held = [each for each in target.unknowns().values() if each.is_usual and each.path not in free]
    # A form has too few readings to tell the motors apart.
    has_logs = not all(each.is_form for each in optimiser.experiments)
    return check_fixed_values(optimiser, held, target.differences() if has_logs else [], tick)


def _require_logs(fitted: Sequence[Path], check: Sequence[Path]) -> None:
    if not fitted:
        raise InputError("Name a log to fit, after the target.")
    if len(fitted) + len(check) > MAX_LOGS:
        raise InputError(f"{len(fitted) + len(check)} logs are over the limit of {MAX_LOGS}.")
    for path in check:
        if path.resolve() in {each.resolve() for each in fitted}:
            raise InputError(f"{path} is in the fit, so it cannot check it. Name another log.")
