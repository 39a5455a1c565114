import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.games import FirstHalf, robot
from tests.support import IDEAL, OPEN_FLOOR, PERFECT_SENSORS, drive

STANDING, SPINNING = [0, 0, 0], [0.3, 0.3, 0.3]


def readings(name, commands, seconds, *layers, seed=0):
    seen = []

    def control(s, memory, api):
        seen.append(getattr(s, name))
        return commands

    return seen, drive(control, seconds, PERFECT_SENSORS, *layers, seed=seed).trace


def wrapped(degrees):
    return (np.asarray(degrees) + 180) % 360 - 180


@pytest.mark.parametrize(
    ("x", "y", "bearing"), [(0, 0, 0), (-45, 30, 90), (-45, -30, -90), (-80, 0, 180)]
)
def test_the_bearing_is_positive_to_the_left(x, y, bearing):
    seen, _ = readings("ball_angle", STANDING, 0.1, {"ball.x": f"{x} cm", "ball.y": f"{y} cm"})
    assert seen == [bearing] * 5


@pytest.mark.parametrize("count", [8, 16, 32])
def test_the_bearing_is_that_of_the_nearest_receiver(count):
    seen, trace = readings("ballAngle", SPINNING, 4, {"robot.ball_sensor.count": count})
    true = np.degrees(np.arctan2(-trace["y_m"], -trace["x_m"])) - trace["heading_deg"]
    assert sorted(set(seen)) == approx(np.linspace(-180, 180, count + 1)[1:])
    assert np.abs(wrapped(seen - true[:-1])).max() <= 180 / count


def test_the_bearings_noise_is_normal_with_the_set_spread():
    seen, _ = readings("ball_angle", STANDING, 200, {"robot.ball_sensor.noise": "3 deg"})
    assert stats.kstest(seen, stats.norm(0, 3).cdf).pvalue > 0.01
    assert abs(np.corrcoef(seen[:-1], seen[1:])[0, 1]) < 0.03


def test_dropouts_come_at_the_set_rate():
    seen, trace = readings("ball_angle", STANDING, 200, {"robot.ball_sensor.dropout": 0.2})
    assert seen.count(None) / len(seen) == approx(0.2, abs=0.015)
    assert np.isnan(trace["ball_angle_deg"][:-1]).tolist() == [each is None for each in seen]


@pytest.mark.parametrize("delay_ms", [8, 20, 132])
def test_a_delayed_bearing_is_the_one_from_that_long_ago(delay_ms):
    fine = {"robot.ball_sensor.count": 36000}
    _, prompt = readings("ball_angle", SPINNING, 1, fine, {"control_step": "4 ms"})
    seen, _ = readings(
        "ball_angle", SPINNING, 1, fine, {"robot.ball_sensor.delay": f"{delay_ms} ms"}
    )
    rows = np.maximum(5 * np.arange(50) - delay_ms // 4, 0)
    assert seen == approx(prompt["ball_angle_deg"][rows])


@pytest.mark.parametrize("delay_ms", [1, 10, 131])
def test_a_bearings_delay_need_not_be_whole_steps(delay_ms):
    """A millisecond is 0.2° here."""
    fine = {"robot.ball_sensor.count": 36000, "ball.vy": "0.4 m/s"}
    _, true = readings("ball_angle", SPINNING, 1, fine, {"control_step": "1 ms"})
    seen, _ = readings(
        "ball_angle", SPINNING, 1, fine, {"robot.ball_sensor.delay": f"{delay_ms} ms"}
    )
    rows = np.maximum(20 * np.arange(50) - delay_ms, 0)
    assert np.abs(wrapped(seen - true["true_ball_angle_deg"][rows])).max() < 0.02


@pytest.mark.parametrize(("reach", "expected"), [("46 cm", 0), ("44 cm", None)])
def test_the_ball_is_lost_out_of_range(reach, expected):
    assert readings("ball_angle", STANDING, 0.02, {"robot.ball_sensor.range": reach})[0] == [
        expected
    ]


@pytest.mark.parametrize(("y", "is_lost"), [(0, True), (0.09, True), (0.11, False), (0.4, False)])
def test_the_ball_is_lost_behind_another_robot_and_not_in_front_of_one(y, is_lost):
    blue, yellow = [robot(-0.46, 0), robot(-0.2, y)], [robot(0.41, 0), robot(0.7, 0.3)]
    trace = FirstHalf("entry", 0.02, blue, yellow, **PERFECT_SENSORS).trace
    assert math.isnan(trace["blue1_ball_angle_deg"][-1]) == is_lost


def test_a_perfect_gyro_reads_the_turn_since_the_start():
    seen, trace = readings("yaw", SPINNING, 4, {"robot.heading": "100 deg"})
    assert wrapped(seen - trace["heading_deg"][:-1]) == approx(-100)
    assert -180 < min(seen) < -170 and 170 < max(seen) <= 180


def test_the_gyros_bias_adds_up():
    seen, _ = readings(
        "yaw", STANDING, 10, {"robot.gyro.bias": "2 deg/s", "robot.gyro.bias_drift": 0}
    )
    assert seen == approx(2 * 0.02 * np.arange(500))


def test_the_gyros_bias_wanders_by_its_share_in_a_minute():
    drifting = {"robot.gyro.bias": "1 deg/s", "robot.gyro.bias_drift": 0.3, "control_step": "1 s"}
    runs = [readings("yaw", STANDING, 62, drifting, seed=seed)[0] for seed in range(200)]
    assert np.std([seen[61] - seen[60] for seen in runs]) == approx(0.3, rel=0.15)


@pytest.mark.parametrize("raw_rates", [False, True])
@pytest.mark.parametrize("step_ms", [2, 20, 100])
def test_rate_noise_walks_the_same_whatever_the_step(step_ms, raw_rates):
    noisy = {"robot.gyro.noise": "5 deg/s", "robot.gyro.raw_rates": raw_rates}
    seen, _ = readings("yaw", STANDING, 100, noisy, {"control_step": f"{step_ms} ms"})
    each_tenth = np.diff(seen[:: 100 // step_ms])
    assert each_tenth.std() == approx(5 * 0.001 * math.sqrt(100), rel=0.07)


def test_heading_noise_does_not_add_up():
    seen, _ = readings("yaw", STANDING, 200, {"robot.gyro.angle_noise": "0.5 deg"})
    assert stats.kstest(seen, stats.norm(0, 0.5).cdf).pvalue > 0.01


def test_raw_rates_come_at_1000_hz_with_the_set_noise():
    raw = {"robot.gyro.raw_rates": True, "robot.gyro.noise": "2 deg/s"}
    seen, trace = readings("gyro_rates", SPINNING, 6, IDEAL, raw)
    assert [len(each) for each in seen] == [0] + [20] * 299
    steady = np.concatenate(seen[100:])
    assert steady.mean() == approx(trace["omega_dps"][-1], abs=0.15)
    assert steady.std() == approx(2, rel=0.05)


@pytest.mark.parametrize("step", ["1 ms", "4 ms", "20 ms"])
def test_raw_rates_add_up_to_the_heading(step):
    seen, trace = readings(
        "gyro_rates", SPINNING, 0.5, {"robot.gyro.raw_rates": True, "physics_step": step}
    )
    assert np.concatenate(seen).sum() / 1000 == approx(trace["heading_deg"][-2])


def test_encoders_count_the_wheels_turns():
    encoders = {"robot.encoders.counts_per_turn": 1000}
    seen, trace = readings("encoders", [-1, 0, 1], 2, IDEAL, encoders)
    turns = trace["x_m"][-2] * math.sin(math.pi / 3) / (math.pi * 0.05)
    assert seen[-1] == approx([-1000 * turns, 0, 1000 * turns], abs=0.5)


def test_encoders_go_on_counting_while_the_wheels_slip():
    seen, trace = readings("encoders", [-1, 0, 1], 2, {"robot.encoders": True, "carpet.grip": 0})
    assert trace["path_m"][-1] == 0
    assert seen[-1][2] > 480 * 18


@pytest.mark.parametrize(
    ("x", "expected"), [("-28 cm", True), ("-27 cm", False), ("-60 cm", False)]
)
def test_the_notch_sensor_sees_a_close_ball_in_front(x, expected):
    fitted = {"robot.notch_sensor": True, "ball.x": x}
    assert readings("ball_in_notch", STANDING, 0.02, fitted)[0] == [expected]


def test_noise_follows_the_seed_and_no_other_sensor():
    def noise(seed, extra):
        trace = drive(STANDING, 1, extra, seed=seed).trace
        return trace["yaw_deg"].tolist(), np.nan_to_num(trace["ball_angle_deg"]).tolist()

    assert noise(1, {}) == noise(1, {})
    assert all(a != b for a, b in zip(noise(1, {}), noise(2, {}), strict=True))
    assert noise(1, {"robot.gyro.raw_rates": True})[1] == noise(1, {})[1]


def test_a_program_is_handed_nothing_but_its_senses():
    handed = {}

    def control(s, memory, api):
        for label, thing in (("s", s), ("api", api)):
            names = {name for name in dir(thing) if hasattr(thing, name)}
            handed[label] = {name for name in names if not name.startswith("__")}
        return STANDING

    drive(control, 0.1, OPEN_FLOOR)
    assert handed["s"] == {"ball_angle", "ballAngle", "yaw", "dt", "time", "kickoff", "messages"}
    assert handed["api"] == {"mix", "speed", "kick", "dribble", "plot", "send"}
