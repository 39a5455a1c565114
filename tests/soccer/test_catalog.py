import numpy as np
import pytest

import kinebench
from kinebench.catalog_entries import PRESETS, SHELVES, describe, files_of
from kinebench.core.config import catalog
from kinebench.core.config.layers import read_profile
from kinebench.core.config.toml_writer import to_toml
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.scenario import Scenario
from tests.support import random_starts


def scores(program):
    starts = enumerate(random_starts(20))
    runs = [kinebench.run(controller=program, seconds=60, seed=n, set=start) for n, start in starts]
    return np.mean([(run.summary["goals"], run.summary["own_goals"]) for run in runs], axis=0)


def test_orbit_scores_eight_goals_a_minute_and_under_one_own_goal():
    goals, own_goals = scores("orbit")
    assert goals >= 8
    assert own_goals < 1


def test_chase_scores_at_both_ends():
    assert scores("chase").min() > 1


def test_hold_heading_reaches_the_ball_facing_forward():
    result = kinebench.run(controller="hold-heading", seconds=10, set={"ball.y": "30 cm"})
    assert result.summary["contacts"] > 0
    assert np.abs(result.trace["heading_deg"]).max() < 15


def test_square_drives_a_square_that_nearly_closes():
    trace = kinebench.run(controller="square", seconds=4.2).trace
    assert 0.2 < np.ptp(trace["x_m"]) < 0.4
    assert 0.2 < np.ptp(trace["y_m"]) < 0.4
    assert np.hypot(trace["x_m"][-1] + 0.45, trace["y_m"][-1]) < 0.1


PROFILES = [(shelf, name) for shelf in PRESETS for name in catalog.entries(shelf)]


@pytest.mark.parametrize(("shelf", "name"), PROFILES)
def test_each_preset_has_a_source_or_a_mark_on_each_value_and_drives(shelf, name):
    table, section = PRESETS[shelf]
    profile = read_profile(section, catalog.entries(shelf)[name], Files())
    assert profile.sources.keys() == profile.values.keys()
    settings = {f"{table}.preset": name, "speed": "2 m/s"}
    assert kinebench.run(seconds=5, set=settings).summary["contacts"] > 0


def test_entrys_presets_are_the_declared_defaults():
    def values(scenario):
        return [x for x in to_toml(scenario, "soccer").split("\n") if not x.startswith("preset")]

    assert values(kinebench.load("entry")) == values(Scenario())


def test_a_value_of_the_users_own_is_no_longer_marked():
    summary = kinebench.run(seconds=0.1, set={"robot.motor.stall_torque": "0.3 N*m"}).summary
    assert "robot.motor.no_load_speed" in summary["unconfirmed"]
    assert "robot.motor.stall_torque" not in summary["unconfirmed"]


RUNNABLE = [shelf for shelf in SHELVES if shelf not in ("boards", "devices")]


@pytest.mark.parametrize("entry", [e for x in RUNNABLE for e in describe(x)], ids=lambda e: e.name)
def test_a_copied_entry_runs_as_the_original(entry, folder):
    files = files_of(entry)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")

    def run(name):
        if entry.shelf in ("scenarios", "mechanisms"):
            return kinebench.run(name, seconds=2)
        if entry.shelf == "programs":
            robot = "keeper" if entry.name == "keeper" else "football111"
            return kinebench.run(robot, controller=name, seconds=2)
        if entry.shelf == "teams":
            return kinebench.match(name, "striker", on="infrared", seconds=2)
        return kinebench.run(seconds=2, set={f"{PRESETS[entry.shelf][0]}.preset": name})

    np.testing.assert_equal(run(next(iter(files))).trace, run(entry.name).trace)


def test_a_teams_sketch_folder_wins_over_the_catalogues_program_of_that_name(folder):
    assert kinebench.load(set={"controller": "striker"}).controller.name == "striker.py"
    (folder / "striker").mkdir()
    (folder / "striker" / "striker.ino").write_text("void setup() {}\nvoid loop() {}\n")
    assert kinebench.load(set={"controller": "striker"}).controller == folder / "striker"


def test_naming_a_scenarios_own_motor_again_changes_nothing():
    again = kinebench.load("football111", set={"robot.motor.preset": "mf4015"})
    assert again.robot == kinebench.load("football111").robot


def test_a_motor_key_with_no_effect_gets_a_warning():
    [warning] = kinebench.load(set={"robot.motor.voltage": "6 V"}).warnings
    assert warning == "set: robot.motor.voltage has no effect without [robot.battery]."
    assert kinebench.load("football111").warnings == ()
