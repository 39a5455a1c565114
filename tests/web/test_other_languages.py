"""JavaScript programs and sketches in the page."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import kinebench
from kinebench.core.config import catalog
from kinebench.web.files.editor_files import EditorFiles
from kinebench.web.files.listing import users_files
from kinebench.web.project import Draft, Project
from kinebench.web.session import project_state
from kinebench.web.soccer.wiring import wired

SCRIPT = """const SPEED = 0.2; // m/s
const HALF = SPEED / 2;
if (s.kickoff) console.log("<b>мяч</b>");
api.plot("half", HALF);
return [0, 0, 0];
"""
SKETCH = """#include "pins.h"

void setup() {
  Serial.begin(9600);
  Serial.println(twice(POWER));
}

void loop() { delay(100); }
"""
FILES = {
    "robot/robot.ino": SKETCH,
    "robot/maths.ino": "int twice(int x) {\n  return 2 * x;\n}\n",
    "robot/pins.h": "#define POWER 40 // of 255\n",
    "robot/old.ino": "void setup() {}\nvoid loop() {}\n",
    "pio/platformio.ini": "[env:uno]\nboard = uno\n",
    "pio/src/main.cpp": "#include <Drive.h>\nvoid setup() {}\nvoid loop() {}\n",
    "pio/lib/Drive/Drive.h": "const float KP = 0.5;\n",
    "bot.js": SCRIPT,
    "site/menu.js": "document.title = 'ours';\n",
    "my.toml": 'controller = "robot"\nduration = "1 h"\n',
}


@pytest.fixture
def files(team):
    for name, text in FILES.items():
        (team / name).parent.mkdir(parents=True, exist_ok=True)
        (team / name).write_text(text, "utf-8")


@pytest.fixture
def project(team, files):
    project = Project(team.resolve(), Draft("my.toml"))
    project.check()
    return project


def slide(project, name, value):
    project.bench.set_constant(name, value)
    project.check()
    return project_state(project)


def take_wiring(project, draft):
    project.rewrite(wired(project.files.open(project.name).text, project.bench.scenario, draft))


def test_programs_of_every_language_are_offered_and_their_helpers_are_not(project):
    offered = {"bot.js", "pio/platformio.ini", "robot/old.ino", "robot/robot.ino"}
    assert set(users_files(project.files)["programs"]) == offered


def test_a_clone_of_kinebench_and_a_python_environment_are_not_searched(project, team):
    before = users_files(project.files)
    for name in ("src/kinebench/catalog/a.py", "tests/a.py", "env/a.py", "env/pyvenv.cfg"):
        (team / name).parent.mkdir(parents=True, exist_ok=True)
        (team / name).write_text("def control(s, memory, api): pass")
    assert users_files(project.files) == before


def test_each_toml_file_is_listed_as_what_it_is_and_only_players_are_sides(project, team):
    (team / "logs").mkdir()
    for name, text in {
        "lab.toml": 'extends = "double-pendulum"',
        "pair.toml": 'robots = ["my.toml", "keeper"]',
        "broken.toml": "[",
        "pyproject.toml": "[project]",
        "logs/stopwatch.toml": "[[drive]]",
    }.items():
        (team / name).write_text(text)
    found = users_files(project.files)
    assert [found[kind] for kind in ("scenarios", "mechanisms", "teams", "logs")] == [
        ["broken.toml", "my.toml"],
        ["lab.toml"],
        ["pair.toml"],
        ["logs/stopwatch.toml"],
    ]
    offered = str(project.bench.list_sides())
    assert all(name in offered for name in ("pair.toml", "sparring"))
    assert not any(name in offered for name in ("lab.toml", "calibrate", "square"))


def test_drafted_wiring_replaces_the_board_and_keeps_the_robot(project):
    draft = [
        'controller = "robot"',
        '[board]\nmodel = "nano"',
        '[robot.wheels]\nangles = ["45 deg", "135 deg", "225 deg", "315 deg"]',
        *(f"[[board.motors]]  # a guess\npwm = {pin}\ndir = {pin + 9}" for pin in (3, 5, 6, 9)),
        "[robot.kicker]\n[board.kicker]\npin = 2",
    ]
    project.files.open("my.toml").text = (
        'extends = "orbit-sketch"\ncontroller = "robot"\n[board]\nunused = [13]\n'
        '[robot.wheels]  # ours\ndiameter = "58 mm"\n'
    )
    project.check()
    take_wiring(project, "\n\n".join(draft))
    project.check()
    robot, board = project.bench.scenario.robot, project.bench.scenario.board
    assert (robot.wheel_count, robot.wheels.diameter) == (4, 0.058) and robot.kicker
    assert (board.model, len(board.motors), board.unused) == ("nano", 4, ())
    assert board.kicker and not board.imu and not board.ball_ring
    assert "# ours" in project.files.open("my.toml").text


def test_a_sketch_shows_its_own_files_with_the_main_one_first(project):
    assert project.used == ["robot/robot.ino", "robot/maths.ino", "robot/pins.h", "my.toml"]
    project.use_program("pio/platformio.ini")
    project.check()
    assert project.program == ["pio/src/main.cpp", "pio/lib/Drive/Drive.h", "pio/platformio.ini"]
    assert [each["name"] for each in project_state(project)["constants"]] == ["KP"]


def test_a_teams_device_has_a_tab_and_its_unsaved_text_is_what_runs(project, team):
    (team / "camera.py").write_text("def send(s, memory, api): return 'a'")
    project.files.open("my.toml").text += '[[board.devices]]\nfile = "camera.py"\nserial = 0'
    project.check()
    before = project.bench.code_key
    assert project.used[-2:] == ["my.toml", "camera.py"]
    project.files.open("camera.py").text = edited = "def send(s, memory, api): return 'b'"
    project.check()
    assert [*project.bench.source.devices.values()] == [edited]
    assert project.bench.code_key != before


def test_the_files_stay_while_the_scenario_or_the_program_is_broken(project):
    shown = project.used
    project.files.open("my.toml").text += "speed ="
    project.check()
    assert project.problem and project.used == shown
    project.files.open("my.toml").text = 'controller = "bot.js"'
    project.files.open("bot.js").text = "\nlet = ;"
    project.check()
    assert project.used == ["bot.js", "my.toml"]
    assert project_state(project)["problem"].line == 2


def test_a_check_reads_each_file_once_and_builds_nothing(project, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    view = EditorFiles([project.files.folder, catalog.ROOT], {})
    project.bench.load(project.files.path_of("my.toml"), view)
    assert len(view.read) == len(set(view.read)) == 5


def test_a_sketchs_slider_sets_params_until_it_is_back_at_the_sketchs_number(project):
    before = project_state(project)
    moved = slide(project, "POWER", 50)
    assert project.bench.scenario.params == {"POWER": 50}
    assert [each["name"] for each in moved["files"] if each["is_edited"]] == ["my.toml"]
    assert moved["settings_key"] != before["settings_key"]
    assert slide(project, "POWER", 40)["settings_key"] == before["settings_key"]


def test_a_pins_number_gets_no_slider(project):
    project.files.open("robot/pins.h").text += "#define LED 13\nconst int EYE = 7;\n"
    project.files.open(
        "robot/maths.ino"
    ).text += "void blink() { digitalWrite( LED, digitalRead(EYE)); analogWrite(3, POWER); }"
    project.check()
    assert [each["name"] for each in project_state(project)["constants"]] == ["POWER"]


def test_drafted_motors_name_the_places_of_the_robots_own_wheels(project):
    project.set_fields({"robot.wheels.angles": "-60; 60; 180"})
    project.check()
    motors = [
        f"[[board.motors]]  # a guess: the wheel at {angle} deg\npwm = {pin}"
        for pin, angle in ((3, 60), (5, 180), (6, -60))
    ]
    take_wiring(project, "\n\n".join(["[board]", *motors]))
    text = project.files.open("my.toml").text
    assert re.findall(r"wheel at (\S+)", text) == ["-60", "60", "180"]


def test_a_scripts_slider_rewrites_its_number_and_needs_no_new_run(project):
    project.use_program("bot.js")
    project.check()
    before, moved = project_state(project), slide(project, "SPEED", -1.5)
    assert moved["files"][0]["text"] == SCRIPT.replace("0.2", "-1.5")
    assert moved["constants"][0]["comment"] == "m/s"
    assert all(moved[key] == before[key] for key in ("code_key", "settings_key"))


def test_an_edited_example_sketch_is_saved_as_the_arduino_ide_wants_it(team):
    project = Project(team.resolve(), Draft(""))
    project.open_scenario("example:scenarios/football111-sketch.toml")
    project.check()
    texts = [*project.bench.source.files.values()]
    project.edit(project.used[0], texts[0], texts[0] + "// ours\n")
    assert project.save("ours")[0] == "ours/ours.ino"
    assert kinebench.load(team / "ours.toml").controller == team / "ours" / "ours.ino"
    saved = sorted(path.read_text("utf-8") for path in (team / "ours").iterdir())
    assert saved == sorted([texts[0] + "// ours\n", *texts[1:]])
    assert sorted(path.name for path in team.iterdir()) == ["ours", "ours.toml"]


def test_a_script_is_opened_tuned_and_blamed(files, tab):
    tab.button("Open").click()
    tab.button("bot.js").click()
    expect(tab.editor).to_have_attribute("data-language", "javascript")
    expect(tab.output).to_have_text("<b>мяч</b>")
    tab.page.get_by_role("slider", name="SPEED").fill("0.4")
    expect(tab.chart_value("half")).to_have_text("0.200")
    expect(tab.editor).to_contain_text("SPEED = 0.4;")
    tab.run("\nif (s.time > 0.1) memory.a.b = 1;\nreturn [0, 0, 0];")
    expect(tab.page.locator(".explanation")).to_contain_text("TypeError")
    expect(tab.page.locator(".faulty-line")).to_contain_text("memory.a.b")


def test_a_sketch_is_run_tuned_and_blamed(team, files, bench):
    tab = bench("my.toml", waits=False)
    expect(tab.editor).to_have_attribute("data-language", "cpp")
    expect(tab.output).to_contain_text(re.compile(r"^80$", re.M), timeout=300_000)
    expect(tab.page.get_by_text("reversed = true")).to_be_visible()
    tab.page.get_by_role("slider", name="POWER").fill("55")
    expect(tab.output).to_contain_text("110")
    tab.page.keyboard.press("ControlOrMeta+S")
    expect(tab.page.get_by_text("Saved my.toml", exact=True)).to_be_visible()
    assert kinebench.load(team / "my.toml").params == {"POWER": 55}

    tab.open_file("maths.ino")
    tab.write("int twice(int x) {\n  return 2 * y;\n}\nint other() { return z; }")
    tab.open_file("robot.ino")
    expect(tab.page.locator("button.problem:not(.warning)")).to_have_count(0)
    tab.page.get_by_text("Run with your changes").click()
    expect(tab.page.locator(".faulty-line")).to_contain_text(["2 * y", "return z"])
    tab.run("int twice(int x) {\n  abort();\n}\n")
    expect(tab.page.locator(".faulty-line")).to_have_text(["abort();"])


def test_a_sketch_with_no_wiring_is_drafted_some_and_then_scores(team, bench):
    shutil.copytree(catalog.ROOT / "sketches" / "orbit", team / "orbit")
    (team / "my.toml").write_text('controller = "./orbit"\nboard.model = "mega"')
    tab = bench("my.toml", waits=False)
    expect(tab.page.get_by_text("Nothing is wired")).to_be_visible()
    expect(tab.output).to_contain_text("No BNO055", timeout=300_000)
    tab.button("Draft the wiring").click()
    expect(tab.page.locator(".draft")).to_contain_text("PWM_PINS[0]")
    tab.button("Put it into the scenario").click()
    expect(tab.editor).to_contain_text("[[board.motors]]")
    tab.set_speed("Max")
    expect(tab.page.locator(".counter strong").first).not_to_have_text("0")
