"""What a score means, which way it is better, and what becomes of trials that give none."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

import kinebench
from tests.studies.simulated import FAILED, lines_of, study_of

CLEAN = {"goals": [4, 3] * 10, "own_goals": [0] * 20}
SLOPPY = {"goals": [2, 1] * 10, "own_goals": [1, 2] * 10}


def test_orbit_beats_chase_by_the_ratio_of_their_totals(folder):
    found = kinebench.compare(
        controller=["orbit", "chase"], trials=40, seconds=20, score="own_goals/goals"
    )
    lines = lines_of(found)
    for row in found.summary["rows"]:
        own = [x for x in lines if x["controller"] == row["name"]]
        against, scored = (sum(int(x[name]) for x in own) for name in ("own_goals", "goals"))
        assert row["score"]["mean"] == pytest.approx(against / scored)
    assert found.verdict.startswith("orbit is better than chase, by ")
    assert "score" not in lines[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2*goals - abs(-final_x_m)/4", 2 * 2 - 2 / 4),
        ("goals*path_m", (1 * 2 + 3 * 6) / 2),
        ("goals/own_goals", 4 / 1),
        ("goals/(goals + own_goals)", 4 / 5),
        ("goals/path_m - own_goals/goals", 4 / 8 - 1 / 4),
        ("goals*path_m/own_goals", 20 / 1),
        ("-abs(final_x_m)/path_m", -4 / 8),
        ("goals - 1/path_m", 2 - 1 / 4),
    ],
)
def test_a_division_is_of_totals_and_the_rest_is_trial_by_trial(text, value):
    trials = {"goals": [1, 3], "own_goals": [1, 0], "path_m": [2, 6], "final_x_m": [-2, 2]}
    assert study_of(text, trials).summary["rows"][0]["score"]["mean"] == pytest.approx(value)


def test_no_own_goal_at_all_is_the_best_ratio_and_is_said(folder):
    found = study_of("goals/own_goals", SLOPPY, CLEAN)
    assert found.verdict.startswith("B is better than A, by ∞ (")
    assert found.verdict.endswith("The score divides by a total of 0 for B.")
    score = json.loads(json.dumps(found.summary, allow_nan=False))["rows"][1]["score"]
    # Up to 3.7 own goals may be expected where none was seen (Poisson).
    assert score == {
        "mean": None,
        "low": pytest.approx(70 / 3.7, rel=0.2),
        "high": None,
        "count": 20,
    }
    found.save("ratio.png")


@pytest.mark.parametrize("other", [CLEAN | {"goals": [0, 1] * 10}, CLEAN | {"goals": [0] * 20}])
def test_two_ratios_that_divide_by_zero_give_no_winner(other):
    found = study_of("goals/own_goals", other, CLEAN)
    assert found.verdict.startswith("Cannot tell yet whether B or A is better.")


def test_a_divisor_that_may_be_of_either_sign_gives_no_interval():
    found = study_of("goals/final_x_m", {"goals": [1] * 20, "final_x_m": [-1, 1.1] * 10})
    assert found.summary["rows"][0]["score"]["low"] is None


def test_the_worst_trials_of_a_ratio_are_those_that_harm_it():
    def worst(score, trials):
        return study_of(score, trials).summary["rows"][0]["worst_trials"]

    trials = {"goals": [5, 0, 5, 5, 4], "own_goals": [0, 0, 0, 2, 0]}
    assert worst("goals/own_goals", trials) == [3, 1, 4]
    assert worst("own_goals/goals", trials) == [3, 1, 4]
    assert worst("goals/own_goals", trials | {"own_goals": [0] * 5})[0] == 1


LOWER = """own_goals; 2*own_goals; own_goals/goals; first_contact_s + wall_hits; own_goals - goals;
(own_goals); wall_hits/path_m; simulated_s/goals; own_goals/(goals + own_goals); final_own_goals;
wall_hits + rms_heading_deg; 1000*mean_slip_mps; lowest abs(final_x_m); Lowest goals"""
HIGHER = """goals; -own_goals; -2*own_goals; own_goals*-2; 1/first_contact_s; goals/contacts;
goals - 0.1*wall_hits; (goals - 2*own_goals)/first_contact_s; path_m; max_theta; 1/rms_x_m;
(goals - own_goals)/(goals + own_goals); -rms_heading_deg; 10 - abs(first_contact_s - 2);
highest wall_hits"""


@pytest.mark.parametrize(("texts", "is_lower_better"), [(LOWER, True), (HIGHER, False)])
def test_a_score_goes_the_way_that_its_results_do(texts, is_lower_better):
    for text in texts.split(";"):
        names = set(re.findall("[a-z_]+", text.lower())) - {"abs", "lowest", "highest"}
        found = study_of(text, *({name: [x] for name in names} for x in (1, 3)))
        assert found.summary["is_lower_better"] == is_lower_better, text
        assert " is better" in found.verdict, text  # a doubtful score only "scores higher"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((x, "Use results, numbers") for x in ("print(goals)", "goals.real", "goals**9", "1")),
        *((x, "Use results, numbers") for x in ("[goals]", "abs", "min(a/b)", "lowest 2")),
        ("goals/0", "divides by 0"),
        ("goals/(kicks - kicks)", "divides by 0"),
        ("-abs(final_x_m/path_m - 1)", "ratio inside abs"),
    ],
)
def test_a_score_with_no_plain_meaning_is_refused_with_the_cause(text, message):
    with pytest.raises(kinebench.InputError, match=message):
        kinebench.compare(score=text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("goals + wall_hits", "With goals it would be high, and with wall_hits low"),
        ("-goals", "minus sign"),
        ("rms_heading_deg", 'Write "lowest rms_heading_deg"'),
        ("abs(final_x_m - 1)", "may be an error or an aim"),
    ],
)
def test_a_score_that_could_go_either_way_is_not_tuned_for(text, cause):
    with pytest.raises(kinebench.InputError, match=cause):
        kinebench.tune(params={"KP": (0, 1)}, score=text)


def test_such_a_score_ranks_by_height_and_calls_nothing_better():
    spin = lambda s, memory, api: [1, 1, 1]  # noqa: E731
    study = {"controller": ["orbit", spin], "trials": 20, "seconds": 2}
    verdict = kinebench.compare(**study, score="rms_heading_deg").verdict
    assert verdict.startswith("<lambda> scores higher than orbit, by ")
    assert 'Write "lowest rms_heading_deg"' in verdict
    assert kinebench.compare(**study, score="lowest rms_heading_deg").verdict.startswith(
        "orbit is better"
    )


FORMULAS = st.recursive(
    st.sampled_from(["goals", "own_goals", "final_x_m", "0", "2"]),
    lambda x: (
        st.builds("({} {} {})".format, x, st.sampled_from("+-*/"), x) | x.map("abs({})".format)
    ),
    max_leaves=5,
)
TRIALS = st.lists(st.sampled_from([0, 0, 0, 1, 3, None, FAILED]), min_size=8, max_size=8)


@given(FORMULAS, TRIALS, TRIALS)
@pytest.mark.filterwarnings("error")
def test_any_score_gives_sound_numbers_and_no_winner_among_twins(formula, goals, against):
    trials = {"goals": goals, "own_goals": against, "final_x_m": np.linspace(-1, 1, 8)}
    try:
        found = study_of(f"highest {formula}", trials, trials)
    except kinebench.InputError:
        return
    json.dumps(found.summary, allow_nan=False)
    assert not found.summary["differences"][0]["is_clear"] and "nan" not in repr(found)


def test_every_trial_that_is_replaced_is_said(folder):
    trials = {"mean_wide": [1, None, 3, FAILED], "first_contact_s": [2, 2, None, 2]}
    found = study_of("mean_wide - first_contact_s", trials)
    sentences = re.split(r"(?<=\.) ", found.verdict)
    assert sentences[2:] == [
        "A failed in 1 of 4 trials.",
        "A had no mean_wide in 1 of 4 trials.",
        "A trial with no score counts as the worst of the study.",
        "A never touched the ball in 1 of 4 trials.",
        "A contact that never came counts as the whole time.",
    ]
    worst, whole = sentences[4::2]
    lines = [(x["score"], x["note"]) for x in lines_of(found)]
    assert lines == [("-1", ""), ("-27", worst), ("-27", whole), ("-27", worst)]
    assert repr(found).splitlines()[2].split()[-4:] == ["2", "n=2"] * 2


def test_failing_does_not_raise_a_ratio():
    honest = {"goals": [3, 0] * 10, "own_goals": [0, 2] * 10}
    found = study_of("goals/own_goals", honest | {"own_goals": [0, FAILED] * 10}, honest)
    assert [row["score"]["mean"] for row in found.summary["rows"]] == [1.5, 1.5]


def test_solutions_that_tie_share_the_best_score():
    found = kinebench.compare("simple-pendulum", vary={"m": [1, 2]}, score="max_theta", seconds=1)
    assert found.verdict.endswith(f" share the best score, {math.radians(120):.6g}.")


def test_a_solution_that_has_gone_astray_is_not_called_the_best():
    options = {"vary": {"l": [1, 1.1]}, "score": "final_phi", "seconds": 300}
    found = kinebench.compare("double-pendulum", **options)
    assert found.verdict.startswith("Cannot tell which is best. The motion is not trusted")


def test_a_drawn_mechanism_needs_fifty_trials_for_a_verdict():
    options = {"vary": {"g": [2, 20]}, "draw": {"l": (0.9, 1.1)}, "score": "max_theta_dot"}
    few, enough = (kinebench.compare("simple-pendulum", trials=n, **options) for n in (49, 50))
    assert few.verdict.startswith("Cannot tell yet") and "at least 50 trials" in few.verdict
    assert few.summary["rows"][0]["score"]["low"] is None
    assert enough.verdict.startswith("g=20 is better than g=2")


def test_names_stay_text_in_every_plot(folder, monkeypatch):
    Path("$_$.py").write_text("GO = 0.1\ndef control(s, memory, api):\n    return [GO, 0, -GO]\n")
    Path("$_$.toml").write_text('controller = "$_$.py"\nduration = "0.1 s"\n')
    Path("_$^$.py").write_text(Path("$_$.py").read_text())
    study = {"controller": ["$_$.py", "_$^$.py"], "trials": 6, "draw": {"carpet.grip": (0.5, 1)}}
    swept = kinebench.compare("$_$.toml", vary={"GO": [0.1, 0.2, 0.3]}, **study)
    tuned = kinebench.tune("$_$.toml", params={"GO": (0.1, 0.5)}, trials=2, seeds=1)
    for found in (kinebench.compare("$_$.toml", **study), tuned):
        found.save("plot.png")  # as formulas, these names would raise
        found.save("report.html")
    swept.save("report.html")
    drawn, draw = set(), Text.draw
    monkeypatch.setattr(Text, "draw", lambda x, to: drawn.add(x.get_text().strip()) or draw(x, to))
    swept.save("plot.png")
    assert drawn >= set(study["controller"])  # a legend drops a name that begins with _
