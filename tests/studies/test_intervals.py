"""Intervals and verdicts, against simulated trials whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

from kinebench.soccer.rig import SOCCER
from kinebench.studies.statistics.estimates import Estimate
from kinebench.studies.statistics.intervals import Interval, share_interval
from kinebench.studies.statistics.score import Score
from kinebench.studies.statistics.sensitivity import effects
from tests.studies.simulated import FAILED, compared, study_of

REPEATS = 400
# 95 %, less 2.5 standard errors of the simulation itself.
AT_LEAST = 0.95 - 2.5 * math.sqrt(0.95 * 0.05 / REPEATS)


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


@pytest.mark.parametrize(("count", "most"), [(50, 1.5), (1000, 1.1)])
def test_an_interval_nears_students_as_the_trials_grow(count, most):
    goals = np.random.default_rng(0).poisson(6, count)
    interval, student = interval_of("goals", goals), stats.ttest_1samp(goals, 0)
    assert 1 < (interval.high - interval.low) / np.ptp(student.confidence_interval()) < most


def test_an_event_that_never_came_may_still_come():
    interval = interval_of("own_goals", [0] * 20)
    assert (interval.low, interval.high) == (0, pytest.approx(1.1 * (1 - 0.025 ** (1 / 20))))
    assert interval.high >= -np.log(0.025) / 20  # Poisson's exact bound


def test_too_few_values_give_no_interval():
    assert interval_of("goals", [None, 1, 2, 3, 4, 5]) == Interval(3, None, None, 5)
    assert interval_of("goals", [None]) == Interval(None, None, None, 0)
    found = compared([1, 2, 3, 4, 5])
    assert found.verdict.endswith("It takes at least 6 trials to tell how sure that is.")
    assert "95" not in repr(found)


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


def test_pairing_shows_a_gain_that_the_two_means_hide():
    rng = np.random.default_rng(0)
    luck = rng.poisson(30, 30)
    found = compared(luck, luck + (rng.random(30) < 0.7))
    first, second = (each.interval("score") for each in found.samples)
    assert first.low < second.mean < first.high
    assert found.verdict.startswith("B is better than A, by 0.")


def test_five_wins_in_five_are_not_yet_proof():
    assert compared([9] * 5, [0] * 5).verdict.startswith("Cannot tell yet")
    assert compared([9] * 6, [0] * 6).verdict.startswith("A is better than B")


def test_the_trials_that_a_verdict_asks_for_are_about_those_that_the_power_needs():
    gaps = np.tile([3, -3, 2, -1], 10)
    [needed] = [int(x) for x in compared(10 + gaps, [10] * 40).sentences[2].split() if x.isdigit()]
    by_the_book = (2.8 * gaps.std(ddof=1) / gaps.mean()) ** 2
    assert by_the_book <= needed <= 2 * by_the_book


def test_a_program_gains_nothing_by_failing_its_hard_trials():
    found = compared([5, 5, 0, 0] * 5, [5, 5, FAILED, FAILED] * 5)
    assert [each.interval("score").mean for each in found.samples] == [2.5, 2.5]
    assert found.ranked[0].name == "A"
    assert "B failed in 10 of 20 trials." in found.verdict


def test_the_effects_of_conditions_are_all_covered_together():
    rng, truth, covered = np.random.default_rng(0), np.array([3.0, 0.0, -1.0, 0.0]), []
    for _ in range(REPEATS):
        shares = rng.random((40, 4))
        goals = rng.poisson(2 + shares @ truth).astype(float)
        found = effects(shares, Estimate(Score("", "goals", SOCCER), {"goals": goals}))
        covered.append(all(x.low <= y <= x.high for x, y in zip(found, truth, strict=True)))
    assert np.mean(covered) >= AT_LEAST
