"""A tuned file loads, from its new place, as the old one did with the options and values."""

import dataclasses
import re
from pathlib import Path

import pytest

import kinebench

ROBOT = """\
# Ours
extends = "base.toml"
controller = "code/mine.py"  # the good one
notes = "code/mine.py"
carpet = { preset = "rug.toml", grip = 0.5 }

[robot.motor]
stall_torque = "1 kgf*cm"  # from the shop
"""
# The robot goes further with any of these, so the search always finds a gain.
RANGES = {
    "robot.motor.stall_torque": ("0.3 N*m", "0.4 N*m"),
    "carpet.grip": (0.7, 0.8),
    "ball.restitution": (0.4, 0.5),
}


@pytest.fixture
def team(folder):
    (folder / "team/code").mkdir(parents=True)
    (folder / "elsewhere").mkdir()
    program = "KP = 1\ndef control(s, memory, api): return [-1, 0, 1]\n"
    files = {"robot.toml": ROBOT, "base.toml": 'duration = "3 s"', "code/mine.py": program}
    for name, text in (files | {"rug.toml": "side_resistance = 0.2"}).items():
        (folder / "team" / name).write_text(text, "utf-8")


def tuned(target, params=RANGES, out="elsewhere/new.toml", score="path_m", **options):
    """The saved text, what it loads as, and the best values."""
    search = {"trials": 3, "seeds": 6, "seconds": 0.2, "jobs": 1}
    found = kinebench.tune(target, params=params, score=score, **search, **options)
    found.save(out)
    return Path(out).read_text("utf-8"), kinebench.load(out), found.best


def assert_alike(one, other):
    assert one.controller.resolve() == other.controller.resolve()
    for part in ("robot", "ball", "duration", "params"):
        assert getattr(one, part) == getattr(other, part)
    assert dataclasses.replace(one.carpet, preset=None) == dataclasses.replace(
        other.carpet, preset=None
    )


def test_comments_stay_and_paths_still_lead_to_the_same_files(team):
    text, spec, best = tuned("team/robot.toml")
    assert_alike(spec, kinebench.load("team/robot.toml", set=best))
    assert re.match(r"# Tuned for path_m.*\n# Ours\n", text) and 'notes = "code/mine.py"' in text
    assert '"../team/code/mine.py"  # the good one' in text
    assert f'"{best["robot.motor.stall_torque"]}"  # from the shop  # tuned within 0.3' in text
    assert text.count("tuned within") == 3


def test_a_second_mark_replaces_the_first(team):
    tuned("team/robot.toml")
    text, _, _ = tuned("elsewhere/new.toml", RANGES | {"carpet.grip": (1.5, 2)}, "again.toml")
    assert text.count("tuned within") == 3 and "# from the shop" in text
    assert "tuned within 1.5" in text


@pytest.mark.parametrize("target", ["team/robot.toml", "football111"])
def test_options_are_folded_in(team, target):
    options = {"carpet.preset": "team/rug.toml", "robot.wheels.angles": ("0 deg", "2 rad", "4 rad")}
    _, spec, best = tuned(target, {"robot.body_mass": ("300 g", "400 g")}, set=options)
    assert_alike(spec, kinebench.load(target, set=options | best))


def test_a_loaded_scenario_can_stand_for_its_file(team):
    loaded = kinebench.load("team/robot.toml", set={"params.KP": 3})
    text, spec, best = tuned(loaded)
    assert_alike(spec, kinebench.load(loaded, set=best))
    assert text.count("tuned within") == 3


def test_a_mechanism_from_the_catalogue_keeps_its_comments(team):
    loaded = kinebench.load("driven-pendulum", set={"parameters.m": 2})
    text, spec, best = tuned(loaded, {"l": (0.4, 0.5), "b": 1}, score="final_theta")
    assert [spec.parameters[name] for name in "mlb"] == [2, best["l"], 1]
    assert 0.4 <= best["l"] <= 0.5
    assert "# two thirds of the pendulum's own" in text
