"""From a spec, logs and the free keys to a fit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.fit.estimates import estimates_of
from kinebench.calibration.fit.fixed_values import Inquiry, inquire
from kinebench.calibration.fit.interpretations import Sources
from kinebench.calibration.fit.intervals import Intervals, intervals_of
from kinebench.calibration.fit.levenberg_marquardt import Descent
from kinebench.calibration.fit.residuals import Comparison, why_unfit
from kinebench.calibration.fit.result import Fit, Origin
from kinebench.calibration.fit.search import Search, followed, shift_with_half_windows
from kinebench.calibration.fit.unit_choice import Decider, agreed, followed_check, require_followed
from kinebench.calibration.logs.selection import require_renamed
from kinebench.calibration.target import FitTarget, fit_target_for
from kinebench.calibration.unknowns import Space, chosen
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
    rig, fitted = fit_target_for(spec), list(dict.fromkeys([*logs, *lifted]))
    unknowns = chosen(rig.unknowns(), free, rig.why_fixed)
    _require_logs(fitted, check)
    progress("Reading the logs", 0.0)
    sources = Sources(rig, unknowns, fitted, renames, lifted)
    unseen = Sources(rig, unknowns, check, renames) if check else None
    if must_rename:
        require_renamed(sources.logs + (unseen.logs if unseen else []), renames)
    space = Space(unknowns, rig.with_values, rig.nudge)

    def tick(windows: Sequence[float], stage: int) -> None:
        share = _SEARCH_SHARE * (stage + 0.5) / len(windows)
        progress(f"Fitting in windows of {windows[stage]:.3g} s", share)

    with np.errstate(all="ignore"):  # a trial value may make the model overflow
        decider = Decider(space, partial(rig.windows, longest=window), tick, window is None)
        winner, rivals = decider.decide(sources)
        found, windows = winner.search, winner.windows
        descent, best = found.descent, space.spec_at(found.descent.point)
        remedy = partial(rig.remedy, experiments=descent.experiments)
        working = partial(progress, "Working out the intervals")
        shift = shift_with_half_windows(found, partial(working, 0.75))
        intervals = intervals_of(descent, shift, partial(working, 0.85))
        progress("Comparing with the logs", 0.9)
        compared = partial(_compared, guess=spec, best=best, window=found.windows[-1])
        comparisons = [compared(each, is_check=False) for each in descent.experiments]
        cause = why_unfit(comparisons, winner.reading.reversals)
        cause = cause or _why_open(found, intervals, remedy(unknowns[0]))
        remarks = list(winner.reading.remarks)
        if any(each.shows_motion() for each in comparisons):  # noise has no unit to ask for
            require_followed(sources, winner, comparisons)
            for each in [agreed(sources, winner, rival, intervals) for rival in rivals]:
                intervals = intervals.including(each.low, each.high)
            remarks = list(sources.remarks(winner.reading, [each.reading for each in rivals]))
        if unseen:
            experiments, of_the_check = followed_check(unseen, winner, best)
            comparisons += [compared(each, is_check=True) for each in experiments]
            remarks += of_the_check
        if found.windows[-1] < windows[-1]:
            remarks.append(f"Windows over {found.windows[-1]:.3g} s lose track of the motion.")
        if not cause:
            remarks += [remark for each in comparisons for remark in each.remarks()]
        inquiry = _inquiry(rig, descent, partial(working, 0.95))
        intervals = intervals if cause else inquiry.widened(intervals, partial(working, 0.97))
        remarks += inquiry.remarks(has_intervals=not cause)
    return Fit(
        spec=best,
        origin=origin or Origin(spec),
        logs=fitted,
        checks=list(check),
        estimates=estimates_of(space, descent.point, intervals, remedy),
        comparisons=comparisons,
        window=found.windows[-1],
        remarks=remarks,
        failure=f"The fit did not converge: {cause}" if cause else None,
    )


def _compared(
    experiment: Experiment, guess: Spec, best: Spec, window: float, is_check: bool
) -> Comparison:
    guessed = followed(experiment, guess, [window])
    before = guessed.simulate(guess, guessed.starts)
    return Comparison(experiment, before, experiment.simulate(best, experiment.starts), is_check)


def _why_open(found: Search, intervals: Intervals, remedy: str) -> str | None:
    if not found.has_settled:
        return "the values were still moving when the search ended. Free fewer, or guess closer."
    if intervals.effects.max() < 1:
        return f"the logs depend on none of the free values. {remedy}"
    return None


def _inquiry(rig: FitTarget, descent: Descent, tick: Callable[[], None]) -> Inquiry:
    free = {each.path for each in descent.space.unknowns}
    held = [each for each in rig.unknowns().values() if each.is_usual and each.path not in free]
    # A form has too few readings to tell the motors apart.
    has_logs = not all(each.is_form for each in descent.experiments)
    return inquire(descent, held, rig.differences() if has_logs else [], tick)


def _require_logs(fitted: Sequence[Path], check: Sequence[Path]) -> None:
    if not fitted:
        raise InputError("Name a log to fit, after the target.")
    if len(fitted) + len(check) > MAX_LOGS:
        raise InputError(f"{len(fitted) + len(check)} logs are over the limit of {MAX_LOGS}.")
    for path in check:
        if path.resolve() in {each.resolve() for each in fitted}:
            raise InputError(f"{path} is in the fit, so it cannot check it. Name another log.")
