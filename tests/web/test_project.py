"""What the server does to a user's texts."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kinebench
from kinebench.catalog_entries import files_of, find
from kinebench.core.config.toml_editor import with_key
from kinebench.web import form
from kinebench.web.files.merge import merge
from kinebench.web.project import Draft, Project
from kinebench.web.session import Session
from kinebench.web.store import JsonFolder
from kinebench.web.trials import TrialRow, TrialStore
from kinebench.web.workspace import Workspace

SAMPLES = Path(__file__).parent.parent / "samples"
BASE = [f"line {n}" for n in range(8)]
edits = st.dictionaries(st.integers(0, 7), st.sampled_from([0, 1, 2]), max_size=3)


def edited(changes, who):
    """Each chosen line is replaced by 0, 1 or 2 new ones."""
    lines = [
        [f"{who} {n}.{k}" for k in range(changes[n])] if n in changes else [line]
        for n, line in enumerate(BASE)
    ]
    return "\n".join(line for each in lines for line in each)


@given(edits, edits)
def test_a_merge_keeps_every_line_that_either_side_wrote(mine, theirs):
    texts = edited(mine, "mine"), edited(theirs, "theirs")
    merged = merge("\n".join(BASE), *texts)
    assert merged == merge("\n".join(BASE), *reversed(texts))
    if merged is None:
        assert mine.keys() & theirs.keys()
    else:
        written = {line for text in texts for line in text.split("\n")} - set(BASE)
        untouched = {line for n, line in enumerate(BASE) if n not in mine | theirs}
        assert sorted(merged.split("\n")) == sorted(written | untouched)


STYLES = [
    "",
    files_of(find("entry"))["entry.toml"],
    '# ours\nrobot.motor.delay = "5 ms"  # measured\ncarpet.grip = 1\nrobot.kicker = true\n',
    'robot = {x = "-30 cm", motor = {delay = "5 ms"}}  # measured\n',
    '[robot.motor]\ndelay = "5 ms"\n[carpet]\ngrip = 1\n[robot]\nkicker = false\n[robot.gyro]\n',
]
CHANGES = [
    ("speed", "1,5", "1.5"),
    ("training", False, False),
    ("carpet.grip", "0.3", "0.3"),
    ("carpet.preset", "felt", "felt"),
    ("robot.x", "-0.5 m", "-50"),
    ("robot.x", "", "-45"),
    ("robot.kicker", True, True),
    ("robot.kicker", False, False),
    ("robot.battery.capacity", "900", "900"),
    ("robot.motor.kind", "servo", "servo"),
    ("robot.motor.preset", "mf4015", "mf4015"),
    ("robot.wheels.angles", "45, 135, -135, -45", "45; 135; -135; -45"),
    ("robot.wheels.angles", "60,5; 180 deg; -60,5", "60.5; 180; -60.5"),
]


@settings(max_examples=300)
@given(st.sampled_from(STYLES), st.lists(st.sampled_from(CHANGES), min_size=1, max_size=5))
def test_the_form_shows_what_was_typed_however_the_file_is_written(folder, text, changes):
    (folder / "orbit.py").write_text("")
    for key, typed, shown in changes:
        text = with_key(text, *form.change_for(kinebench.load(), key, typed))
        (folder / "my.toml").write_text(text, "utf-8")
        assert form.values_of(kinebench.load("my.toml"))[key]["shown"] == shown


def test_a_table_in_a_scenario_is_left_as_it_was_by_other_edits():
    text = with_key(STYLES[1], ("ball", "x"), "5 cm")
    changed = [
        (a, b) for a, b in zip(STYLES[1].split("\n"), text.split("\n"), strict=True) if a != b
    ]
    assert [tomllib.loads(new) for _, new in changed] == [{"x": "5 cm"}]
    assert changed[0][1].endswith("# Start")


@pytest.mark.parametrize("example", ["entry", "football111"])
def test_a_saved_example_runs_as_the_example(folder, example):
    project = Project(folder.resolve(), Draft(""))
    project.open_scenario(f"example:scenarios/{example}.toml")
    project.check()
    project.save("ours")
    assert kinebench.load("ours.toml").controller.is_relative_to(folder)
    ours, theirs = (kinebench.run(name, seconds=2).summary for name in ("ours.toml", example))
    assert ours["final"] == theirs["final"]


def test_a_slider_edits_the_scenario_where_that_overrides_the_constant(folder):
    (folder / "tuned.toml").write_text("params = {KP = 0.3}\n")
    project = Project(folder.resolve(), Draft("tuned.toml"))
    project.check()
    project.bench.set_constant("KP", 0.4)
    project.save(None)
    assert kinebench.load("tuned.toml").params == {"KP": 0.4}


def test_a_file_that_is_deleted_elsewhere_stays_open_and_can_be_saved_again(folder):
    (folder / "my.toml").write_text("speed = 0\n")
    project = Project(folder.resolve(), Draft("my.toml"))
    project.check()
    (folder / "my.toml").unlink()
    assert project.save(None) == ["my.toml"]
    assert (folder / "my.toml").read_text() == "speed = 0\n"


def test_a_mechanism_that_is_emptied_in_the_editor_stays_a_mechanism(folder):
    project = Project(folder.resolve(), Draft(""))
    project.open_scenario("example:mechanisms/simple-pendulum.toml")
    project.check()
    project.files.open(project.name).text = ""
    project.check()
    assert project.bench.rig == "mechanics"
    assert "coordinates is missing" in str(project.problem)


def test_a_reload_keeps_the_scenario_that_the_command_named(folder):
    for name in ("old.toml", "new.toml"):
        (folder / name).touch()
    workspace = Workspace(folder, folder / "new.toml", folder / "data")
    workspace.drafts.put("yesterday", Draft("old.toml"))
    session = Session(workspace, "", lambda *_, **__: None)
    session.greet()
    session.close()
    assert workspace.claim_tab("yesterday")[1].project.name == "new.toml"


def test_the_samples_of_format_1_still_open():
    assert JsonFolder(SAMPLES, Draft).get("draft1").sheets["bot.py"].text == "KP = 2\n"
    assert JsonFolder(SAMPLES, TrialRow).get("trial1").summary["goals"] == 1


def test_exported_results_hold_no_formula(folder):
    row = TrialRow("2026-01-01 10:00:00", {"controller": "=cmd.py", "error": "+1"}, False, [])
    (store := TrialStore(folder)).add(row)
    cells = store.as_csv().decode("utf-8-sig").splitlines()[1].split(",")
    assert (cells[1], cells[-3]) == ("'=cmd.py", "'+1")
