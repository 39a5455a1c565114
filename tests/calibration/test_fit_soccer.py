"""Fits of a robot and a ball, to logs from the bench, from MuJoCo and from closed forms."""

import math
import re
from functools import cache

import numpy as np
import pytest

import kinebench
from benchmarks import fit as bench
from benchmarks.fit import NOISE, ROBOT, TRUTH, noisy, write_log
from tests.web.visitor import Visitor, make_workspace

G = 9.81
MOTOR = [key for key in ROBOT if key.startswith("robot.")]
MAIN = [*MOTOR[:3], "carpet.rolling_resistance", "carpet.side_resistance"]
OTHERS_KNOWN = {key: value for key, value in TRUTH.items() if key not in MAIN}
own_trace = cache(bench.own_trace)


def assert_recovers(result, truth, share=0.05):
    for key, value in truth.items():
        found = result.summary["values"][key]
        assert found["value"] == pytest.approx(value, rel=share), key
        assert not found["poorly_determined"], key


def true_values(keys):
    return {key: ROBOT[key][0] for key in keys}


def test_encoders_and_a_gyro_give_torque_inertia_and_resistances(folder):
    noise = {"yaw_deg": 0.3, **{f"encoder{n}": 1 for n in "123"}}
    lifted, carpet, check = (
        write_log(folder / f"{n}.csv", noisy(own_trace(n), noise, n)) for n in (1, 2, 3)
    )
    result = kinebench.fit("calibrate", carpet, lifted=lifted, free=ROBOT, check=check)
    assert_recovers(result, true_values(ROBOT))
    assert result.summary["check_rms"] < math.radians(0.5) < result.summary["check_rms_before"] / 5


def test_a_video_in_its_own_axes_with_dropped_rows_and_a_gap_will_do(folder):
    log = noisy(own_trace(2), {"x_m": 0.001, "y_m": 0.001}, 0)
    place = (log["x_m"] + 1j * log["y_m"]) * np.exp(2j) + (3 - 1j)
    log |= {"x_m": place.real, "y_m": place.imag}
    kept = (np.random.default_rng(0).random(len(place)) < 0.7) & (np.abs(log["time_s"] - 5.5) > 0.6)
    video = write_log(folder / "video.csv", {name: x[kept] for name, x in log.items()})
    wheels = noisy(own_trace(1), {f"wheel{n}_rpm": 5 for n in "123"}, 1)
    lifted = write_log(folder / "air.csv", wheels | {"lifted": np.ones(len(wheels["m1"]))})
    known = OTHERS_KNOWN | {"robot.heading": "0 deg"}
    turned = {"carpet.pile_direction": "2 rad"}  # as the video sees it
    result = kinebench.fit("calibrate", [video, lifted], free=MAIN, set=known | turned)
    assert_recovers(result, true_values(MAIN[:3]))
    for key in MAIN[3:]:  # only turning tells these apart, and a single point does not show it
        found = result.summary["values"][key]
        assert found["low"] < ROBOT[key][0] < found["high"] and "gyro" in found["advice"]


def test_the_pile_is_found_from_the_wheels_and_the_gyro(folder):
    pile = {"carpet.pile_direction": "130 deg", "carpet.pile_strength": 0.35}
    noise = {"yaw_deg": 0.3, **{f"encoder{n}": 1 for n in "123"}}
    log = write_log(folder / "log.csv", noisy(bench.own_trace(2, pile), noise, 0))
    result = kinebench.fit("calibrate", log, free=pile, set=TRUTH)
    direction = result.summary["values"]["carpet.pile_direction"]["value"]
    assert math.degrees(direction) % 360 == pytest.approx(130, abs=3)
    assert_recovers(result, {"carpet.pile_strength": 0.35})


def straight_run(folder):
    settings = TRUTH | bench.OPEN_FLOOR
    result = kinebench.run(controller=lambda *_: (-0.4, 0, 0.4), seconds=3, set=settings)
    return write_log(folder / "straight.csv", noisy(result.trace, NOISE, 0))


def test_a_straight_run_cannot_separate_them_and_the_fit_says_what_would(folder):
    result = kinebench.fit("entry", straight_run(folder), free=MAIN, set=OTHERS_KNOWN)
    for key in MAIN[1:]:
        found = result.summary["values"][key]
        assert found["poorly_determined"] and found["low"] < ROBOT[key][0] < found["high"]
    assert "wheels lifted" in result.summary["values"]["robot.motor.stall_torque"]["advice"]
    assert all(key in result.verdict for key in MAIN[1:]) and result.verdict in repr(result)


def test_a_grip_that_never_slipped_has_only_a_lower_limit(folder):
    free = ["carpet.grip", "robot.motor.no_load_speed"]
    settings = TRUTH | {"carpet.grip": 0.1}
    grip = kinebench.fit("entry", straight_run(folder), free=free, set=settings).summary["values"]
    assert grip["carpet.grip"]["poorly_determined"] and grip["carpet.grip"]["high"] > 2


def test_bumps_in_a_game_do_not_bend_the_fit(folder):
    result = kinebench.run("entry", controller="chase", seconds=12, set=TRUTH)
    assert result.summary["contacts"] > 1
    result.save("game.csv")
    found = kinebench.fit("entry", "game.csv", free=MAIN, set=OTHERS_KNOWN)
    assert_recovers(found, true_values(MAIN))


def test_a_servo_limit_that_the_guess_never_reaches_is_found(folder):
    truth = {"robot.motor.torque_limit": 0.15, "robot.motor.response_time": 0.03}
    settings = {"robot.motor.torque_limit": "0.15 N*m", "robot.motor.response_time": "30 ms"}
    # With less grip the wheels would slip before the motors reach their limit.
    servo = kinebench.load(set={"robot.motor.preset": "mf4015", "carpet.grip": 3})
    trace = kinebench.run(servo, controller=bench.manoeuvres(3), seconds=3, set=settings).trace
    log = write_log(folder / "log.csv", noisy(trace, NOISE, 0))
    assert_recovers(kinebench.fit(servo, log, free=truth), truth)


def test_a_fit_to_mujoco_predicts_manoeuvres_that_it_never_saw(folder):
    spec = bench.fit_to_peer(folder).spec
    assert max(bench.missed_share(spec, name) for name in bench.UNSEEN) < 0.05


@pytest.mark.parametrize("dead_zone", [ROBOT["robot.motor.dead_zone"][0], 0.2])
def test_a_wrong_value_that_is_not_free_is_named_and_a_right_one_is_not(folder, dead_zone):
    log = write_log(folder / "air.csv", noisy(own_trace(1), {f"encoder{n}": 1 for n in "123"}, 0))
    held = TRUTH | {"robot.motor.dead_zone": dead_zone}
    summary = kinebench.fit("calibrate", lifted=log, free=MAIN[:2], set=held).summary
    named = [x for x in summary["remarks"] if x.startswith("Much of the error may come from")]
    assert ["dead_zone" in each for each in named] == [True] * (dead_zone == 0.2)
    for key, value in true_values(MAIN[:2]).items():
        assert summary["values"][key]["low"] < value < summary["values"][key]["high"]


def test_the_intervals_allow_for_unequal_motors(folder):
    trace = bench.own_trace(1, {"robot.motor_mismatch": 0.03})
    log = write_log(folder / "air.csv", noisy(trace, {f"encoder{n}": 1 for n in "123"}, 0))
    summary = kinebench.fit("calibrate", lifted=log, free=MAIN[:2], set=TRUTH).summary
    speed = summary["values"][MAIN[0]]
    speeds = [trace[f"wheel{n}_rpm"].max() * math.pi / 30 for n in "123"]
    assert speed["low"] < min(*speeds, 54) and max(*speeds, 54) < speed["high"] < 1.1 * 54
    share = re.search("differ by (.+) %", " ".join(summary["remarks"]))[1]
    assert float(share) == pytest.approx(100 * np.std(speeds, ddof=1) / np.mean(speeds), rel=0.1)


def test_the_scenarios_steps_have_no_say_in_a_fit(folder):
    trace = bench.own_trace(1, {"robot.motor.delay": "10 ms", "physics_step": "0.5 ms"})
    log = write_log(folder / "air.csv", noisy(trace, {f"wheel{n}_rpm": 1 for n in "123"}, 0))
    others = [{}, {"control_step": "7 ms", "duration": "1 s"}, {"physics_step": "20 ms"}]
    fits = [kinebench.fit("entry", lifted=log, free=MOTOR[4], set=TRUTH | x) for x in others]
    assert fits[0].summary["values"] == fits[1].summary["values"] == fits[2].summary["values"]
    assert_recovers(fits[0], {"robot.motor.delay": 0.01}, 0.005)
    assert fits[1].spec.control_step == 0.007


def test_a_log_of_more_motors_than_wheels_is_asked_about(folder):
    log = noisy(own_trace(3), {"yaw_deg": 0.3, "encoder1": 1}, 0)
    path = write_log(folder / "log.csv", log | {"m4": log["m1"]})
    with pytest.raises(kinebench.InputError, match=r'has 3 wheels.*--column "m4=none"'):
        kinebench.fit("calibrate", path, free=MAIN[0], set=TRUTH)
    result = kinebench.fit("calibrate", path, free=MAIN[0], set=TRUTH, columns={"m4": "none"})
    assert_recovers(result, true_values(MAIN[:1]))


def test_counts_that_no_motor_explains_point_to_the_counts_per_turn(folder):
    log = write_log(folder / "log.csv", noisy(own_trace(3), {"yaw_deg": 0.3, "encoder1": 1}, 0))
    wrong = TRUTH | {"robot.encoders.counts_per_turn": 120}
    with pytest.raises(kinebench.RunError, match=r"Check .* robot\.encoders\.counts_per_turn"):
        kinebench.fit("calibrate", log, free=MAIN[0], set=wrong)


def test_a_gyro_that_turns_the_other_way_is_named(folder):
    log = noisy(own_trace(3), {"yaw_deg": 0.3, "encoder1": 1}, 0)
    path = write_log(folder / "log.csv", log | {"yaw_deg": -log["yaw_deg"]})
    with pytest.raises(kinebench.RunError, match="run against the model: yaw"):
        kinebench.fit("calibrate", path, free=MAIN[0], set=TRUTH)


def test_the_ball_alone_gives_its_roll_and_its_bounce_off_any_wall(folder):
    slowing, time = 0.045 * G, np.arange(0, 3, 1 / 30)
    speed, hit = 1.3, 0.8
    rolled = lambda v, t: v * (t := np.minimum(t, v / slowing)) - slowing * t**2 / 2  # noqa: E731
    way_in = np.exp(0.4j)  # from the wall's normal
    leaving = (speed - slowing * hit) * complex(-0.7 * way_in.real, way_in.imag)
    after = leaving / abs(leaving) * rolled(abs(leaving), np.maximum(time - hit, 0))
    place = (way_in * rolled(speed, np.minimum(time, hit)) + after) * np.exp(1j) + 0.3
    x, y = np.random.default_rng(0).normal([place.real, place.imag], 0.002)
    log = write_log(folder / "ball.csv", {"time_s": time, "ball_x_m": x, "ball_y_m": y})
    truth = {"ball.rolling_resistance": 0.045, "ball.restitution": 0.7}
    assert_recovers(kinebench.fit("entry", log, free=truth), truth, 0.03)


def measured_by_hand():
    def play(commands, seconds, cut_at=math.inf, **settings):
        def control(s, memory, api):
            return commands if s.time < cut_at - 1e-9 else (0, 0, 0)

        settings = TRUTH | bench.OPEN_FLOOR | {"robot.x": 0, "robot.encoders": True} | settings
        return kinebench.run(controller=control, seconds=seconds, set=settings).trace

    lines = []
    for command in (0.4, 1):
        turns = play((command,) * 3, 20, **{"carpet.grip": 0})["encoder1"][-1] / 480
        lines += ["[[spin]]", f"command = {command}", f"turns = {turns:.1f}", 'time = "20 s"']
        turned = np.unwrap(play((command,) * 3, 10)["heading_deg"], period=360)[-1] / 360
        lines += [
            "[[turn]]",
            f"commands = {[command] * 3}",
            f"turns = {turned:.2f}",
            'time = "10 s"',
        ]
        trace = play((-command, 0, command), 4, cut_at=1)
        lines += ["[[drive]]", f"commands = {[-command, 0, command]}", 'time = "1 s"']
        lines += [f'stopped_at = "{100 * trace["x_m"][-1]:.0f} cm"']
    lines += ["[[roll]]", 'distance = "2 m"', f'time = "{math.sqrt(4 / (0.02 * G)):.1f} s"']
    lines += ["[[bounce]]", 'free_roll = "150 cm"', 'to_wall = "50 cm"', 'back = "49 cm"']
    return "\n".join(lines)


def test_a_stopwatch_and_a_tape_give_speed_resistance_and_the_ball(folder):
    (folder / "form.toml").write_text(measured_by_hand(), "utf-8")
    truth = true_values(["robot.motor.no_load_speed", "carpet.side_resistance"])
    truth |= {"ball.rolling_resistance": 0.02, "ball.restitution": 0.7}
    known = {key: value for key, value in TRUTH.items() if key not in truth}
    values = kinebench.fit("entry", "form.toml", free=truth, set=known).summary["values"]
    for key, value in truth.items():
        assert values[key]["value"] == pytest.approx(value, rel=0.05)
        assert values[key]["low"] < value < values[key]["high"]
    ball = kinebench.fit("entry", "form.toml", free="ball.restitution").summary
    assert "left out [[spin]], [[drive]], [[turn]]" in ball["remarks"][0]


@pytest.mark.parametrize("order", [(1, 2, 3, 0), (2, 0, 3, 1)])
def test_the_pages_form_holds_whatever_the_wheels_order(folder, order):
    angles, readings = np.array([55, 125, -125, -55]), []
    settings = bench.OPEN_FLOOR | {
        "robot.x": 0,
        "robot.wheels.angles": [f"{x} deg" for x in angles],
    }
    for way, signs in (("forward", [-1, -1, 1, 1]), ("left", [1, -1, -1, 1])):
        trace = kinebench.run(
            controller=lambda s, *_, signs=signs: 0.6 * np.array(signs) * (s.time < 0.999),
            seconds=3,
            set=settings | {"robot.motor.no_load_speed": "750 rpm"},
        ).trace
        far = math.hypot(trace["x_m"][-1], trace["y_m"][-1])
        cells = {"power": "60", "time": "1", "stopped_at": f"{far} m"}
        readings += [{"kind": "drive", "cells": cells, "way": way}]
    form = Visitor(make_workspace(folder)).ask("write_form", readings=readings, earlier=None)
    reordered = {"robot.wheels.angles": [f"{x} deg" for x in angles[list(order)]]}
    result = kinebench.fit("entry", folder / "team" / form, free=MAIN[0], set=reordered)
    assert_recovers(result, {MAIN[0]: 750 * math.pi / 30}, 0.003)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no measurements"),
        ("[[driv]]", "Did you mean drive?"),
        ("drive = 3", r"each under \[\[drive\]\]"),
        ('[[roll]]\ntime = "2 s"', "number 1: it has no distance"),
        ("[[roll]]\ntime = 2", "with no unit"),
        ('[[drive]]\ntime = "2 s"\ncommands = [1, 0, 1]', "either distance or stopped_at"),
        ('[[drive]]\ntime = "2 s"\ndistance = "1 m"', "either forward or left or commands"),
        ('[[turn]]\ntime = "2 s"\nturns = 2\ncommands = [1]', "Give 3, one for each motor"),
        ('[[bounce]]\nfree_roll = "1 m"\nto_wall = "2 m"\nback = "1 m"', "never gets there"),
    ],
)
def test_a_faulty_form_is_refused(folder, text, message):
    (folder / "form.toml").write_text(text, "utf-8")
    with pytest.raises(kinebench.InputError, match=message):
        kinebench.fit("entry", "form.toml", free=MAIN)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("m1 m2 yaw_deg", "has no column m3"),
        ("m1 m2 m3", "no motion of the robot"),
        ("m1 m2 m3 encoder1", "counts_per_turn=480"),
        ("ball_x_m ball_y_m", "no motion that the free values bear on"),
    ],
)
def test_a_log_that_lacks_something_is_refused(folder, columns, message):
    trace = {name: own_trace(3)[name] for name in ("time_s", *columns.split())}
    with pytest.raises(kinebench.InputError, match=message):
        kinebench.fit("entry", write_log(folder / "log.csv", trace), free=MAIN)
