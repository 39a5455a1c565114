import tomllib
from pathlib import Path

import numpy as np
import pytest

import kinebench
from tests.interfaces import as_toml
from tests.support import catalogue, json_of, random_starts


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


PRESETS = {"carpets": "carpet", "motors": "robot.motor", "wheels": "robot.wheels", "rules": "rules"}
PROFILES = [(shelf, name) for shelf in PRESETS for name in catalogue(shelf)]


def copy_of(name):
    return json_of("new", name, ".")["files"][0]


@pytest.mark.parametrize(("shelf", "name"), PROFILES)
def test_each_preset_has_a_source_or_a_mark_on_each_value_and_drives(folder, shelf, name):
    sources = tomllib.loads(Path(copy_of(name)).read_text("utf-8"))["sources"]
    assert sources.keys() == {value["key"] for value in catalogue(shelf)[name]["values"]}
    settings = {f"{PRESETS[shelf]}.preset": name, "speed": "2 m/s"}
    assert kinebench.run(seconds=5, set=settings).summary["contacts"] > 0


def test_entrys_presets_are_the_declared_defaults():
    def values(scenario):
        return [x for x in as_toml(scenario).split("\n") if not x.startswith("preset")]

    entry = kinebench.load("entry")
    assert values(entry) == values(type(entry)())


def test_a_value_of_the_users_own_is_no_longer_marked():
    summary = kinebench.run(seconds=0.1, set={"robot.motor.stall_torque": "0.3 N*m"}).summary
    assert "robot.motor.no_load_speed" in summary["unconfirmed"]
    assert "robot.motor.stall_torque" not in summary["unconfirmed"]


# Where a scenario and its program share a name, `new` copies the two together.
RUNNABLE = {
    name: shelf
    for shelf in ("mechanisms", *PRESETS, "teams", "programs", "scenarios")
    for name in catalogue(shelf)
}


@pytest.mark.parametrize(("entry", "shelf"), RUNNABLE.items())
def test_a_copied_entry_runs_as_the_original(entry, shelf, folder):
    def run(name):
        if shelf in ("scenarios", "mechanisms"):
            return kinebench.run(name, seconds=2)
        if shelf == "programs":
            return kinebench.run("football111", controller=name, seconds=2)
        if shelf == "teams":
            return kinebench.match(name, "striker", on="infrared", seconds=2)
        return kinebench.run(seconds=2, set={f"{PRESETS[shelf]}.preset": name})

    original = run(entry).trace
    np.testing.assert_equal(run(copy_of(entry)).trace, original)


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


def test_an_empty_scenario_plays_entry_and_says_so(folder):
    (folder / "robot.toml").write_text("\n")
    [warning] = kinebench.load("robot.toml").warnings
    assert warning.startswith("robot.toml is empty.")
