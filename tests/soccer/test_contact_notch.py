"""The notch, the dribbler and the kicker's recharge."""

import math

import pytest
from pytest import approx

from tests.support import IDEAL, at, drive, speed

STANDING = [0, 0, 0]
R, BALL, DEPTH, WIDTH = 0.1, 0.021, 0.015, 0.07
LIPS = math.sqrt(R**2 - WIDTH**2 / 4)
SEAT = LIPS - DEPTH + BALL  # the ball's centre, against the notch's back
ROLLER = 2.0

DEAD_BALL = {"ball.restitution": 0, "field.length": "4 m"}
ICE = {
    **IDEAL,
    "carpet.grip": 0,
    "control_step": "4 ms",
    "duration": "10 s",
    "robot.notch": True,
    "ball.diameter": "42 mm",
    "ball.mass": "46 g",
}
HEAVY_DRIBBLER = ICE | {
    "robot.body_mass": "100 kg",
    "robot.dribbler": True,
    "ball.y": 0,
    "ball.rolling_resistance": 0,
}


@pytest.mark.parametrize(("ball", "depth"), [(0.042, 0.015), (0.074, 0.03), (0.042, 0.03)])
def test_the_ball_goes_as_far_past_the_lips_as_the_notch_is_deep(ball, depth):
    notch = {**DEAD_BALL, "robot.notch": {"depth": f"{depth} m", "width": "80 mm"}}
    result = drive([-0.3, 0, 0.3], 2, notch, {"ball.diameter": f"{ball} m", "robot.x": "-20 cm"})
    nearest = at(result, "ball_x_m", 2) - at(result, "x_m", 2) - ball / 2
    assert math.sqrt(R**2 - 0.04**2) - nearest == approx(depth, abs=1e-4)


def test_a_ball_wider_than_the_notch_rests_on_both_lips():
    start = {"robot.notch.width": "30 mm", "robot.x": "-20 cm", "ball.y": "3 mm"}
    result = drive([-0.3, 0, 0.3], 2, start, DEAD_BALL)
    apart = math.sqrt(R**2 - 0.015**2) + math.sqrt(0.037**2 - 0.015**2)
    assert at(result, "ball_x_m", 2) - at(result, "x_m", 2) == approx(apart, abs=1e-4)


@pytest.mark.parametrize(("gap", "reached"), [(0.004, True), (0.006, False)])
def test_the_sensors_and_kickers_gaps_count_from_the_notchs_back(gap, reached):
    zones = {"robot.kicker.gap": "5 mm", "robot.notch_sensor.gap": "5 mm"}
    seen = []

    def control(s, memory, api):
        seen.append(s.ball_in_notch)
        api.kick(True)
        return STANDING

    result = drive(control, 0.02, ICE, zones, {"ball.x": f"{SEAT + gap} m", "ball.y": 0})
    assert (seen[0], result.summary["kicks"]) == (reached, reached)


def test_a_kicker_ignores_its_signal_until_it_has_recharged():
    def control(s, memory, api):
        api.kick(round(s.time / 0.02) % 5 == 0)
        return STANDING

    kicker = {"robot.kicker": {"speed": "1 mm/s", "recharge": "0.3 s"}}
    result = drive(control, 1, IDEAL, kicker, {"ball.x": "14 cm", "ball.y": 0})
    assert result.summary["kicks"] == 4  # at 0, 0.3, 0.6 and 0.9 s, of ten tries


@pytest.mark.parametrize(("power", "rebound"), [(1, 0), (0, 0.6)])
def test_a_running_dribbler_catches_a_ball_that_a_still_one_returns(power, rebound):
    def control(s, memory, api):
        api.dribble(power)
        return STANDING

    result = drive(control, 0.4, HEAVY_DRIBBLER, {"ball.x": "0.3 m", "ball.vx": "-1 m/s"})
    assert result.trace["ball_vx_mps"][-1] == approx(rebound, abs=0.02)


def test_backspin_slows_a_kicked_ball_as_its_angular_momentum_says():
    """About the carpet, so it rolls on at (v − 0.4 w)/1.4."""

    def control(s, memory, api):
        api.dribble(float(s.time < 0.1))
        api.kick(s.time >= 0.1)
        return STANDING

    start = {"robot.kicker.speed": "4 m/s", "ball.x": f"{SEAT} m"}
    trace = drive(control, 1.1, HEAVY_DRIBBLER, start).trace
    assert speed(trace, "ball_")[-1] == approx((4 - 0.4 * ROLLER) / 1.4, rel=1e-3)


def test_a_program_backs_away_with_the_ball_on_its_dribbler():
    def control(s, memory, api):
        api.dribble(1)
        return api.mix(0.4 if s.time < 1.5 else -0.4, 0, 0)

    result = drive(control, 4, {"robot.dribbler": True})
    assert at(result, "ball_x_m", 4) < -0.4
    assert at(result, "ball_x_m", 4) - at(result, "x_m", 4) == approx(
        LIPS - DEPTH + 0.037, abs=1e-4
    )
