"""Reading what a study varies and judges by, and drawing its trials."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.soccer.rig import SOCCER
from kinebench.soccer.spec.checks import faults
from kinebench.soccer.spec.starts import with_drawn_start
from kinebench.studies.choices import Range, as_text, read_range, read_values
from kinebench.studies.statistics.score import Score
from kinebench.studies.trials import Setup, Trials


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.4, 0.8", [0.4, 0.8]),
        ("1 kg,1200 g", ["1 kg", "1200 g"]),
        ("1,1 kg; 1,3 kg", ["1,1 kg", "1,3 kg"]),
        ("true,false", [True, False]),
        ('["0 deg", "90 deg"], ["5 deg"]', [["0 deg", "90 deg"], ["5 deg"]]),
        ("max(a, b),c", ["max(a, b)", "c"]),
        ("../a.py,../b.py", ["../a.py", "../b.py"]),
        ("0..0.3:4", [0, 0.1, 0.2, 0.3]),
        ("10..30 deg:3", ["10 deg", "20 deg", "30 deg"]),
    ],
)
def test_values_are_read_as_people_list_them(text, values):
    assert read_values("--vary", "x", text) == values


@pytest.mark.parametrize("text", ["", "1,,2", "0,5,0,8", "1..2", "1..2:1", "2..1:3", "1..2:9999"])
def test_a_doubtful_list_is_refused(text):
    with pytest.raises(kinebench.InputError, match=r"^--vary: x "):
        read_values("--vary", "x", text)


@given(st.text("0123456789.,;:-+e[]{}()\"' kg%", max_size=20))
def test_any_list_range_or_score_is_read_or_refused(text):
    for read in (
        read_values,
        read_range,
        lambda label, _, raw: Score(label, f"goals{raw}", SOCCER),
    ):
        with contextlib.suppress(kinebench.InputError):
            read("option", "x", text)


@given(st.one_of(st.integers(-99, 99), st.floats(-1e9, 1e9), st.text("1 a.g", min_size=1)))
def test_a_value_reads_back_from_its_text(value):
    assert read_values("", "x", as_text(value)) == [value]


@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e6), st.floats(0, 1, exclude_max=True))
def test_a_drawn_value_lies_where_its_share_says(low, width, share):
    drawn = Range(low, low + width).at(share)
    assert low <= drawn <= low + width
    assert drawn == pytest.approx(low + share * width, abs=1e-5 * width + 1e-9)


def test_a_range_is_whole_only_where_the_program_or_the_setting_is():
    ranges = {"KP": "0..1", "MAX_WIDE": "0..90", "robot.ball_sensor.count": "8..32"}
    found = Setup("entry").ranges(ranges | {"carpet.grip": "1..2"}, "params")
    assert [key for key, span in found.items() if span.is_whole] == [
        "params.MAX_WIDE",
        "robot.ball_sensor.count",
    ]
    assert not Setup("entry").ranges({"MAX_WIDE": "0..90.0"}, "params")["params.MAX_WIDE"].is_whole


@pytest.mark.parametrize(
    ("name", "text", "value", "is_whole"),
    [
        ("a.py", "# GO = 1\nGO: float = 2  # fast\n", 2, False),
        ("a.py", "GO = 1 / 4\n", None, False),
        ("a.js", "const GO = -3;\nreturn [0, 0, 0];\n", -3, True),
        ("a.ino", "#define GO 200\nvoid setup() {}\nvoid loop() {}\n", 200, True),
        ("a.ino", "const float GO = 2;\nvoid setup() {}\nvoid loop() {}\n", 2, False),
    ],
)
def test_a_constant_is_found_in_each_language(folder, name, text, value, is_whole):
    (folder / name).write_text(text)
    spec = kinebench.load(set={"controller": name})
    assert SOCCER.tunable(spec, "params.GO", Files())[:2] == (is_whole, value)


def test_drawn_starts_are_sound_and_cover_the_field():
    entry = kinebench.load("entry")
    starts = [with_drawn_start(entry, seed) for seed in range(300)]
    assert not [fault for each in starts for fault in faults(each, Files())]
    for name in ("robot", "ball"):
        places = [getattr(each, name) for each in starts]
        assert len({(each.x // 0.4575, each.y // 0.61) for each in places}) == 4 * 2


def test_a_start_that_is_set_stays_and_the_rest_is_drawn():
    trials = Trials(Setup("entry", set={"ball.x": "20 cm"}))
    balls = [trials.play(n)[0].ball for n in range(10)]
    assert {each.x for each in balls} == {0.2}
    assert len({each.y for each in balls}) == 10


def test_studies_with_other_seeds_share_no_trial():
    first, second = ({Trials(Setup("entry", seed=s)).seed(n) for n in range(50)} for s in (0, 1))
    assert not first & second
