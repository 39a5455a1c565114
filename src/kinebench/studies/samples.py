"""One combination's trials as columns of numbers, and the difference between two of them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kinebench.studies.intervals import LEVEL, Interval, mean_interval
from kinebench.studies.scoring import MEASURES, Column, Score
from kinebench.studies.trials import Trials

SCORE = "score"
MAX_WARNINGS = 20


class Sample:
    """A trial costs it 8 bytes for each result."""

    def __init__(self, name: str, trials: Trials, score: Score | None) -> None:
        self.name, self.trials, self._score = name, trials, score
        self.count = 0
        self.errors: dict[int, str] = {}
        self.warnings: dict[str, None] = dict.fromkeys(trials.spec.warnings)
        self.scores: Column = np.empty(0)  # set by `settle_scores`
        self._columns: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self._balls = array("d")

    def add(self, kept: dict[str, Any]) -> None:
        results = kept.get("results")
        values = {SCORE: self._score.of(results)} if self._score else {}
        for name, value in (values | (results or {})).items():
            column = self._columns[name]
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
        return [name for name in self._columns if name != SCORE]

    def column(self, name: str) -> Column:
        """NaN where a trial failed, or had no such result."""
        known = np.array(self._columns.get(name, ()))[: self.count]
        return np.pad(known, (0, self.count - len(known)), constant_values=np.nan)

    @property
    def balls(self) -> Column:
        """A row for each trial: where the ball started, and the time of the first goal.

        That is negative for an own goal, and NaN for none.
        """
        return np.array(self._balls).reshape(-1, 3)[: self.count]

    def interval(self, name: str) -> Interval:
        if name == SCORE and self._score:
            values, step, floor = self.scores, self._score.step, self._score.floor
        else:
            values, step, floor = self.column(name), _step(name), _floor(name)
        return _interval(values, LEVEL, step, floor, self.trials.is_exact)

    def worst(self, count: int) -> list[int]:
        """The first that failed, and then the lowest scores."""
        sign = self._score.sign if self._score else 0
        order = np.argsort(sign * self.column(SCORE), kind="stable")[:count].tolist()
        return list(dict.fromkeys([*list(self.errors)[:1], *order]))[:count]


@dataclass(frozen=True)
class Difference:
    """The first less the second, trial by trial, which takes out the luck that they shared."""

    first: Sample
    second: Sample
    score: Score
    level: float

    def interval(self, name: str = SCORE) -> Interval:
        if name == SCORE:
            gaps, step = self.first.scores - self.second.scores, self.score.step
        else:
            gaps, step = self.first.column(name) - self.second.column(name), _step(name)
        return _interval(gaps, self.level, step, -math.inf, self.first.trials.is_exact)

    @property
    def trials_apart(self) -> int:
        return int(np.sum(np.abs(self.first.scores - self.second.scores) > 0))

    @property
    def is_clear(self) -> bool:
        """Nor may so few trials differ that a coin could have decided them all alike."""
        is_past_luck = self.first.trials.is_exact or 2 * 0.5**self.trials_apart <= 1 - self.level
        return is_past_luck and self.interval().excludes_zero


def settle_scores(samples: Sequence[Sample], score: Score) -> None:
    """Once all trials are in, since a failed one takes the worst score of any."""
    scores = np.array([each.column(SCORE) for each in samples])
    if not samples[0].trials.is_exact:
        scores = score.with_failures_as_worst(scores)
    for sample, own in zip(samples, scores, strict=True):
        sample.scores = own


def _interval(values: Column, level: float, step: float, floor: float, is_exact: bool) -> Interval:
    interval = mean_interval(values, level, step=step, floor=floor)
    mean = interval.mean
    return Interval(mean, mean, mean, interval.count) if is_exact else interval


def _step(name: str) -> float:
    return float(name in MEASURES and MEASURES[name].is_count)


def _floor(name: str) -> float:
    return 0.0 if name in MEASURES else -math.inf
