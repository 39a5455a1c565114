"""The search for the best constants, and the check of what it found on trials that it never saw."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kinebench.core.config.values import checked_count
from kinebench.core.errors import InputError
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.rig import PARAMS
from kinebench.studies.choices import Range, as_text
from kinebench.studies.compare.grid import MAX_PLAYS, MAX_TRIALS, play_in_step
from kinebench.studies.execution.executor import Execution, Executor
from kinebench.studies.findings import Table
from kinebench.studies.samples import Sample, settle_scores
from kinebench.studies.statistics.score import Score
from kinebench.studies.trial_results import TrialResults
from kinebench.studies.trials import Setup, Trials
from kinebench.studies.tune.result import Candidate, Tuning
from kinebench.studies.tune.sampler import Sampler

USUAL_CANDIDATES, USUAL_SEEDS = 100, 20
MAX_CANDIDATES, MAX_SEEDS = 10_000, 10_000
# The size of a round is fixed, so that the search is the same on any number of cores.
_AT_ONCE = 4
_FINALISTS = 4
_LEADERS = 5
# For each seed of a candidate, the finalists play this many, and so does the check.
_PLAY_OFF, _CHECK = 3, 5


class SearchStopped(KeyboardInterrupt):
    """The best candidates so far were chosen on the trials that scored them, so none is checked."""

    def __init__(self, spans: dict[str, Range], candidates: list[Candidate]) -> None:
        super().__init__()
        rows = [
            [str(n), *(as_text(spans[key].value(x.values[key])) for key in spans), f"{x.score:.4g}"]
            for n, x in sorted(enumerate(candidates, start=1), key=lambda each: -each[1].merit)
        ]
        header = ["Candidate", *(key.removeprefix(PARAMS) for key in spans), "Score"]
        title = "The best candidates so far. Their scores are partly luck."
        self.leaders = Table(title, header, rows[:_LEADERS])


def ranges_and_values(params: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The ranges to search, and the values that only override."""
    ranges = {
        name: x for name, x in params.items() if isinstance(x, list | tuple) or ".." in str(x)
    }
    return ranges, {name: x for name, x in params.items() if name not in ranges}


def tune(
    setup: Setup,
    ranges: object,
    trials: int | None,
    seeds: int | None,
    score: str | None,
    execution: Execution,
) -> Tuning:
    setup = replace(setup, files=(snapshot := Snapshot(setup.files)))
    spans = setup.ranges(ranges, "params")
    if not spans:
        example = "--param KP=0.01..0.3" if setup.dashes else 'params={"KP": (0.01, 0.3)}'
        mend = f"Give a range, such as {example}."
        raise InputError("Nothing is to be tuned.", key="params", kind="no_range", mend=mend)
    old = Trials(setup, spans)
    rig = old.rig
    if (text := rig.usual_score if score is None else score) is None:
        mend = f'Give one to raise, such as "-abs({rig.usual_results(old.spec)[0]})".'
        raise InputError(f"{rig.noun.capitalize()} has no usual {setup.label('score')}. {mend}")
    scorer = Score(setup.label("score"), text, rig, old.is_exact)
    if scorer.ambiguity:
        fault = f"{setup.label('score')} does not say which way is better."
        raise InputError(f"{fault} {scorer.ambiguity} {scorer.how_to_say_the_way}", key="score")
    budget = _Budget.of(setup, trials, seeds, old.is_exact)
    tunables = {key: rig.tunable(old.spec, key, snapshot) for key in spans}
    old_values = {key: each.unchanged for key, each in tunables.items()}
    candidates: list[Candidate] = []
    try:
        with Executor(
            [old.playable],
            TrialResults(old.spec.rig, scorer.names),
            budget.total,
            execution,
            snapshot,
        ) as executor:
            search = _Search(setup, spans, scorer, executor)
            search.explore({key: x.start for key, x in tunables.items()}, budget, candidates)
            best = search.play_off(candidates, budget)
            before = Sample("old values", old, scorer)
            after = Sample("tuned values", search.trials_with(best.values), scorer)
            play_in_step(executor, [before, after], budget.check)
    except KeyboardInterrupt:
        if candidates:
            raise SearchStopped(spans, candidates) from None
        raise
    return Tuning(spans, old_values, candidates, best, before, after, scorer, snapshot)


@dataclass(frozen=True)
class _Budget:
    candidates: int
    seeds: int
    finalists: int
    check: int

    @classmethod
    def of(cls, setup: Setup, trials: int | None, seeds: int | None, is_exact: bool) -> "_Budget":
        asked = USUAL_CANDIDATES if trials is None else trials
        candidates = checked_count(setup.label("trials"), asked, 1, MAX_CANDIDATES)
        asked = USUAL_SEEDS if seeds is None else seeds
        seeds = checked_count(setup.label("seeds"), asked, 1, MAX_SEEDS)
        if is_exact:
            return cls(candidates, 1, 0, 1)
        if candidates * seeds > MAX_PLAYS:
            raise InputError(
                f"{candidates:,} candidates of {seeds:,} seeds are over the limit of "
                f"{MAX_PLAYS:,} trials in all. Ask for fewer."
            )
        return cls(candidates, seeds, min(candidates, _FINALISTS), _CHECK * seeds)

    @property
    def total(self) -> int:
        return (self.candidates + _PLAY_OFF * self.finalists) * self.seeds + 2 * self.check


class _Search:
    """A search follows from its seed and its results alone, so a resumed one retraces its steps."""

    def __init__(
        self, setup: Setup, spans: dict[str, Range], score: Score, executor: Executor
    ) -> None:
        self._setup, self._spans, self._score, self._executor = setup, spans, score, executor
        self._substitutes: list[Mapping[str, float]] = []

    def trials_with(self, numbers: dict[str, float]) -> Trials:
        values = {key: self._spans[key].value(number) for key, number in numbers.items()}
        return Trials(self._setup.changed(values, "params"))

    def explore(
        self, present: dict[str, float | None], budget: _Budget, candidates: list[Candidate]
    ) -> None:
        """Add to `candidates`. It starts from the present values, often nearly the best."""
        sampler = Sampler(self._spans, present, int(self._setup.seed))
        numbers = range(MAX_TRIALS, MAX_TRIALS + budget.seeds)
        while left := budget.candidates - len(candidates):
            played = list(self._play(sampler.ask(min(left, _AT_ONCE)), numbers))
            sampler.tell([each.merit for each in played])
            candidates += played

    def play_off(self, candidates: list[Candidate], budget: _Budget) -> Candidate:
        """The best of many was partly lucky, so the first few play again, on other seeds."""
        ranked = sorted(candidates, key=lambda each: (-each.merit, each.failed))
        if not budget.finalists:
            return ranked[0]
        # Whole numbers are often proposed again, and a twin would only take another's place.
        firsts = {tuple(each.values.values()): each for each in reversed(ranked)}
        ranked.sort(key=lambda each: firsts[tuple(each.values.values())] is not each)
        finalists, first = ranked[: budget.finalists], MAX_TRIALS + budget.seeds
        numbers = range(first, first + _PLAY_OFF * budget.seeds)
        again = list(self._play([each.values for each in finalists], numbers))
        merits = [a.merit + _PLAY_OFF * b.merit for a, b in zip(finalists, again, strict=True)]
        return finalists[int(np.argmax(np.nan_to_num(merits, nan=-math.inf)))]

    def _play(self, choices: Sequence[dict[str, float]], numbers: range) -> Iterator[Candidate]:
        samples = [Sample("", self.trials_with(each), self._score) for each in choices]
        plays = (each.trials.play(n) for each in samples for n in numbers)
        for n, kept in enumerate(self._executor.results(plays, len(choices) * len(numbers))):
            samples[n // len(numbers)].add(kept)
        self._substitutes = settle_scores(samples, self._substitutes)
        for values, sample in zip(choices, samples, strict=True):
            estimate, failed = sample.estimate, len(sample.unscored)
            if estimate and failed < sample.count:
                yield Candidate(values, estimate.value, estimate.merit, failed)
            else:
                yield Candidate(values, math.nan, -math.inf, failed)
