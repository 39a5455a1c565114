"""A score over many trials, and the paired difference of two such, each with its interval."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from kinebench.studies.statistics.intervals import LEVEL, Interval, mean_interval, ratio_interval
from kinebench.studies.statistics.score import Column, Score
from kinebench.studies.statistics.unseen import Unseen, unseen_gap, unseen_result

CONTACT, TIME = "first_contact_s", "simulated_s"
Results = Mapping[str, Column]
_NUDGE = 1e-6
_IMAGINED = 512


class Estimate:
    """A score's value from the `results` of one or more trials, all of which gave a score."""

    def __init__(self, score: Score, results: Results) -> None:
        self.score, self.results = score, results
        self.terms = score.terms(results)

    @cached_property
    def value(self) -> float:
        """The score is infinite or NaN if it divides by a total of 0."""
        return float(self.score.of_means(self.terms.mean(axis=0)))

    @cached_property
    def merit(self) -> float:
        """Higher is better. A ratio is given a bad trial more, so that 90/0 beats 2/0."""
        value = self.value
        if self.score.is_ratio and len(self.terms) > 1:
            worst = self._extremes[self.score.is_lower_better]
            value = float(self.score.of_means(np.vstack([self.terms, worst]).mean(axis=0)))
        return -math.inf if math.isnan(value) else self.score.sign * value

    @cached_property
    def scores(self) -> Column:
        """Each trial's own score, or for a ratio its influence on the whole."""
        return self._influences(self.terms)

    @cached_property
    def unseen(self) -> Unseen:
        """How far an unseen trial may lie from `scores`."""
        low, high = self._influences(np.array(self._extremes)).tolist()
        means = {name: each.mean() for name, each in self.results.items()}
        steps = np.diag([self._unseen_results[name].step for name in means])
        moved = np.array([*means.values()]) + np.vstack([0 * steps[0], steps])
        level, *others = self._influences(self.score.terms(dict(zip(means, moved.T, strict=True))))
        return Unseen(low, high, float(np.abs(np.array(others) - level).max()))

    @cached_property
    def interval(self) -> Interval:
        if self.score.is_ratio:
            return ratio_interval(self.terms, self._of_draws, *self._extremes)
        return mean_interval(self.scores, self.unseen)

    def less(self, other: "Estimate", level: float = LEVEL) -> Interval:
        """The difference from another estimate over the same trials."""
        if not self.score.is_ratio:
            gaps = self.scores - other.scores
            step = max(self.unseen.step, other.unseen.step)
            return mean_interval(gaps, unseen_gap(gaps, step), level)

        def gap(means: Column) -> Column:
            own, others = np.split(means, 2, axis=-1)
            with np.errstate(invalid="ignore"):
                return self._of_draws(own) - other._of_draws(others)

        (low, high), (other_low, other_high) = self._extremes, other._extremes
        rows = np.hstack([self.terms, other.terms])
        return ratio_interval(
            rows, gap, np.append(low, other_high), np.append(high, other_low), level
        )

    def worst_of(self, trials: Results) -> dict[str, float]:
        """The results of that one of these trials which would harm this score most."""
        worst = np.argmin(self.score.sign * self._influences(self.score.terms(trials)))
        return {name: float(column[worst]) for name, column in trials.items()}

    def _of_draws(self, means: Column) -> Column:
        """A ratio passes through infinity where its divisor changes sign, so it has no value."""
        signs = np.sign(self.score.divisors(self.terms.mean(axis=0)))
        has_flipped = (signs * self.score.divisors(means) < 0).any(axis=-1)
        return np.where(has_flipped, math.nan, self.score.of_means(means))

    def _influences(self, terms: Column) -> Column:
        if not self.score.is_ratio:
            return terms[:, 0]
        means = self.terms.mean(axis=0)
        if not math.isfinite(self.value):  # a trial's worth of the unseen gives it a slope
            means = np.vstack([self.terms, self._imagined.mean(axis=0)]).mean(axis=0)
        nudged = self.score.of_means(means + _NUDGE * (terms - means))
        with np.errstate(invalid="ignore"):
            return np.nan_to_num((nudged - self.score.of_means(means)) / _NUDGE, posinf=0, neginf=0)

    @cached_property
    def _unseen_results(self) -> dict[str, Unseen]:
        found = {x: unseen_result(x, self.results[x], self.score.rig) for x in self.results}
        if CONTACT in found:  # A contact may never come.
            whole_time = float(self.results[TIME].max())
            found[CONTACT] = Unseen(0, whole_time, whole_time)
        return found

    @cached_property
    def _imagined(self) -> Column:
        """The terms of trials with results anywhere in their reach, and most at its ends."""
        pairs = zip(self._unseen_results.items(), _places(len(self.results)), strict=True)
        return self.score.terms(
            {x: (1 - at) * ends.low + at * ends.high for (x, ends), at in pairs}
        )

    @cached_property
    def _extremes(self) -> tuple[Column, Column]:
        """The terms of the unseen trials that would lower and raise the score most."""
        influences = self._influences(self._imagined)
        return self._imagined[influences.argmin()], self._imagined[influences.argmax()]


def as_results(trials: Sequence[Mapping[str, float]]) -> Results:
    return {name: np.array([each[name] for each in trials]) for name in trials[0]}


@cache
def _places(results: int) -> Column:
    return np.random.default_rng(0).uniform(-2, 3, (results, _IMAGINED)).clip(0, 1)
