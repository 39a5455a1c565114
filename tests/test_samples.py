"""A file of each stored format, which every later release must open. Never edit a sample."""

import math
from pathlib import Path

import pytest
from mcap.reader import make_reader
from pytest import approx

import kinebench
from kinebench.calibration.soccer.form import read_form
from kinebench.core.files.inputs import Files
from kinebench.export import save
from kinebench.export.mcap_file import read_mcap
from kinebench.soccer.match.sides import load_side

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.mcap")), ids=lambda path: path.name)
def test_a_recording_has_the_rows_that_the_mcap_project_finds_and_can_be_drawn(path, folder):
    recording = read_mcap(path)
    with path.open("rb") as file:
        rows = make_reader(file, validate_crcs=True).iter_messages(topics=["/trace"])
        assert [row.log_time / 1e9 for _, _, row in rows] == approx(recording.trace["time_s"])
    assert "error" not in recording.summary
    save(recording, folder / "old.png")


def test_a_trial(folder):
    recording = read_mcap(SAMPLES / "recording-1.mcap")
    assert (recording.seed, recording.summary["goals"]) == (5, 1)
    assert len(recording.trace["time_s"]) == 26
    (folder / "old.toml").write_text(recording.scenario, "utf-8")
    assert kinebench.load("old.toml").ball.vx == 3


@pytest.mark.parametrize("name", ["recording-1.mcap", "gaps-1.mcap"], ids=["null", "left out"])
def test_a_gap(name):
    assert math.isnan(read_mcap(SAMPLES / name).trace["wide"][0])


def test_a_mechanisms_run(folder):
    recording = read_mcap(SAMPLES / "mechanism-1.mcap")
    (folder / "old.toml").write_text(recording.scenario, "utf-8")
    final = kinebench.run("old.toml").summary["final"]
    assert final["theta"] == approx(recording.summary["final"]["theta"])


def test_a_match():
    recording = read_mcap(SAMPLES / "match-1.mcap")
    assert (recording.seed, recording.summary["simulated_s"]) == (3, 0.2)
    assert {"blue1_x_m", "yellow1_x_m"} <= set(recording.trace)
    assert recording.events[0].who in ("blue", "yellow")


def test_a_scenario_with_a_board():
    board = kinebench.load(SAMPLES / "board-1.toml").board
    assert (board.model, board.imu.device, len(board.ball_ring.pins)) == ("mega", "bno055", 16)
    assert [str(motor.dir) for motor in board.motors] == ["5", "A0", "7"]


def test_a_team():
    first, second = load_side(SAMPLES / "team-1.toml", kinebench.load(), [], Files())
    assert (first.board.model, second.controller.name) == ("mega", "chaser.py")


def test_a_preset():
    motor = kinebench.load(set={"robot.motor.preset": SAMPLES / "motor-1.toml"}).robot.motor
    assert (motor.no_load_speed, motor.stall_torque) == approx((25 * math.pi, 0.015 * 9.80665))
    assert motor.unconfirmed() == ["kind", "stall_torque"]


def test_a_mechanism():
    # With the rolling, 3 kg swing on 3 N/m under 9 N: s = 3 (1 − cos t).
    summary = kinebench.run(SAMPLES / "mechanism-1.toml").summary
    assert (summary["simulated_s"], summary["final"]["s"]) == approx((math.pi, 6))


def test_a_tuned_file():
    assert kinebench.load(SAMPLES / "tuned-1.toml").params == {"KP": 0.1}


def test_a_fitted_file():
    ball = kinebench.load(SAMPLES / "fitted-1.toml").ball
    assert (ball.restitution, ball.rolling_resistance) == approx((0.5, 0.5 / 9.81), rel=0.01)


def test_a_stopwatch_form():
    kinds = read_form(SAMPLES / "form-1.toml", kinebench.load())
    measured = [value for each in kinds for value in each.measured.ravel()]
    assert measured == approx([60 * math.tau, 1.5, 0.71, 10 * math.tau, 2, 0.25])
