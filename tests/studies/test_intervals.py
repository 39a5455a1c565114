"""Intervals and verdicts, against simulated trials whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from tests.studies.simulated import FAILED, compared, study_of


def interval_of(name, values):
    return study_of(None, {name: values}).summary["rows"][0][name]


def scores_of(found):
    return [row["score"] for row in found.summary["rows"]]


@pytest.mark.parametrize(("count", "most"), [(50, 1.5), (1000, 1.1)])
def test_an_interval_nears_students_as_the_trials_grow(count, most):
    goals = np.random.default_rng(0).poisson(6, count)
    interval, student = interval_of("goals", goals), stats.ttest_1samp(goals, 0)
    assert 1 < (interval["high"] - interval["low"]) / np.ptp(student.confidence_interval()) < most


def test_an_event_that_never_came_may_still_come():
    interval = interval_of("own_goals", [0] * 20)
    assert (interval["low"], interval["high"]) == (0, pytest.approx(1.1 * (1 - 0.025 ** (1 / 20))))
    assert interval["high"] >= -np.log(0.025) / 20  # Poisson's exact bound


def test_too_few_values_give_no_interval():
    no_ends = {"low": None, "high": None}
    assert interval_of("goals", [None, 1, 2, 3, 4, 5]) == {"mean": 3, "count": 5} | no_ends
    assert interval_of("goals", [None]) == {"mean": None, "count": 0} | no_ends
    found = compared([1, 2, 3, 4, 5])
    assert found.verdict.endswith("It takes at least 6 trials to tell how sure that is.")
    assert "95" not in repr(found)


def test_pairing_shows_a_gain_that_the_two_means_hide():
    rng = np.random.default_rng(0)
    luck = rng.poisson(30, 30)
    found = compared(luck, luck + (rng.random(30) < 0.7))
    first, second = scores_of(found)
    assert first["low"] < second["mean"] < first["high"]
    assert found.verdict.startswith("B is better than A, by 0.")


def test_five_wins_in_five_are_not_yet_proof():
    assert compared([9] * 5, [0] * 5).verdict.startswith("Cannot tell yet")
    assert compared([9] * 6, [0] * 6).verdict.startswith("A is better than B")


def test_the_trials_that_a_verdict_asks_for_are_about_those_that_the_power_needs():
    gaps = np.tile([3, -3, 2, -1], 10)
    advice = compared(10 + gaps, [10] * 40).verdict.split(". ")[2]
    [needed] = [int(x) for x in advice.split() if x.isdigit()]
    by_the_book = (2.8 * gaps.std(ddof=1) / gaps.mean()) ** 2
    assert by_the_book <= needed <= 2 * by_the_book


def test_a_program_gains_nothing_by_failing_its_hard_trials():
    found = compared([5, 5, 0, 0] * 5, [5, 5, FAILED, FAILED] * 5)
    assert [each["mean"] for each in scores_of(found)] == [2.5, 2.5]
    assert found.summary["differences"][0]["first"] == "A"
    assert "B failed in 10 of 20 trials." in found.verdict


def test_a_mean_of_few_trials_has_few_digits():
    shown = (repr(study_of(None, {"path_m": [1.234567] * count})) for count in (1, 2))
    assert [each.splitlines()[2].split() for each in shown] == [["A", "1.23457"], ["A", "1.23"]]
