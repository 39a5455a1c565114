"""A rewritten file loads, from its new place, as the old one did with the options and values."""

import dataclasses
from pathlib import Path

import pytest

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.target_writer import rewritten
from kinebench.targets import locate_target, option_documents

ROBOT = """\
# Ours
extends = "base.toml"
controller = "code/mine.py"  # the good one
notes = "code/mine.py"
carpet = { preset = "rug.toml", grip = 0.5 }

[robot.motor]
stall_torque = "1 kgf*cm"  # from the shop
"""
VALUES = {"robot.motor.stall_torque": "0.3 N*m", "carpet.grip": 0.7, "ball.restitution": 0.5}


@pytest.fixture
def team(folder):
    (folder / "team/code").mkdir(parents=True)
    (folder / "elsewhere").mkdir()
    program = "KP = 1\ndef control(s, memory, api): return [0, 0, 0]\n"
    files = {"robot.toml": ROBOT, "base.toml": 'duration = "3 s"', "code/mine.py": program}
    for name, text in (files | {"rug.toml": "side_resistance = 0.2"}).items():
        (folder / "team" / name).write_text(text, "utf-8")


def saved(target, values, out="elsewhere/new.toml", **options):
    marked = {key: (value, f"fitted: {key}") for key, value in values.items()}
    text = rewritten(target, option_documents(**options), marked, "A heading", Path(out), Files())
    Path(out).write_text(text, "utf-8")
    return text, kinebench.load(out)


def assert_alike(one, other):
    assert one.controller.resolve() == other.controller.resolve()
    for part in ("robot", "ball", "duration", "params"):
        assert getattr(one, part) == getattr(other, part)
    assert dataclasses.replace(one.carpet, preset=None) == dataclasses.replace(
        other.carpet, preset=None
    )


def test_comments_stay_and_paths_still_lead_to_the_same_files(team):
    text, spec = saved(Path("team/robot.toml"), VALUES)
    assert_alike(spec, kinebench.load("team/robot.toml", set=VALUES))
    assert text.startswith("# A heading\n# Ours\n") and 'notes = "code/mine.py"' in text
    assert '"../team/code/mine.py"  # the good one' in text
    assert '"0.3 N*m"  # from the shop  # fitted: robot.motor.stall_torque' in text
    assert text.count("fitted:") == 3


def test_a_second_mark_replaces_the_first(team):
    saved(Path("team/robot.toml"), VALUES)
    text, _ = saved(Path("elsewhere/new.toml"), VALUES, out="again.toml")
    assert text.count("fitted:") == 3 and "# from the shop" in text


@pytest.mark.parametrize("target", ["team/robot.toml", "football111"])
def test_options_are_folded_in(team, target):
    options = {"carpet.preset": "team/rug.toml", "robot.wheels.angles": ("0 deg", "2 rad", "4 rad")}
    _, spec = saved(locate_target(target), {"ball.restitution": 0.5}, set=options)
    assert_alike(spec, kinebench.load(target, set=options | {"ball.restitution": 0.5}))


def test_a_loaded_scenario_can_stand_for_its_file(team):
    loaded = kinebench.load("team/robot.toml", set={"params.KP": 3})
    assert_alike(saved(loaded, VALUES)[1], kinebench.load(loaded, set=VALUES))


def test_a_mechanism_from_the_catalogue_keeps_its_comments(team):
    loaded = kinebench.load("driven-pendulum", set={"parameters.m": 2})
    text, spec = saved(loaded, {"parameters.l": "50 cm"}, params={"b": 1})
    assert [spec.parameters[name] for name in "mlb"] == [2, 0.5, 1]
    assert "# two thirds of the pendulum's own" in text
