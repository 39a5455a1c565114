"""Walls, goals, the kicker, and the tally of a trial."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.support import IDEAL, at, drive

STANDING, FORWARD = [0, 0, 0], [-1, 0, 1]
ASIDE = {"robot.y": "-45 cm", "ball.rolling_resistance": 0}
BACK_WALL = 0.915 + 0.074 - 0.037  # where the ball's centre is when it touches


def test_a_wall_returns_the_restitution_of_the_normal_speed_only():
    result = drive(STANDING, 0.4, ASIDE, {"ball.vx": "1 m/s", "ball.vy": "2 m/s"})
    final, hit = result.summary["final"], 0.573 / 2
    assert (final["ball_vx_mps"], final["ball_vy_mps"]) == approx((1, -1.2))
    assert final["ball_y_m"] == approx(0.573 - 1.2 * (0.4 - hit))


def test_a_cut_corner_turns_the_ball_through_a_right_angle():
    shot = {"ball.y": "55 cm", "ball.vx": "2 m/s", "ball.restitution": 1}
    result = drive(STANDING, 0.5, ASIDE, shot)
    final = result.summary["final"]
    assert (final["ball_vx_mps"], final["ball_vy_mps"]) == approx((0, -2), abs=1e-9)
    assert final["ball_x_m"] + 0.55 == approx(0.915 + 0.61 - (0.07 + 0.037) * math.sqrt(2))


def test_a_post_deflects_the_ball_along_the_line_of_centres():
    shot = {"ball.y": f"{0.225 - 0.037 / 2} m", "ball.vx": "2 m/s", "ball.restitution": 1}
    final = drive(STANDING, 0.46, ASIDE, shot).summary["final"]
    assert (final["ball_vx_mps"], final["ball_vy_mps"]) == approx((-1, -math.sqrt(3)))


@pytest.mark.parametrize(("vx", "goals", "own_goals"), [(1, 1, 0), (-1, 0, 1)])
def test_without_training_the_back_wall_ends_the_trial(vx, goals, own_goals):
    summary = drive(STANDING, 5, ASIDE, {"ball.vx": f"{vx} m/s", "training": False}).summary
    assert (summary["goals"], summary["own_goals"]) == (goals, own_goals)
    assert summary["simulated_s"] == approx(BACK_WALL, abs=0.004)


def test_crossing_the_goal_line_is_no_goal():
    roll = math.sqrt(2 * 0.03 * 9.81 * (BACK_WALL - 0.005))
    summary = drive(STANDING, 5, {"ball.vx": f"{roll} m/s"}).summary
    assert summary["final"]["ball_x_m"] > 0.915
    assert summary["goals"] == 0


def test_in_training_the_ball_returns_and_all_else_goes_on():
    calls = []

    def control(s, memory, api):
        memory["calls"] = memory.get("calls", 0) + 1
        calls.append((memory["calls"], s.kickoff))
        return [0.3, 0.3, 0.3]

    spinning = drive([0.3, 0.3, 0.3], 2, ASIDE).trace
    result = drive(control, 2, ASIDE, {"ball.vx": "2 m/s"})
    assert result.summary["goals"] == 1
    assert at(result, "ball_x_m", 0.48) == at(result, "ball_vx_mps", 0.48) == 0
    assert calls == [(n + 1, n == 0) for n in range(100)]
    assert result.trace["yaw_deg"] == approx(spinning["yaw_deg"])


def test_the_ball_goes_to_the_nearest_neutral_spot_when_the_centre_is_taken():
    shot = {"robot.x": 0, "ball.x": "50 cm", "ball.y": "-10 cm", "ball.vx": "2 m/s"}
    final = drive(STANDING, 1, shot).summary["final"]
    assert (final["ball_x_m"], final["ball_y_m"]) == approx((0.915 - 0.45, -0.225))


def test_a_robot_can_drive_into_a_goal():
    summary = drive(FORWARD, 3, {"ball.y": "40 cm"}).summary
    assert summary["final"]["x_m"] == approx(0.915 + 0.074 - 0.1, abs=1e-3)
    assert (summary["wall_hits"], summary["goals"]) == (1, 0)
    assert summary["first_contact_s"] is None


def test_a_wall_hit_is_new_only_after_time_apart():
    def ram(s, memory, api):
        return [1, 0, -1] if 1.5 <= s.time % 2 < 1.8 else FORWARD

    assert drive(ram, 5, {"robot.y": "35 cm"}).summary["wall_hits"] == 3


def test_pushing_the_ball_along_is_one_contact_at_its_true_time():
    dead_ball = {"ball": {"x": "50 cm", "y": 0, "restitution": 0}}
    result = drive(FORWARD, 0.8, IDEAL, dead_ball)
    first = result.summary["first_contact_s"]
    assert result.summary["contacts"] == 1
    assert at(result, "x_m", first) == approx(0.5 - 0.137, abs=0.003)


def test_path_and_mean_slip_match_the_trace():
    result = drive([1, -0.4, -0.2], 3, {"carpet.grip": 0.2, "control_step": "4 ms"})
    trace = result.trace
    path = np.hypot(np.diff(trace["x_m"]), np.diff(trace["y_m"])).sum()
    slip = np.abs([trace[f"slip{n}_mps"][1:] for n in (1, 2, 3)]).mean()
    assert result.summary["path_m"] == approx(path, rel=0.005)
    assert result.summary["mean_slip_mps"] == approx(slip)
    assert slip > 0.01


def kick_at(*times):
    def control(s, memory, api):
        api.kick(any(start <= s.time < end for start, end in times))
        return STANDING

    return control


def ball_at(gap, degrees):
    distance, angle = 0.137 + gap, math.radians(degrees)
    place = {"x": f"{distance * math.cos(angle)} m", "y": f"{distance * math.sin(angle)} m"}
    return {"ball": {**place, "rolling_resistance": 0}, "robot.kicker": True}


@pytest.mark.parametrize(
    ("gap", "degrees", "gain"),
    [(0.034, 0, 2), (0.036, 0, 0), (0.01, 19, 2), (0.01, -21, 0), (0.01, 180, 0)],
)
def test_the_kicker_reaches_a_close_ball_in_front(gap, degrees, gain):
    result = drive(kick_at((0.1, 9)), 0.2, IDEAL, {"carpet.grip": 0}, ball_at(gap, degrees))
    assert at(result, "ball_vx_mps", 0.2) == approx(gain)
    assert at(result, "vx_mps", 0.2) == approx(-gain * 0.1 / 1.2)


def test_the_kicker_fires_on_each_rising_edge_only():
    feeble = {"robot.kicker.speed": "1 cm/s"}
    result = drive(kick_at((0.1, 0.3), (0.4, 0.6)), 0.8, IDEAL, ball_at(0.001, 0), feeble)
    assert result.summary["kicks"] == 2
    assert at(result, "ball_vx_mps", 0.8) == approx(0.02)


def test_a_pulse_within_one_call_fires_the_kicker():
    def pulse(s, memory, api):
        api.kick(True)
        api.kick(False)
        return STANDING

    assert drive(pulse, 0.02, IDEAL, ball_at(0.01, 0)).summary["kicks"] == 1


def test_kicking_with_no_kicker_warns_once(capsys):
    result = drive(kick_at((0, 9)), 0.2, IDEAL, ball_at(0.01, 0), {"robot.kicker": False})
    assert at(result, "ball_vx_mps", 0.2) == 0
    assert capsys.readouterr().err.count("[robot.kicker]") == 1
