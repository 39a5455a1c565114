"""How often a study's intervals hold the truth, by simulation and by the binomial law.

It takes over 10,000 studies to tell, so their statistics are called here with no trial played.
"""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from kinebench.core.files.inputs import Files
from kinebench.core.files.snapshot import Snapshot
from kinebench.soccer.rig import SOCCER
from kinebench.studies.compare.comparison import Combination, Comparison
from kinebench.studies.samples import Sample
from kinebench.studies.statistics.estimates import Estimate
from kinebench.studies.statistics.intervals import share_interval
from kinebench.studies.statistics.score import Score
from kinebench.studies.statistics.sensitivity import effects

REPEATS = 400
# 95 %, less 2.5 standard errors of the simulation itself.
AT_LEAST = 0.95 - 2.5 * math.sqrt(0.95 * 0.05 / REPEATS)


def study_of(score, *combinations):
    """Each combination gives a list of values for each result."""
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
            sample.add({"warnings": [], "results": results})
    return Comparison(
        [Combination(x.name, {}, x) for x in samples], scorer, Snapshot(Files()), None
    )


def compared(*goals):
    return study_of("goals", *({"goals": each} for each in goals))


def trapped(usual, rare, share):
    """As real robots are: now and then one is stuck, and its result is far from the rest."""

    def draw(rng, n):
        return np.where(rng.random(n) < share, rare, usual) * rng.uniform(0.8, 1.2, n)

    return draw, (1 - share) * usual + share * rare


# A result's name, how to draw n values, and their true mean.
RESULTS = {
    "even path": ("path_m", lambda rng, n: rng.normal(14, 3, n), 14),
    "trapped path": ("path_m", *trapped(11, 1, 0.05)),
    "slip": ("mean_slip_mps", *trapped(0.0015, 0.05, 0.06)),
    "heading": ("rms_heading_deg", *trapped(1.3, 6, 0.05)),
    "times": ("first_contact_s", lambda rng, n: rng.exponential(2, n), 2),
    "goals": ("goals", lambda rng, n: rng.poisson(6, n), 6),
    "few goals": ("goals", lambda rng, n: rng.poisson(1, n), 1),
    "own goals": ("own_goals", lambda rng, n: rng.poisson(0.05, n), 0.05),
    "bursts": ("wall_hits", lambda rng, n: rng.poisson(6, n) * (rng.random(n) < 0.03), 0.18),
}


def holds(interval, truth):
    return interval.low <= truth <= interval.high


def interval_of(name, values):
    return study_of(None, {name: values}).samples[0].interval(name)


@pytest.mark.parametrize("count", [6, 20, 100])
@pytest.mark.parametrize("kind", RESULTS)
def test_an_interval_covers_the_true_mean_95_times_in_100(kind, count):
    (name, draw, truth), rng = RESULTS[kind], np.random.default_rng(count)
    held = [holds(interval_of(name, draw(rng, count)), truth) for _ in range(REPEATS)]
    assert np.mean(held) >= AT_LEAST


@pytest.mark.parametrize("count", [6, 40])
def test_a_paired_difference_is_covered_though_only_one_side_is_ever_trapped(count):
    (draw, mean), rng, held = trapped(0.0015, 0.05, 0.06), np.random.default_rng(count), []
    for _ in range(REPEATS):
        sides = draw(rng, count), rng.uniform(0.001, 0.002, count)
        found = study_of("mean_slip_mps", *({"mean_slip_mps": each} for each in sides))
        [gap] = found.differences
        held.append(holds(gap.interval(), (mean - 0.0015) * (1 if gap.first.name == "A" else -1)))
    assert np.mean(held) >= AT_LEAST


@pytest.mark.parametrize(("count", "rate"), [(6, 1), (40, 0.03), (300, 0.5)])
def test_a_ratio_of_totals_and_its_paired_difference_are_covered(count, rate):
    rng, held = np.random.default_rng(count), []
    score = Score("", "goals/own_goals", SOCCER)
    for _ in range(REPEATS // 4):
        luck = rng.poisson(2, count)
        first, second = (
            Estimate(score, {"goals": luck + more, "own_goals": rng.poisson(x, count)})
            for more, x in ((1, rate), (0, 2))
        )
        held.append([holds(first.interval, 3 / rate), holds(first.less(second), 3 / rate - 1)])
    assert np.mean(held, axis=0).min() >= AT_LEAST


@pytest.mark.parametrize("count", [1, 7, 40])
def test_a_share_is_covered_whatever_it_is(count):
    intervals = [share_interval(wins, count) for wins in range(count + 1)]
    for truth in np.linspace(0, 1, 101):
        covering = [k for k, each in enumerate(intervals) if each.low <= truth <= each.high]
        assert stats.binom.pmf(covering, count, truth).sum() >= 0.95


@pytest.mark.parametrize(("programs", "rate"), [(2, 0.2), (2, 5), (6, 3)])
def test_among_equal_programs_one_is_called_better_only_5_times_in_100(programs, rate):
    rng = np.random.default_rng(0)
    studies = (compared(*rng.poisson(rate, (programs, 15))) for _ in range(REPEATS))
    assert np.mean([any(x.is_clear for x in each.differences) for each in studies]) <= 1 - AT_LEAST


def test_the_effects_of_conditions_are_all_covered_together():
    rng, truth, covered = np.random.default_rng(0), np.array([3.0, 0.0, -1.0, 0.0]), []
    for _ in range(REPEATS):
        shares = rng.random((40, 4))
        goals = rng.poisson(2 + shares @ truth).astype(float)
        found = effects(shares, Estimate(Score("", "goals", SOCCER), {"goals": goals}))
        covered.append(all(x.low <= y <= x.high for x, y in zip(found, truth, strict=True)))
    assert np.mean(covered) >= AT_LEAST
