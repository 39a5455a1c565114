"""Studies of made-up trials, whose truth is known."""

from types import SimpleNamespace

from kinebench.core.files.inputs import Files
from kinebench.core.files.snapshot import Snapshot
from kinebench.soccer.rig import SOCCER
from kinebench.studies.compare.comparison import Combination, Comparison
from kinebench.studies.samples import Sample
from kinebench.studies.statistics.score import Score

FAILED = object()


def study_of(score, *combinations):
    """Each combination gives a list of values for each result. FAILED fails that trial."""
    scorer = score and Score("score", score, SOCCER)
    spec = SimpleNamespace(warnings=(), rig="soccer", name="entry")
    trials = SimpleNamespace(
        spec=spec, rig=SOCCER, is_exact=False, ranges={}, venue="entry", seed=int
    )
    trials.setup, trials.drawn = SimpleNamespace(seed=0, command=str), lambda _: {}
    samples = [Sample(name, trials, scorer) for name in "ABCDEFGH"[: len(combinations)]]
    for sample, columns in zip(samples, combinations, strict=True):
        for row in zip(*columns.values(), strict=True):
            results = {"simulated_s": 30} | dict(zip(columns, row, strict=True))
            kept = {"error": "It failed."} if FAILED in row else {"results": results}
            sample.add({"warnings": []} | kept)
    return Comparison(
        [Combination(x.name, {}, x) for x in samples], scorer, Snapshot(Files()), None
    )


def compared(*goals):
    return study_of("goals", *({"goals": each} for each in goals))
