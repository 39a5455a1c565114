"""A file of each stored format, which every later release must open. Never edit a sample."""

import math
from pathlib import Path
from pkgutil import resolve_name

import pytest
from mcap.reader import make_reader
from pytest import approx

import kinebench
from tests.interfaces import SOCCER, game_against
from tests.support import McapFile, csv_columns, json_of

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def opened(folder):
    """A sample as `kinebench export` reads it, and writes it again."""

    def export(name):
        json_of("export", SAMPLES / name, "--out", "again.mcap")
        return McapFile("again.mcap")

    return export


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.mcap")), ids=lambda path: path.name)
def test_a_recording_has_the_rows_that_the_mcap_project_finds_and_can_be_drawn(path, folder):
    summary = json_of("export", path, "--out", "old.csv", "--out", "old.png")
    with path.open("rb") as file:
        rows = make_reader(file, validate_crcs=True).iter_messages(topics=["/trace"])
        assert [row.log_time / 1e9 for _, _, row in rows] == approx(
            csv_columns("old.csv")["time_s"]
        )
    assert "error" not in summary
    assert (folder / "old.png").read_bytes().startswith(b"\x89PNG")


def test_a_trial(opened, folder):
    recording = opened("recording-1.mcap")
    assert (recording.seed, recording.summary["goals"]) == (5, 1)
    assert len(recording.trace["time_s"]) == 26
    (folder / "old.toml").write_text(recording.scenario, "utf-8")
    assert kinebench.load("old.toml").ball.vx == 3


@pytest.mark.parametrize("name", ["recording-1.mcap", "gaps-1.mcap"], ids=["null", "left out"])
def test_a_gap(opened, name):
    assert math.isnan(opened(name).trace["wide"][0])


def test_a_mechanisms_run(opened, folder):
    recording = opened("mechanism-1.mcap")
    (folder / "old.toml").write_text(recording.scenario, "utf-8")
    final = kinebench.run("old.toml").summary["final"]
    assert final["theta"] == approx(recording.summary["final"]["theta"])


def test_a_match(opened):
    recording = opened("match-1.mcap")
    assert (recording.seed, recording.summary["simulated_s"]) == (3, 0.2)
    assert {"blue1_x_m", "yellow1_x_m"} <= set(recording.trace)
    assert recording.events[0]["who"] in ("blue", "yellow")


def test_a_scenario_with_a_board():
    board = kinebench.load(SAMPLES / "board-1.toml").board
    assert (board.model, board.imu.device, len(board.ball_ring.pins)) == ("mega", "bno055", 16)
    assert [str(motor.dir) for motor in board.motors] == ["5", "A0", "7"]


def test_a_team():
    first, second = game_against(SAMPLES / "team-1.toml", rules={"robots": 2}).yellow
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
    kinds = resolve_name(SOCCER.fit_target)(kinebench.load()).from_form(SAMPLES / "form-1.toml")
    measured = [value for each in kinds for value in each.measured.ravel()]
    assert measured == approx([60 * math.tau, 1.5, 0.71, 10 * math.tau, 2, 0.25])
