"""The logs are fitted in each likely unit, so that the data choose one where they clearly can."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.fit.evidence import SignalErrors, beats, errors_of, unbeaten
from kinebench.calibration.fit.interpretations import Interpretation, LogSet
from kinebench.calibration.fit.intervals import Intervals
from kinebench.calibration.fit.levenberg_marquardt import LevenbergMarquardt
from kinebench.calibration.fit.residuals import Residuals
from kinebench.calibration.fit.search import SearchResult, followed, rough_fit, search
from kinebench.calibration.logs import Family
from kinebench.calibration.unknowns import SearchSpace
from kinebench.core.rig import Spec

_SAME_VALUE = 0.005  # as a share
_SAME_BESIDE = 0.001  # at a scale beside a rare unit, since the true one may lie much further off
_MOST_LOST = 0.35  # of a log's motion; a model that loses more cannot tell its units


@dataclass(frozen=True)
class UnitFit:
    interpretation: Interpretation
    search: SearchResult
    windows: Sequence[float]  # as planned; the search may have stopped short


@dataclass(frozen=True)
class UnitChooser:
    space: SearchSpace
    windows_for: Callable[[Sequence[Experiment]], list[float]]
    tick: Callable[[Sequence[float], int], None]  # gets the windows, and the present one's index
    may_stop_short: bool

    def decide(self, log_set: LogSet) -> tuple[UnitFit, list[UnitFit]]:
        """The best interpretation's fit, and those of the others that the data do not rule out."""
        candidates = self._fit_the_likely(log_set.interpretations())
        if len(candidates) > 1:
            candidates = [candidates[i] for i in unbeaten(_final_errors(candidates))]
        best, *rivals = candidates
        for interpretation in log_set.interpretations_beside(best.interpretation.units):
            rival = self._fit(interpretation)
            rivals += [] if beats(*_final_errors([best, rival])) else [rival]
        # A rival that differs in one unit shows which column to ask about.
        return best, sorted(rivals, key=lambda each: len(_differing(best, each)))

    def _fit_the_likely(self, interpretations: Sequence[Interpretation]) -> list[UnitFit]:
        """Most wrong units show in the rough fit already."""
        if len(interpretations) == 1 or any(
            each.hides_state for each in interpretations[0].experiments
        ):
            return [self._fit(each) for each in interpretations]
        windows = self.windows_for(interpretations[0].experiments)
        optimisers = [self._rough_fit(each, windows) for each in interpretations]
        errors = [
            errors_of(interpretation, _showing_scale(x.experiments), self.space.spec_at(x.point))
            for interpretation, x in zip(interpretations, optimisers, strict=True)
        ]
        return [
            self._fit(interpretations[i], (windows[0], optimisers[i])) for i in unbeaten(errors)
        ]

    def _rough_fit(
        self, interpretation: Interpretation, windows: Sequence[float]
    ) -> LevenbergMarquardt:
        tick = partial(self.tick, windows, 0)
        return rough_fit(interpretation.experiments, self.space, windows[0], tick)

    def _fit(
        self, interpretation: Interpretation, begun: tuple[float, LevenbergMarquardt] | None = None
    ) -> UnitFit:
        """`begun` is a rough fit, with its window."""
        windows = self.windows_for(interpretation.experiments)
        optimiser = begun[1] if begun and begun[0] == windows[0] else None
        found = search(
            optimiser or self._rough_fit(interpretation, windows),
            windows,
            partial(self.tick, windows),
            may_stop_short=self.may_stop_short,
        )
        return UnitFit(interpretation, found, windows)


def _differing(one: UnitFit, other: UnitFit) -> list[Family]:
    return [
        family
        for family, unit in one.interpretation.units.items()
        if other.interpretation.units[family] != unit
    ]


def _final_errors(candidates: Sequence[UnitFit]) -> list[SignalErrors]:
    """Each candidate's errors, in windows of one length."""
    window, errors = min(each.search.windows[-1] for each in candidates), []
    for each in candidates:
        optimiser = each.search.optimiser
        spec = optimiser.space.spec_at(optimiser.point)
        fitted = [followed(x, spec, [window]) for x in _showing_scale(optimiser.experiments)]
        errors.append(errors_of(each.interpretation, fitted, spec))
    return errors


def _showing_scale(experiments: Sequence[Experiment]) -> list[Experiment]:
    return [each for each in experiments if not each.hides_scale]


def require_followed(log_set: LogSet, best: UnitFit, residuals: Sequence[Residuals]) -> None:
    """Being the least bad does not make a unit right."""
    lost = [x for x in residuals if x.shows_motion() and x.lost_share().max() > _MOST_LOST]
    if lost and (families := log_set.doubtful()):
        opposed = [header for x in lost for header in x.opposed(best.interpretation.reversals)]
        why = "The fit is too poor to show it."
        raise log_set.question(families[0], why, best.interpretation.units[families[0]], opposed)


def agreed(log_set: LogSet, best: UnitFit, rival: UnitFit, intervals: Intervals) -> Intervals:
    """Intervals that hold for the rival too. Asks for the unit if that gives other values."""
    space, ours, theirs = (
        best.search.optimiser.space,
        best.interpretation.units,
        rival.interpretation.units,
    )
    family = _differing(best, rival)[0]
    is_listed = theirs[family] in family.usual + family.rare
    points = (
        best.search.optimiser.point,
        rival.search.optimiser.point,
        intervals.low,
        intervals.high,
    )
    rows = zip(space.unknowns, *map(space.values_at, points), strict=True)
    for unknown, value, other, low, high in rows:
        # A wide interval may hold both values, and that does not make them the same.
        size = max(abs(value), abs(unknown.guess) if low <= 0 <= high else 0.0)
        if abs(other - value) > size * (_SAME_VALUE if is_listed else _SAME_BESIDE):
            why = (
                f"The data suit both {ours[family]} and {theirs[family]}, which give "
                f"{unknown.key} = {unknown.show(value)} or {unknown.show(other)}."
                if is_listed
                else f"The data do not show its scale, on which {unknown.key} depends."
            )
            raise log_set.question(family, why, ours[family])
    low_ends, high_ends = (space.within(x + points[1] - points[0]) for x in points[2:])
    return intervals.including(low_ends, high_ends)


def followed_check(
    log_set: LogSet, best: UnitFit, spec: Spec
) -> tuple[list[Experiment], list[str]]:
    """A check's experiments with their starts fitted, in the units that suit the fitted model."""
    interpretations = log_set.interpretations(best.interpretation.units)
    fitted = [
        [followed(x, spec, best.search.windows) for x in y.experiments] for y in interpretations
    ]
    first, *others = unbeaten(
        [errors_of(*x, spec) for x in zip(interpretations, fitted, strict=True)]
    )
    remarks = log_set.remarks(
        interpretations[first], [interpretations[i] for i in others], best.interpretation.units
    )
    return fitted[first], list(remarks)
