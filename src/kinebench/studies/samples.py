"""One combination's trials as columns of numbers, and the difference between two of them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.studies.statistics.estimates import CONTACT, TIME, Estimate, Results, as_results
from kinebench.studies.statistics.intervals import FEWEST_TRIALS, Interval, mean_interval
from kinebench.studies.statistics.score import Column, Score
from kinebench.studies.statistics.unseen import Unseen, unseen_gap, unseen_result
from kinebench.studies.trials import Trials

SCORE = "score"
MAX_WARNINGS = 20
_POWER = NormalDist().inv_cdf(0.8)
# A few draws may tip a mechanism into another motion, such as over the top, far from all the rest.
_FEWEST_SOLUTIONS = 50
_SOLVER_NOISE = 1e-7  # as a share of a score


class Sample:
    """A trial costs it 8 bytes for each result. `settle_scores` ends the adding of trials."""

    def __init__(self, name: str, trials: Trials, score: Score | None) -> None:
        self.name, self.trials, self._score = name, trials, score
        self.count = 0
        self.errors: dict[int, str] = {}
        self.warnings: dict[str, None] = dict.fromkeys(trials.spec.warnings)
        self.estimate: Estimate | None = None
        self.fewest_trials = FEWEST_TRIALS if trials.rig.is_noisy else _FEWEST_SOLUTIONS
        self._columns: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self._balls = array("d")

    def add(self, kept: dict[str, Any]) -> None:
        for name, value in kept.get("results", {}).items():
            column = self._columns[name]
            if len(column) < self.count:
                column.extend([math.nan] * (self.count - len(column)))
            column.append(math.nan if value is None else value)
        self._balls.extend(math.nan if x is None else x for x in kept.get("ball", ()))
        if "error" in kept:
            self.errors[self.count] = kept["error"]
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings |= dict.fromkeys(kept["warnings"])
        self.count += 1

    def cut_to(self, count: int) -> None:
        self.count = count
        self.errors = {trial: error for trial, error in self.errors.items() if trial < count}

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def column(self, name: str) -> Column:
        """A trial that failed, or had no such result, has NaN."""
        if name == SCORE and self.estimate:
            return np.array([self.estimate.value]) if self.trials.is_exact else self.estimate.scores
        column, known = np.full(self.count, math.nan), self._columns.get(name, ())[: self.count]
        column[: len(known)] = known
        return column

    @property
    def balls(self) -> Column:
        """A row for each trial: where the ball started, and the time of the first goal.

        That is negative for an own goal, and NaN for none.
        """
        return np.array(self._balls).reshape(-1, 3)[: self.count]

    @property
    def is_trusted(self) -> bool:
        return not (self.column("trusted_until_s") < self.column(TIME)).any()

    def lacking(self, name: str) -> list[int]:
        """The trials that ran to their end, and yet have no such result."""
        trials = np.flatnonzero(~np.isfinite(self.column(name))).tolist()
        return [trial for trial in trials if trial not in self.errors]

    @cached_property
    def unscored(self) -> list[int]:
        """The trials that failed, or lack a result that the score needs."""
        return np.flatnonzero(~self._has_score).tolist() if self._score else list(self.errors)

    def interval(self, name: str) -> Interval:
        return self.supported(self._interval(name))

    def supported(self, interval: Interval) -> Interval:
        """An interval that rests on too few trials loses its ends."""
        if self.trials.is_exact or interval.count >= self.fewest_trials:
            return interval
        return Interval(interval.mean, None, None, interval.count)

    def _interval(self, name: str) -> Interval:
        if name == SCORE:
            if self.estimate is None:
                return Interval(None, None, None, 0)
            return _exactly(self.estimate.value) if self.trials.is_exact else self.estimate.interval
        known = _finite(self.column(name))
        if not len(known):
            return Interval(None, None, None, 0)
        return (
            _exactly(known[0]) if self.trials.is_exact else mean_interval(known, self.unseen(name))
        )

    def unseen(self, name: str) -> Unseen:
        return unseen_result(name, _finite(self.column(name)), self.trials.rig)

    def worst(self, count: int) -> list[int]:
        """The first trial that gave no score, and then those that harm the score most."""
        scores = (self._score.sign if self._score else 0) * self.column(SCORE)
        scores[self.unscored] = math.nan
        order = np.argsort(scores, kind="stable")[:count].tolist()
        return list(dict.fromkeys([*(list(self.errors) or self.unscored)[:1], *order]))[:count]

    def settle(self, substitutes: Sequence[Mapping[str, float]]) -> None:
        """Each trial with no score counts as the worst of `substitutes`, if there are any."""
        results = self._inputs()
        if self._score is None or (self.unscored and not substitutes):
            return
        if self.unscored:
            others = as_results(substitutes)
            scorer = self._own_estimate() or Estimate(self._score, others)
            for name, value in scorer.worst_of(others).items():
                results[name][self.unscored] = value
        self.estimate = Estimate(self._score, results)

    def worst_results(self) -> dict[str, float] | None:
        """The results of its worst trial that gave a score."""
        own = self._own_estimate()
        return own.worst_of(own.results) if own else None

    def _own_estimate(self) -> Estimate | None:
        if self._score is None or not self._has_score.any():
            return None
        results = {name: each[self._has_score] for name, each in self._inputs().items()}
        return Estimate(self._score, results)

    @cached_property
    def _has_score(self) -> NDArray[np.bool_]:
        results = self._inputs()
        terms = self._score.terms(results).T if self._score else ()
        return np.asarray(np.isfinite([*results.values(), *terms]).all(axis=0))

    def _inputs(self) -> Results:
        """The results that the score reads. A contact that never came is at the trial's end."""
        results = {name: self.column(name) for name in (self._score.names if self._score else ())}
        if CONTACT in results:
            results[TIME] = self.column(TIME)
            results[CONTACT] = np.fmin(results[CONTACT], results[TIME])
        return results


@dataclass(frozen=True)
class Difference:
    """The first less the second, trial by trial, which takes out the luck that they shared."""

    first: Sample
    second: Sample
    score: Score
    level: float

    def interval(self, name: str = SCORE) -> Interval:
        if name == SCORE:
            return self._of_scores
        gaps = _finite(self.first.column(name) - self.second.column(name))
        if not len(gaps):
            return Interval(None, None, None, 0)
        if self.first.trials.is_exact:
            return _exactly(gaps[0])
        step = max(self.first.unseen(name).step, self.second.unseen(name).step)
        return self.first.supported(mean_interval(gaps, unseen_gap(gaps, step), self.level))

    @property
    def gain(self) -> Interval:
        """The difference, positive where the first is better."""
        return -self.interval() if self.score.is_lower_better else self.interval()

    @cached_property
    def trials_apart(self) -> int:
        first, second = self.first.estimate, self.second.estimate
        if first is None or second is None:
            return 0
        if self.first.trials.is_exact:
            return int(not math.isclose(first.value, second.value, rel_tol=_SOLVER_NOISE))
        return int((first.terms != second.terms).any(axis=1).sum())

    @property
    def is_past_luck(self) -> bool:
        """Whether enough trials differ for a sign test to reach this level at all."""
        return 2 * 0.5**self.trials_apart <= 1 - self.level

    @property
    def is_trusted(self) -> bool:
        """A single solution that has gone astray scores by chance, unless the solver is judged."""
        reads_motion = not all(self.score.rig.measure(x).is_about_solver for x in self.score.names)
        return not (self.first.trials.is_exact and reads_motion) or self.first.is_trusted

    @property
    def is_clear(self) -> bool:
        is_real = self.trials_apart > 0 if self.first.trials.is_exact else self.is_past_luck
        return is_real and self.is_trusted and self.interval().excludes_zero

    @property
    def trials_needed(self) -> float:
        """How many trials show a gain of this size four times in five. It may be infinite."""
        gain, count = self.gain, self.first.count
        if gain.mean is None or gain.low is None or not 0 < gain.mean < math.inf:
            return math.inf
        # The scatter's part of the interval shrinks as 1/√n, and the unseen trial's as 1/n.
        error = float(np.std(self.first.column(SCORE) - self.second.column(SCORE))) / count**0.5
        reach = NormalDist().inv_cdf((1 + self.level) / 2) * error
        scatter, unseen = reach + _POWER * error, max(gain.mean - gain.low - reach, 0)
        root = (scatter + math.sqrt(scatter * scatter + 4 * gain.mean * unseen)) / (2 * gain.mean)
        return count * max(root * root, 2)

    @cached_property
    def _of_scores(self) -> Interval:
        first, second = self.first.estimate, self.second.estimate
        if first is None or second is None:
            return Interval(None, None, None, 0)
        if self.first.trials.is_exact:
            return _exactly(first.value - second.value)
        return self.first.supported(first.less(second, self.level))


def settle_scores(
    samples: Sequence[Sample], earlier: Sequence[Mapping[str, float]] = ()
) -> list[Mapping[str, float]]:
    """A trial with no score counts as the worst of any sample, so that failing never pays.

    It gives the worst trials' results, which a later part of the study passes as `earlier`.
    """
    found = () if samples[0].trials.is_exact else (each.worst_results() for each in samples)
    substitutes = [*earlier, *filter(None, found)]
    for sample in samples:
        sample.settle(substitutes)
    return substitutes


def _exactly(value: float) -> Interval:
    number = None if math.isnan(value) else float(value)
    return Interval(number, number, number, 1)


def _finite(values: Column) -> Column:
    return values[np.isfinite(values)]
