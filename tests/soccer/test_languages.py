"""Sliders, `params` and `tune` see the same constants."""

import subprocess
import sys

import pytest

import kinebench
from tests.arduino.projects import write
from tests.web.visitor import Visitor, make_workspace

PROGRAMS = {
    "a.py": """ИМЯ, GAIN = 'я', 1_000
MASK = 0x80  # bits
KP: float = 1
TRIM = (-0.5)
TWICE = 1
if not GAIN:
    TWICE = 2
HALF, ON, low = GAIN / 2, True, 1
def control(s, memory, api):
    if s.kickoff: print(f"{GAIN} {MASK} {KP:.2f} {TRIM:.2f}")
    return [0, 0, 0]
""",
    "a.js": """const ИМЯ = "я", GAIN = 1_000;
const MASK = 0x80; // bits
let KP = 1.0, TRIM = (-0.5);
var TWICE = 1;
var TWICE = 2;
const HALF = GAIN / 2, ON = true, low = 1;
if (s.kickoff) console.log(GAIN, MASK, KP.toFixed(2), TRIM.toFixed(2));
return [0, 0, 0];
""",
    "a/a.ino": """const int GAIN = 1'000;
#define MASK 0x80 // bits
float KP = 1;
#define TRIM (-0.5f)
#ifndef NEVER
#define TWICE 1
#else
#define TWICE 2
#endif
void setup() { Serial.begin(9600); Serial.printf("%d %d %.2f %.2f\\n", GAIN, MASK, KP, TRIM); }
void loop() {}
""",
}
WRITTEN = {"GAIN": 1000, "MASK": 128, "KP": 1, "TRIM": -0.5}
WHOLE = {"GAIN", "MASK", "TWICE"}
CHANGED = {"GAIN": 7, "MASK": 3, "KP": 2.5, "TRIM": 0.25}


@pytest.fixture
def visitor(folder):
    return Visitor(make_workspace(folder))


@pytest.fixture(params=PROGRAMS)
def program(request, visitor, folder):
    """The program is open in the page, with `a.toml` as its scenario."""
    scenario = f'controller = "{request.param}"\nboard.model = "teensy4"\nduration = "0.1 s"\n'
    write(folder / "team", {request.param: PROGRAMS[request.param], "a.toml": scenario})
    visitor.ask("open_scenario", name="a.toml")
    return request.param


def sliders(visitor):
    return {each["name"]: each for each in visitor.state["constants"]}


def test_tune_starts_from_the_numbers_that_the_sliders_show(program, visitor):
    shown = sliders(visitor)
    assert {name: x["value"] for name, x in shown.items()} == WRITTEN | {"TWICE": 2}
    assert {name for name, x in shown.items() if x["is_whole"]} == WHOLE
    assert shown["MASK"]["comment"] == "bits"
    ranges = dict.fromkeys(shown, (-1, 2000))
    found = kinebench.tune("team/a.toml", params=ranges, trials=1, seeds=2, jobs=1).summary
    assert found["found"] == WRITTEN | {"TWICE": 2}
    assert {name for name, x in found["found"].items() if type(x) is int} == WHOLE
    assert found["best"] == WRITTEN  # only a run could tell which TWICE counts


def test_a_slider_does_what_params_do(program, visitor, capfd):
    kinebench.run("team/a.toml", params=CHANGED)
    for name, value in CHANGED.items():
        visitor.slide(name, value)
    visitor.ask("save")
    kinebench.run("team/a.toml")
    assert capfd.readouterr().err.splitlines().count("7 3 2.50 0.25") == 2


def test_a_slider_leaves_a_constant_that_is_assigned_twice_to_params(program, visitor):
    visitor.slide("TWICE", 5)
    visitor.ask("save")
    assert visitor.texts[program] == PROGRAMS[program]
    assert kinebench.load("team/a.toml").params == {"TWICE": 5}


@pytest.mark.parametrize("program", ["a.py", "a.js"], indirect=True)
def test_a_slider_rewrites_only_its_number_and_needs_no_new_run(program, visitor):
    key = visitor.state["code_key"]
    visitor.slide("GAIN", 25)
    assert visitor.texts[program] == PROGRAMS[program].replace("1_000", "25")
    visitor.type(program, lambda text: text.replace("bits", "a comment") + "\n\n")
    assert visitor.state["code_key"] == key
    visitor.type(program, lambda text: text.replace("/ 2", "/ 3"))
    assert visitor.state["code_key"] != key


def test_a_python_program_loads_no_other_language():
    code = """import sys, kinebench
kinebench.run(controller="orbit", opponent=lambda *_: [0, 0, 0], seconds=0.1)
print([x for x in sys.modules if x.startswith(("tree_sitter", "quickjs", "kinebench.arduino"))])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
