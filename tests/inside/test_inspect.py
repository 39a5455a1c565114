"""Looking into a program after the fact."""

import pytest

import kinebench
from tests.inside.programs import CAMERA, JAVASCRIPT, PYTHON, SKETCH, line_of, options_for
from tests.support import command_here, json_of

BRAIN = SKETCH.read_text("utf-8")


def inspect(language, folder, **asked):
    return kinebench.inspect(**options_for(language, folder), **asked).summary


def lines_in(by_file, name):
    return next((lines for file, lines in by_file.items() if file.endswith(name)), [])


def stack(summary, board=""):
    return [(x["function"], int(x["at"].rpartition(":")[2])) for x in summary["calls"][board]]


@pytest.mark.parametrize("language", ["py", "js", "teensy4", "boards"])
def test_a_moment_has_the_values_that_the_run_had(language, folder):
    """A sketch's `stamp` is the time in microseconds, so its traced build takes the same time."""
    run = kinebench.run(**options_for(language, folder), watch="*")
    values = inspect(language, folder, at=0.6)["values"]
    names = [x for x in run.summary["watched"] if not isinstance(values.get(x, ""), str)]
    assert len(names) > 4
    assert {x: values[x] for x in names} == {x: run.trace[x][30] for x in names}


@pytest.mark.parametrize(
    ("language", "file", "text", "code", "dead", "function", "caller"),
    [
        ("py", "a.py", PYTHON, "mode = Mode.CHASE", 'memory["never"]', "chase", "        chase()"),
        ("js", "a.js", JAVASCRIPT, 'mode = "chase"', "unset = 1", "chase", "    chase();"),
        ("mega", "brain.ino", BRAIN, "mode = RETREAT", "pace = 3", "turn_back", "turn_back();"),
    ],
    ids=["py", "js", "sketch"],
)
def test_a_line_stops_the_replay(language, file, text, code, dead, function, caller, folder):
    line = line_of(text, code)
    found = inspect(language, folder, stop_when=f"{file}:{line}")
    assert found["stopped"]
    assert found["values"]["turns"] == (20 if language == "mega" else 10)
    assert stack(found)[0] == (function, line)
    assert stack(found)[1][1] == line_of(text, caller)

    whole = inspect(language, folder, line=line)
    [(start, end)] = whole["times"]
    assert start == found["time_s"] < end
    assert line_of(text, dead) in lines_in(whole["never_ran"], file)
    assert line not in lines_in(whole["never_ran"], file) + lines_in(whole["ran"], file)
    assert line in lines_in(inspect(language, folder, at=end)["ran"], file)
    assert line in lines_in(inspect(language, folder, at=0.1)["never_ran"], file)


@pytest.mark.parametrize(
    ("language", "condition", "text", "cause"),
    [
        ("py", "CHASE == mode and phase == 'late'", PYTHON, "mode = Mode.CHASE"),
        ("js", 'mode === "chase" && !(laps[1] < 2)', JAVASCRIPT, 'mode = "chase"'),
        ("mega", "current->mode == CHASE && abs(state.trim) == 3", BRAIN, "mode = CHASE"),
    ],
    ids=["py", "js", "sketch"],
)
def test_a_condition_stops_it_after_the_line_that_made_it_true(
    language, condition, text, cause, folder
):
    found = inspect(language, folder, stop_when=condition)
    assert found["values"]["turns"] == 10
    assert found["cause"].endswith(f":{line_of(text, cause)}")
    assert stack(found)
    assert not inspect(language, folder, stop_when=condition, after=0.3)["stopped"]


def test_a_branch_that_the_optimiser_could_merge_keeps_its_line(folder):
    found = inspect("mega", folder, line=line_of(BRAIN, "pace = 2"))
    turn = found["loops"][""]["mean_s"]
    assert [start for start, _ in found["times"]] == pytest.approx(
        [(n - 1) * turn for n in range(8, 49, 8)], abs=0.005
    )


def test_a_cameras_script_has_lines_and_calls_too(folder):
    line = line_of(CAMERA, "print(")
    found = inspect("boards", folder, stop_when=f"eye.py:{line}")
    assert (found["values"]["eye.turns"], stack(found, "eye")) == (10, [("<module>", line)])
    assert [*found["calls"]] == ["eye", "", "aid"]
    assert stack(found, "aid") == [("loop", line_of(BRAIN, "delay(20)"))]


def test_the_loops_time_and_the_wires_follow_from_the_bits(folder):
    found = inspect("boards", folder, at=0.5, wires=0.022)
    loop, turn = found["loops"][""], found["values"]["turns"]
    assert loop["spent_s"]["delay"] == pytest.approx(0.02, abs=1e-5)
    assert loop["spent_s"]["I²C"] == pytest.approx(2 * 20 / 100e3)  # a byte out and a byte in
    assert sum(loop["spent_s"].values()) == pytest.approx(loop["mean_s"])
    assert loop["mean_s"] <= loop["longest_s"] < 0.021
    own = {(x["link"], x["is_outgoing"]): x for x in found["transfers"] if not x["board"]}
    assert {key: bytes(x["data"]) for key, x in own.items()} == {
        ("Wire 0x28", True): b"\0",
        ("Wire 0x28", False): b"\xa0",  # a BNO055's identity
        ("Serial", True): b"turn:%d, 2.5\r\n" % turn,
        ("Serial1", True): bytes([turn]),
        ("Serial1", False): bytes([turn]),
    }
    line = own["Serial", True]
    assert line["end_s"] - line["time_s"] == pytest.approx(14 * 10 / 115200, rel=0.03)


def test_can_frames_are_listed_with_their_answers():
    found = kinebench.inspect("football111-sketch", at=1, wires=0.02).summary["transfers"]
    frames = [x for x in found if x["link"].startswith("CAN")]
    sent, answers = ([x for x in frames if x["is_outgoing"] is way] for way in (True, False))
    assert {x["link"].split()[1] for x in sent} == {"0x141", "0x142", "0x143"}
    assert [(x["link"], x["data"][0]) for x in sent] == [(x["link"], x["data"][0]) for x in answers]
    assert [x["end_s"] - x["time_s"] for x in frames] == pytest.approx([125e-6] * len(frames))


def test_values_are_shown_as_the_program_knows_them(folder):
    text = repr(kinebench.inspect(**options_for("mega", folder), at=0.01))
    assert f"wide  {2**60 + 3}\n" in text
    assert "vtable" not in text
    options = options_for("boards", folder)
    (folder / "eye.py").write_text(
        "import sensor\n"
        "sensor.reset()\n"
        "sensor.set_pixformat(sensor.RGB565)\n"
        "sensor.set_framesize(sensor.QQVGA)\n"
        "image = sensor.snapshot()\n"
        "blobs = image.find_blobs([(0, 100, -128, 127, -128, 127)])\n"
        "huge, cx, text = 10**5000, blobs[0].cx(), '\\ud800'\n"
    )
    found = kinebench.inspect(**options, at=0.5)
    values = found.summary["values"]
    assert values["eye.blobs[0].cx"] == values["eye.cx"]
    assert (values["eye.huge"], values["eye.text"]) == ("1.000000e+5000", "?")
    assert "._" not in repr(found)


def test_a_sketch_that_waits_says_where_and_for_what(folder):
    options = options_for("mega", folder, eeprom={"0": 1})
    [warning] = kinebench.run(**options).summary["warnings"]
    assert f"brain.ino:{line_of(BRAIN, 'digitalRead(9)')}: The motors never moved." in warning
    assert "The sketch is still in setup(). The sketch may be waiting for pin 9" in warning


def test_a_replay_leaves_the_programs_files_alone(folder):
    (folder / "a.py").write_text(
        "import os\n"
        "os.makedirs('logs', exist_ok=True)\n"
        "os.remove('old.txt') if os.path.exists('old.txt') else None\n"
        "log = open('logs/run.txt', 'w')\n"
        "def control(s, memory, api):\n"
        "    print(s.time, file=log, flush=True)\n"
        "    memory['size'] = os.path.getsize('logs/run.txt')\n"
        "    return [0, 0, 0]\n"
    )
    kinebench.run(controller="a.py", seconds=1)
    (folder / "old.txt").touch()
    before = (folder / "logs/run.txt").read_text()
    assert kinebench.inspect(controller="a.py", at=0.02).summary["values"]["size"] == len("0.0\n")
    assert (folder / "logs/run.txt").read_text() == before
    assert (folder / "old.txt").exists()


def test_a_failure_shows_the_values_that_led_to_it(folder):
    (folder / "a.js").write_text(
        "memory.n = (memory.n ?? 0) + 1\nif (memory.n < 7)\n  return [0, 0, 0]\nreturn false"
    )
    done = command_here("inspect", "--controller", "a.js")
    assert done.returncode == 1
    assert "n  7" in done.stdout
    assert "a.js  1–2, 4" in done.stdout
    assert "a.js:4: at 0.12 s, control returned false" in done.stderr


def test_the_command_shows_tables_and_plays_games(folder):
    text = command_here("inspect", "orbit-sketch", "--at", 1, "--wires", 0.01).stdout
    assert all(each in text for each in ("At 1 s", "side", "Mean turn", "Wire 0x28", "orbit.ino"))
    options_for("py", folder)
    asked = ("--controller", "a.py", "--opponent", "a.py", "--show", "history", "--at", 2)
    history = json_of("inspect", *asked)["values"]
    assert [*history.values()] == [*range(1, len(history) + 1)] != []


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"stop_when": "trns > 3"}, "Did you mean turns"),
        ({"stop_when": "turns >"}, "cannot be read"),
        ({"stop_when": "print(1)"}, "cannot be read"),
        ({"stop_when": 3}, "a.py:3 has no code that runs. The nearest that has some is 4"),
        ({"line": "tool.py:1"}, "Did you mean tools.py"),
        ({"line": "turns"}, "Write a line"),
        ({"show": "pid.eror"}, "Did you mean pid.error"),
        ({"at": -1}, "Give seconds"),
        ({"at": 1e6}, "at is 1"),
    ],
)
def test_a_bad_question_is_refused(asked, message, folder):
    with pytest.raises(kinebench.InputError, match=message):
        inspect("py", folder, **asked)
