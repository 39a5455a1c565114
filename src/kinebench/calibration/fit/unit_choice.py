"""Fits each reading of the logs, so that the data decide a missing unit where they clearly can."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.fit.evidence import Errors, beats, errors_of, unbeaten
from kinebench.calibration.fit.interpretations import Reading, Sources
from kinebench.calibration.fit.intervals import Intervals
from kinebench.calibration.fit.levenberg_marquardt import Descent
from kinebench.calibration.fit.residuals import Comparison
from kinebench.calibration.fit.search import Search, first_descent, followed, search
from kinebench.calibration.logs import Family
from kinebench.calibration.unknowns import Space
from kinebench.core.rig import Spec

_SAME_VALUE = 0.005  # as a share
_SAME_BESIDE = 0.001  # at a scale beside a rare unit, since the true one may lie much further off
_MOST_LOST = 0.35  # of a log's motion; a model that loses more cannot tell its units


@dataclass(frozen=True)
class Candidate:
    reading: Reading
    search: Search
    windows: Sequence[float]  # as planned; the search may have stopped short


@dataclass(frozen=True)
class Decider:
    space: Space
    windows_for: Callable[[Sequence[Experiment]], list[float]]
    tick: Callable[[Sequence[float], int], None]  # gets the windows, and the present one's index
    may_stop_short: bool

    def decide(self, sources: Sources) -> tuple[Candidate, list[Candidate]]:
        """The best reading's fit, and those of the others that the data do not rule out."""
        candidates = self._fit_the_likely(sources.readings())
        if len(candidates) > 1:
            candidates = [candidates[i] for i in unbeaten(_final_errors(candidates))]
        best, *rivals = candidates
        for reading in sources.readings_beside(best.reading.units):
            rival = self._fit(reading)
            rivals += [] if beats(*_final_errors([best, rival])) else [rival]
        # A rival that differs in one unit shows which column to ask about.
        return best, sorted(rivals, key=lambda each: len(_differing(best, each)))

    def _fit_the_likely(self, readings: Sequence[Reading]) -> list[Candidate]:
        """Most wrong units show in the first, rough descent already."""
        if len(readings) == 1 or any(each.hides_state for each in readings[0].experiments):
            return [self._fit(each) for each in readings]
        windows = self.windows_for(readings[0].experiments)
        descents = [self._first_descent(each, windows) for each in readings]
        errors = [
            errors_of(reading, _telling(x.experiments), self.space.spec_at(x.point))
            for reading, x in zip(readings, descents, strict=True)
        ]
        return [self._fit(readings[i], (windows[0], descents[i])) for i in unbeaten(errors)]

    def _first_descent(self, reading: Reading, windows: Sequence[float]) -> Descent:
        tick = partial(self.tick, windows, 0)
        return first_descent(reading.experiments, self.space, windows[0], tick)

    def _fit(self, reading: Reading, begun: tuple[float, Descent] | None = None) -> Candidate:
        """`begun` is a first descent, after its window."""
        windows = self.windows_for(reading.experiments)
        descent = begun[1] if begun and begun[0] == windows[0] else None
        found = search(
            descent or self._first_descent(reading, windows),
            windows,
            partial(self.tick, windows),
            may_stop_short=self.may_stop_short,
        )
        return Candidate(reading, found, windows)


def _differing(one: Candidate, other: Candidate) -> list[Family]:
    return [
        family for family, unit in one.reading.units.items() if other.reading.units[family] != unit
    ]


def _final_errors(candidates: Sequence[Candidate]) -> list[Errors]:
    """In windows of one length."""
    window, errors = min(each.search.windows[-1] for each in candidates), []
    for each in candidates:
        descent = each.search.descent
        spec = descent.space.spec_at(descent.point)
        fitted = [followed(x, spec, [window]) for x in _telling(descent.experiments)]
        errors.append(errors_of(each.reading, fitted, spec))
    return errors


def _telling(experiments: Sequence[Experiment]) -> list[Experiment]:
    return [each for each in experiments if not each.hides_scale]


def require_followed(sources: Sources, best: Candidate, comparisons: Sequence[Comparison]) -> None:
    """Being the least bad does not make a unit right."""
    lost = [x for x in comparisons if x.shows_motion() and x.lost_share().max() > _MOST_LOST]
    if lost and (families := sources.doubtful()):
        opposed = [header for x in lost for header in x.opposed(best.reading.reversals)]
        why = "The fit is too poor to show it."
        raise sources.question(families[0], why, best.reading.units[families[0]], opposed)


def agreed(sources: Sources, best: Candidate, rival: Candidate, intervals: Intervals) -> Intervals:
    """Intervals that hold for the rival too. Asks for the unit if that gives other values."""
    space, ours, theirs = best.search.descent.space, best.reading.units, rival.reading.units
    family = _differing(best, rival)[0]
    is_listed = theirs[family] in family.usual + family.rare
    points = best.search.descent.point, rival.search.descent.point, intervals.low, intervals.high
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
            raise sources.question(family, why, ours[family])
    low_ends, high_ends = (space.within(x + points[1] - points[0]) for x in points[2:])
    return intervals.including(low_ends, high_ends)


def followed_check(
    sources: Sources, best: Candidate, spec: Spec
) -> tuple[list[Experiment], list[str]]:
    """A check's experiments with their starts fitted, in the units that suit the fitted model."""
    readings = sources.readings(best.reading.units)
    fitted = [[followed(x, spec, best.search.windows) for x in y.experiments] for y in readings]
    first, *others = unbeaten([errors_of(*x, spec) for x in zip(readings, fitted, strict=True)])
    remarks = sources.remarks(readings[first], [readings[i] for i in others], best.reading.units)
    return fitted[first], list(remarks)
