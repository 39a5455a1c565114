"""Reading what a study varies and judges by, and drawing its trials."""

import pytest

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.core.rig import rig_named
from tests.studies.simulated import lines_of, study_of
from tests.support import command_here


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
    rows = study_of(None, {"goals": [0]}, vary={"x": text}).summary["rows"]
    assert [row["values"]["x"] for row in rows] == values


@pytest.mark.parametrize("text", ["", "1,,2", "0,5,0,8", "1..2", "1..2:1", "2..1:3", "1..2:9999"])
def test_a_doubtful_list_is_refused(text):
    done = command_here("compare", "--vary", f"x={text}")
    assert done.returncode == 2 and done.stderr.startswith("--vary: x ")


def trials_of(**options):
    return lines_of(kinebench.compare(seconds=0.02, jobs=1, **options))


def idle(s, memory, api):
    return [0, 0, 0]


def test_a_range_is_whole_only_where_the_program_or_the_setting_is():
    def whole(draw):
        lines = trials_of(draw=draw, trials=3)
        drawn = {key: key if "." in key else f"params.{key}" for key in draw}
        return [key for key, column in drawn.items() if all(x[column].isdigit() for x in lines)]

    ranges = {"KP": "0..1", "MAX_WIDE": "0..90", "robot.ball_sensor.count": "8..32"}
    assert whole(ranges | {"carpet.grip": "1..2"}) == ["MAX_WIDE", "robot.ball_sensor.count"]
    assert whole({"MAX_WIDE": "0..90.0"}) == []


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
    assert rig_named("soccer").tunable(spec, "params.GO", Files())[:2] == (is_whole, value)


def test_drawn_starts_are_sound_and_cover_the_field():
    lines = trials_of(controller=idle, trials=300, score="highest final_x_m + final_y_m")
    columns = {"robot.x": "final_x_m", "robot.y": "final_y_m"}
    columns |= {"ball.x": "ball_start_x_m", "ball.y": "ball_start_y_m"}
    entry = kinebench.load("entry")
    # An unsound start would be refused here.
    starts = [
        kinebench.load(entry, set={key: f"{line[name]} m" for key, name in columns.items()})
        for line in lines
    ]
    for name in ("robot", "ball"):
        places = [getattr(each, name) for each in starts]
        assert len({(each.x // 0.4575, each.y // 0.61) for each in places}) == 4 * 2


def test_a_start_that_is_set_stays_and_the_rest_is_drawn():
    lines = trials_of(set={"ball.x": "20 cm"}, trials=10)
    assert {each["ball_start_x_m"] for each in lines} == {"0.2"}
    assert len({each["ball_start_y_m"] for each in lines}) == 10


def test_studies_with_other_seeds_share_no_trial():
    first, second = (
        {line["seed"] for line in trials_of(controller=idle, trials=50, seed=seed)}
        for seed in (0, 1)
    )
    assert len(first | second) == 100
