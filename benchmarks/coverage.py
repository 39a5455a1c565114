"""How often each 95 % interval holds the truth, in small studies drawn from pools of real trials.

    python -m benchmarks.coverage [design | held-out] [FOLDER]

A pool stands for all possible trials, so its own value is the truth. FOLDER keeps the pools for
the next run. The exit status is 1 if any interval holds less often than the target.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import print_table
from benchmarks.trial_pools import DESIGN, HELD_OUT, POOLS, Columns, pool
from kinebench.core.rig import Rig, rig_named
from kinebench.studies.matches.series import count_interval
from kinebench.studies.samples import SCORE, Difference, Sample, settle_scores
from kinebench.studies.statistics.intervals import LEVEL, Interval, share_interval
from kinebench.studies.statistics.score import Column, Score
from kinebench.studies.statistics.sensitivity import effects

TARGET = 0.92
SIZES = (5, 6, 10, 20, 50, 100, 300)
# Studies are added in batches, until a case is two standard errors clear of the target.
BATCH, MOST_STUDIES = 50, 1000
Study = tuple[int, int]  # its size and its number

# Each score as a sum of ratios of totals, worked out here without the code under test.
SCORES: dict[str, Callable[[Any], list[tuple[Column, Column | int]]]] = {
    "goals - own_goals": lambda x: [(x.goals - x.own_goals, 1)],
    "goals - 0.1*wall_hits": lambda x: [(x.goals - 0.1 * x.wall_hits, 1)],
    "own_goals": lambda x: [(x.own_goals, 1)],
    "mean_slip_mps": lambda x: [(x.mean_slip_mps, 1)],
    "first_contact_s": lambda x: [(np.fmin(x.first_contact_s, x.simulated_s), 1)],
    "goals*path_m": lambda x: [(x.goals * x.path_m, 1)],
    "-abs(final_ball_x_m)": lambda x: [(-abs(x.final_ball_x_m), 1)],
    "-rms_heading_deg": lambda x: [(-x.rms_heading_deg, 1)],
    "-abs(final_theta - 1)": lambda x: [(-abs(x.final_theta - 1), 1)],
    "max_theta": lambda x: [(x.max_theta, 1)],
    "goals/own_goals": lambda x: [(x.goals, x.own_goals)],
    "goals/(goals + own_goals)": lambda x: [(x.goals, x.goals + x.own_goals)],
    "mean_slip_mps/path_m": lambda x: [(x.mean_slip_mps, x.path_m)],
    "goals/contacts - wall_hits/path_m": lambda x: [
        (x.goals, x.contacts),
        (-x.wall_hits, x.path_m),
    ],
    "max_theta/rms_theta": lambda x: [(x.max_theta, x.rms_theta)],
}


@dataclass(frozen=True)
class Case:
    kind: str
    name: str
    truth: float
    interval: Callable[[Study], Interval]


@cache
def picks_of(study: Study, trials: int) -> NDArray[np.int64]:
    return np.random.default_rng(study).integers(trials, size=study[0])


def rig_of(columns: Columns) -> Rig[Any]:
    return rig_named("mechanics" if "steps" in columns else "soccer")


def sample_of(
    columns: Columns, score: Score | None, names: tuple[str, ...], study: Study
) -> Sample:
    picks = picks_of(study, len(columns[SCORE]))
    spec = SimpleNamespace(warnings=())
    trials: Any = SimpleNamespace(spec=spec, rig=rig_of(columns), is_exact=False)
    sample = Sample("", trials, score)
    for row in zip(*(columns[name][picks].tolist() for name in names), strict=True):
        sample.add({"warnings": (), "results": dict(zip(names, row, strict=True))})
    settle_scores([sample])
    return sample


def study_cases(combinations: list[Columns]) -> Iterator[Case]:
    keys = list(combinations[0])
    drawn = [key for key in keys[: keys.index(SCORE)] if not key.startswith("ball_start")]
    for name in keys[keys.index(SCORE) + 1 :]:
        if all(np.isfinite(each[name]).any() for each in combinations):
            makers = [cache(partial(sample_of, each, None, (name,))) for each in combinations]
            values = [each[name] for each in combinations]
            truths = [np.nanmean(x) for x in (*values, values[0] - values[-1])]
            yield from _means_and_difference("Results", name, name, makers, truths)
    for text, parts_of in SCORES.items():
        score = Score("score", text, rig_of(combinations[0]))
        if set(score.names) <= set(keys):
            names = (*score.names, "simulated_s")
            makers = [cache(partial(sample_of, each, score, names)) for each in combinations]
            parts = [parts_of(SimpleNamespace(**each)) for each in combinations]
            truths = [sum(np.mean(a) / np.mean(b) for a, b in each) for each in parts]
            kind = "Ratios" if score.is_ratio else "Scores"
            yield from _means_and_difference(
                kind, text, SCORE, makers, [*truths, truths[0] - truths[-1]]
            )
            if drawn and np.isfinite(truths[0]):
                conditions = np.column_stack([combinations[0][key] for key in drawn])
                yield from _sensitivities(text, makers[0], parts[0], conditions)


def _means_and_difference(
    kind: str, label: str, name: str, makers: Sequence[Callable[..., Sample]], truths: list[Any]
) -> Iterator[Case]:
    def mean(n: int, study: Study) -> Interval:
        return makers[n](study).interval(name)

    def difference(study: Study) -> Interval:
        unused: Any = None
        return Difference(makers[0](study), makers[1](study), unused, LEVEL).interval(name)

    for n in range(len(makers)):
        yield Case(kind, f"{label} of no. {n + 1}", truths[n], partial(mean, n))
    if len(makers) > 1:
        yield Case(f"{kind}, paired", label, truths[-1], difference)


def _sensitivities(
    text: str, make: Callable[..., Sample], parts: list[tuple[Column, Any]], conditions: Column
) -> Iterator[Case]:
    shares = (conditions - conditions.min(axis=0)) / np.ptp(conditions, axis=0)
    influences = sum((a - np.mean(a) / np.mean(b) * b) / np.mean(b) for a, b in parts)
    slopes = np.linalg.lstsq(np.column_stack([np.ones(len(shares)), shares]), influences)[0][1:]

    def all_together(study: Study) -> Interval:
        """The effect that comes nearest to missing its slope, less that slope."""
        estimate, picks = make(study).estimate, picks_of(study, len(shares))
        assert estimate
        found = effects(shares[picks], estimate)
        ends = np.array([(x.mean, x.low, x.high) for x in found], float) - slopes[:, None]
        mean, low, high = ends[np.argmax(np.maximum(ends[:, 1], -ends[:, 2]))]
        return Interval.of(mean, low, high, len(picks))

    yield Case("Sensitivities, all together", text, 0, all_together)


def match_cases(games: Columns) -> Iterator[Case]:
    def count(name: str, study: Study) -> Interval:
        return count_interval(games[name][picks_of(study, len(margins))].tolist())

    def share(study: Study) -> Interval:
        picked = margins[picks_of(study, len(margins))]
        return share_interval(int(np.sum(picked > 0)), int(np.sum(picked != 0)))

    margins = games["blue_goals"] - games["yellow_goals"]
    yield Case("Matches", "win rate", float(np.mean(margins[margins != 0] > 0)), share)
    for name in games:
        if name.startswith(("blue_", "yellow_")):
            yield Case("Matches", name, float(games[name].mean()), partial(count, name))


def coverage(case: Case, size: int) -> float | None:
    """Among the studies that print an interval. None if hardly any does."""
    slack = 1e-12 * abs(case.truth) if np.isfinite(case.truth) else 0  # for rounding
    held: list[bool] = []
    for end in range(BATCH, MOST_STUDIES + 1, BATCH):
        for found in (case.interval((size, n)) for n in range(end - BATCH, end)):
            if found.low is not None and found.high is not None:
                held.append(found.low - slack <= case.truth <= found.high + slack)
        if len(held) < end / 20:
            return None
        if np.mean(held) > TARGET + 2 * np.sqrt(TARGET * (1 - TARGET) / len(held)):
            break
    return float(np.mean(held))


def measure(title: str, names: list[str], folder: Path) -> bool:
    found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    misses = []
    for name in names:
        columns = pool(name, folder)
        cases = match_cases(columns[0]) if "games" in POOLS[name] else study_cases(columns)
        for case in (each for each in cases if not np.isnan(each.truth)):
            for size in SIZES:
                share = coverage(case, size)
                if share is not None:
                    found[case.kind][size].append(share)
                    if share < TARGET:
                        misses.append([name, case.kind, case.name, str(size), f"{share:.1%}"])
                        print(*misses[-1], sep=", ", file=sys.stderr)
        print(f"Measured {name}. Under the target so far: {len(misses)}", file=sys.stderr)
    rows = [
        [kind, str(max(map(len, shares.values())))]
        + [f"{min(shares[size]):.1%}" if shares[size] else "none" for size in SIZES]
        for kind, shares in sorted(found.items())
    ]
    print_table([f"Least coverage, {title}", "Cases", *(f"{n} trials" for n in SIZES)], rows)
    return not misses


def main() -> None:
    groups = {"design": DESIGN, "held-out": HELD_OUT}
    chosen = [word for word in sys.argv[1:] if word in groups] or list(groups)
    with tempfile.TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        folder = Path(next((word for word in sys.argv[1:] if word not in groups), scratch))
        folder.mkdir(parents=True, exist_ok=True)
        verdicts = [measure(title, list(groups[title]), folder) for title in chosen]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
