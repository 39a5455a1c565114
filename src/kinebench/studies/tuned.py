"""What a search found, and whether that is really better."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, cast

from kinebench.studies import verdicts
from kinebench.studies.choices import PARAMS, Range, as_text
from kinebench.studies.findings import Findings, Table, failures_of
from kinebench.studies.intervals import LEVEL
from kinebench.studies.parcel import Parcel
from kinebench.studies.samples import SCORE, Difference, Sample, settle_scores
from kinebench.studies.scoring import Score
from kinebench.targets import Spec, locate_target

_NEAR_AN_END = 0.01


@dataclass(frozen=True)
class Candidate:
    values: dict[str, float]  # by full key, in their ranges' units
    merit: float  # the mean score, turned so that higher is better
    failed: int


class Tuning(Findings):
    writers: ClassVar = {
        ".toml": "tuned:tuned_file",
        ".html": "reports:tuning_page",
        ".csv": "sheets:candidates_sheet",
        ".png": "reports:tuning_picture",
    }

    score: Score

    def __init__(
        self,
        ranges: dict[str, Range],
        candidates: list[Candidate],
        winner: Candidate,
        before: Sample,
        after: Sample,
        score: Score,
        parcel: Parcel,
    ) -> None:
        self.ranges, self.candidates, self.winner = ranges, candidates, winner
        self.before, self.after, self.score, self.parcel = before, after, score, parcel
        self.samples = [before, after]
        settle_scores(self.samples, score)
        self.gain = Difference(after, before, score, LEVEL)
        self.is_gain = self.gain.is_clear and score.sign * (self.gain.interval().mean or 0) > 0
        has_failed = len(after.errors) == after.count
        self._end(None, "Every trial of the best candidate failed." if has_failed else None)

    @property
    def title(self) -> str:
        return f"Tuning on {self.before.trials.venue}, {len(self.candidates)} candidates"

    @property
    def values(self) -> dict[str, float | str]:
        """The best, by full key."""
        return {key: self.ranges[key].value(x) for key, x in self.winner.values.items()}

    @property
    def best(self) -> dict[str, float | str]:
        """The tuned values by name."""
        return {key.removeprefix(PARAMS): value for key, value in self.values.items()}

    @cached_property
    def sentences(self) -> list[str]:
        sentences = verdicts.on_tuning(self.gain, self.is_gain)
        for name, (key, span) in zip(self.best, self.ranges.items(), strict=True):
            number = self.winner.values[key]
            near = _NEAR_AN_END * min(span.high - span.low, abs(number))
            if self.is_gain and min(number - span.low, span.high - number) <= near:
                sentences.append(f"{name} is at an end of its range, so try a wider one.")
        if failed := sum(each.failed for each in self.candidates):
            sentences.append(f"In the search, {failed} trials failed.")
        failures = verdicts.on_failures(self.samples, self.score)
        return sentences + failures + verdicts.on_trust([self.after])

    @cached_property
    def summary(self) -> dict[str, Any]:
        samples = {"before": self.before, "after": self.after}
        summary = {
            "target": self.before.trials.spec.name,
            "seed": int(self.before.trials.setup.seed),
            "score": self.score.text,
            "best": self.best,
            **{name: each.interval(SCORE).mean for name, each in samples.items()},
            "difference": dataclasses.asdict(self.gain.interval()),
            "is_gain": self.is_gain,
            "check": {
                name: dataclasses.asdict(each.interval(SCORE))
                | {"failed": len(each.errors), "failures": failures_of(each)}
                for name, each in samples.items()
            },
            "candidates": len(self.candidates),
        }
        return summary | self._common_summary()

    def score_of(self, candidate: Candidate) -> float:
        """NaN if all its trials failed."""
        return self.score.sign * candidate.merit if math.isfinite(candidate.merit) else math.nan

    def tables(self) -> list[Table]:
        values = [
            [name, as_text(value), str(span), "whole numbers" * span.is_whole]
            for (name, value), span in zip(self.best.items(), self.ranges.values(), strict=True)
        ]
        scores = [[each.name, str(each.interval(SCORE))] for each in self.samples]
        scores.append(["tuned less old", str(self.gain.interval())])
        unseen = f"On {self.after.count} trials that the search never saw:"
        return [
            Table("Tuned values", ["", "Best value", "Range searched", ""], values),
            Table(
                "Before and after" if self.after.trials.is_exact else unseen, ["", "Score"], scores
            ),
        ]


def tuned_file(tuning: Tuning, path: Path) -> bytes:
    """The target with the options and the tuned values. The trials' length is the study's own."""
    from kinebench.rewriting import rewritten

    trials = tuning.before.trials
    setup, table = trials.setup, PARAMS if trials.spec.rig == "soccer" else "parameters."
    values = {
        key.replace(PARAMS, table, 1): (value, f"tuned within {tuning.ranges[key]}")
        for key, value in tuning.values.items()
    }
    target = setup.target if hasattr(setup.target, "rig") else locate_target(setup.target)
    options = dataclasses.replace(setup, seconds=None).documents()
    heading = f"Tuned for {tuning.score.text}. {tuning.sentences[0]}"
    return rewritten(cast("Path | Spec", target), options, values, heading, path).encode()
