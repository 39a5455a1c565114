"""The reconstruction, on a desk with scripted senses and on the field with the real physics.

Bearings given to the desk have the bench's sign: positive to the left. Vx and Vy are the program's
own, in percent: right is +Vx and forward is −Vy.
"""

import cmath
import importlib
import math
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import kinebench
from tests.support import random_starts

WHEEL_ANGLES = np.radians([60, 180, -60])
# From M1, M2, M3 to Vx, Vy and the clockwise turn, by u = −sin α·vx + cos α·vy + Lω.
UNMIX = 100 * np.linalg.inv(np.c_[-np.cos(WHEEL_ANGLES), np.sin(WHEEL_ANGLES), -np.ones(3)])
TOUCHING_CM = 10 + 3.7  # between the centres of robot and ball
AT_ONCE = {"SLEW_PER_LOOP": 1000, "BEARING_SMOOTHING": 1, "DISTANCE_SMOOTHING": 1}


@pytest.fixture
def program(monkeypatch):
    monkeypatch.syspath_prepend(kinebench.load("football111").controller.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("football111")
    del sys.modules["football111"], sys.modules["football111_adapter"]


class Desk:
    """Calls the program at 500 Hz. It offers neither s.yaw nor api.mix."""

    def __init__(self, program, **constants):
        vars(program).update(constants)
        self.control, self.memory, self.now = program.control, {}, 0

    def hold(self, ms, bearing=None, receivers=3, notch=False, rates=(0, 0)):
        """Keep the senses steady. Gives an array for each output, with a value for each call."""
        rows = []
        for _ in range(ms // 2):
            row = {}
            s = SimpleNamespace(
                time=self.now / 1000,
                dt=0.002,
                ball_angle=bearing,
                active_receivers=0 if bearing is None else receivers,
                ball_in_notch=notch,
                gyro_rates=list(rates) if self.now else [],
            )
            api = SimpleNamespace(plot=row.__setitem__, kick=lambda on, r=row: r.update(kick=on))
            row["commands"] = self.control(s, self.memory, api)
            row["vx"], row["vy"], row["turn"] = UNMIX @ row["commands"]
            row["speed"] = math.hypot(row["vx"], row["vy"])
            row["course"] = math.degrees(math.atan2(-row["vx"], -row["vy"]))
            rows.append(row)
            self.now += 2
        return SimpleNamespace(**{name: np.array([row[name] for row in rows]) for name in rows[0]})


def about(value):
    return pytest.approx(value, abs=0.01)


def ball_at(bearing, gap_cm):
    """Settings for a ball that lies so from a robot at x = −45 cm."""
    reach, angle = TOUCHING_CM + gap_cm, math.radians(bearing)
    return {
        "ball.x": f"{reach * math.cos(angle) - 45} cm",
        "ball.y": f"{reach * math.sin(angle)} cm",
    }


def senses(settings, calls=1):
    seen = []

    def watch(s, memory, api):
        seen.append(s)
        return [0, 0, 0]

    kinebench.run("football111", controller=watch, seconds=0.002 * calls, set=settings)
    return seen


def drive(program, speeds, seconds=0.3):
    """Send steady CAN commands through the adapter."""
    commands = program.board.write_motors(speeds)
    far = {"field.length": "20 m", "field.width": "20 m", "ball.x": "9 m"}
    return kinebench.run("football111", controller=lambda *_: commands, seconds=seconds, set=far)


def longest_rest_s(trace):
    """The longest time that the ball stays within 10 cm of one place."""
    rows = np.c_[trace["time_s"], trace["ball_x_m"], trace["ball_y_m"]][::50].tolist()
    longest, (since, *place) = 0, rows[0]
    for time, *ball in rows:
        if math.dist(ball, place) > 0.1:
            since, place = time, ball
        longest = max(longest, time - since)
    return longest


# Sensors and kicker


def test_it_runs_at_500_hz_from_time_zero_with_two_gyro_samples_a_step():
    seen = senses({}, calls=5)
    assert [s.time for s in seen] == pytest.approx([0, 0.002, 0.004, 0.006, 0.008])
    assert [len(s.gyro_rates) for s in seen] == [0, 2, 2, 2, 2]


def test_gyro_noise_is_set_in_degrees_a_second(program):
    seen = senses({"robot.gyro.noise": "3 deg/s"}, calls=1000)
    rates = [rate for s in seen for rate in program.board.read_gyro(s)]
    assert np.std(rates) == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize(("bearing", "own"), [(5, 0), (6, -11.25), (-90, 90), (150, -146.25)])
def test_32_receivers_give_a_clockwise_bearing(program, bearing, own):
    (s,) = senses(ball_at(bearing, 20))
    assert program.board.read_ir_ring(s)[0] == about(own)


@pytest.mark.parametrize(("gap", "count"), [(10, 5), (40, 4), (70, 3), (100, 2)])
def test_active_receivers_are_steady_and_step_at_each_gap(program, gap, count):
    for offset, expected in (-0.1, count), (0.1, count - 1):
        seen = senses(ball_at(0, gap + offset), calls=200)
        assert {program.board.read_ir_ring(s) for s in seen} == {(0, expected)}


@pytest.mark.parametrize(
    ("bearing", "gap", "level"),
    [(0, 3.4, 255), (0, 3.6, 0), (19, 1, 255), (-19, 1, 255), (21, 1, 0), (-21, 1, 0)],
)
def test_photoresistor_reads_255_within_20_degrees_and_35_mm(program, bearing, gap, level):
    (s,) = senses(ball_at(bearing, gap))
    assert program.board.read_photoresistor(s) == level


def test_kicker_adds_2_m_s_on_the_rising_edge_only(program):
    def ball_speeds(is_on):
        def control(s, memory, api):
            program.board.write_solenoid(api, is_on(s))
            return [0, 0, 0]

        rolling_in = ball_at(0, 5) | {"ball.vx": "-0.5 m/s", "ball.rolling_resistance": 0}
        result = kinebench.run("football111", controller=control, seconds=0.08, set=rolling_in)
        return result.trace["ball_vx_mps"]

    assert ball_speeds(lambda s: s.ball_in_notch)[-1] == about(-0.5 + 2)
    assert ball_speeds(lambda s: True) == about(-0.5)


# The adapter, through the physics


@pytest.mark.parametrize(("can_id", "motor"), [(3, 1), (2, 2), (1, 3)])
def test_a_can_id_turns_its_own_wheel_at_the_speed_sent(program, can_id, motor):
    final = drive(program, {1: 0, 2: 0, 3: 0} | {can_id: 600}).summary["final"]
    rpm = [final[f"wheel{n}_rpm"] for n in (1, 2, 3)]
    assert rpm == pytest.approx([100 * (n == motor) for n in (1, 2, 3)], abs=1)


@pytest.mark.parametrize(
    ("own", "bench"),
    [((0, -10, 0), (1, 0, 0)), ((10, 0, 0), (0, -1, 0)), ((0, 0, 10), (0, 0, -1))],
    ids=["-Vy is forward", "+Vx is right", "a turn is clockwise"],
)
def test_own_axes(program, own, bench):
    final = drive(program, program.motor_speeds(*own)).summary["final"]
    tenth = math.radians(680) * 0.025
    # The wheels slip at the start, which may leave the robot turned by a few degrees.
    ahead = complex(final["vx_mps"], final["vy_mps"]) / cmath.rect(
        1, math.radians(final["heading_deg"])
    )
    motion = ahead.real, ahead.imag, math.radians(final["omega_dps"]) * 0.086
    assert motion == about([tenth * sign for sign in bench])


def test_outputs_stop_at_6800_degrees_a_second_and_keep_their_ratio(program):
    assert program.motor_speeds(100, 0, 0) == about({1: -3400, 2: 6800, 3: -3400})
    assert program.motor_speeds(300, 0, 0) == about({1: -3400, 2: 6800, 3: -3400})


def test_the_motor_caps_a_full_command_at_563_rpm(program):
    trace = drive(program, dict.fromkeys((1, 2, 3), 6800), seconds=1).trace
    assert trace["m1"][-1] == 1
    assert 0.95 * 563 < trace["wheel1_rpm"].max() <= 563


# Yaw


def test_both_gyro_samples_are_integrated(program):
    out = Desk(program).hold(1000, rates=(20, 60))
    assert out.own_yaw_deg[-1] == pytest.approx(40, abs=0.2)


def test_the_gyro_filter_spreads_a_spike_and_keeps_its_area(program):
    desk = Desk(program)
    desk.hold(2)
    assert 0 < desk.hold(2, rates=(0, 1000)).own_yaw_deg[0] < 0.9
    assert desk.hold(100).own_yaw_deg[-1] == about(1)


def test_a_rate_within_the_dead_zone_is_no_turn(program):
    desk = Desk(program, BIAS_SMOOTHING=0, GYRO_DEAD_ZONE_DPS=0.1)
    assert desk.hold(1000, rates=(0.09, 0.09)).own_yaw_deg[-1] == 0
    assert desk.hold(1000, rates=(0.11, 0.11)).own_yaw_deg[-1] == about(0.11)


def test_a_bias_is_learnt_and_stops_the_drift(program):
    yaw = Desk(program).hold(20_000, rates=(0.3, 0.3)).own_yaw_deg
    assert yaw[500] == pytest.approx(0.3, rel=0.1)
    assert yaw[-1] == yaw[-2500]


def test_a_real_turn_is_not_learnt_as_bias(program):
    assert Desk(program).hold(10_002, rates=(5, 5)).own_yaw_deg[-1] == about(50)


@pytest.mark.parametrize(("gain", "turn"), [("KP", 2), ("KI", 2 * 1 / 2), ("KD", 2)])
def test_each_pid_term_opposes_a_turn_to_the_left(program, gain, turn):
    desk = Desk(program, **{"KP": 0, "KI": 0, "KD": 0, gain: 1})
    assert desk.hold(1002, rates=(2, 2)).turn[-1] == about(turn)


def test_the_integral_does_not_wind_up(program):
    desk = Desk(program, KP=0, KI=1, KD=0, MAX_INTEGRAL=4)
    assert desk.hold(2000, rates=(50, 50)).turn[-1] == about(4)


def test_it_holds_its_heading_on_its_own_yaw():
    trace = kinebench.run("football111", seconds=20, set={"robot.gyro.angle_noise": "90 deg"}).trace
    assert np.abs(trace["heading_deg"]).max() < 15
    assert np.nanmax(np.abs(trace["own_yaw_deg"] - trace["heading_deg"])) < 3


# The ball


@pytest.mark.parametrize(
    ("count", "least", "most"),
    [(5, 0, 100), (4, 100, 400), (3, 400, 700), (2, 700, 1000), (1, 1000, 2000)],
)
def test_the_distance_estimate_lies_within_the_counts_gaps(program, count, least, most):
    assert least < Desk(program).hold(2, 0, count).distance_mm[0] < most


def test_the_distance_estimate_is_smoothed_exponentially(program):
    desk = Desk(program, DISTANCE_SMOOTHING=0.1)
    far = desk.hold(2, 0, receivers=1).distance_mm[0]
    estimate = desk.hold(1000, 0, receivers=5).distance_mm
    near = estimate[-1]
    assert estimate[:20] == about(near + (far - near) * 0.9 ** np.arange(1, 21))


def test_the_bearing_is_smoothed_the_short_way_round(program):
    desk = Desk(program, BEARING_SMOOTHING=0.25)
    desk.hold(2, 170)
    desk.hold(2, -170)
    assert desk.memory["bearing"] == about(-175)


def test_it_waits_for_a_first_sight_and_then_goes_by_the_last(program):
    desk = Desk(program, **AT_ONCE)
    assert not desk.hold(2000).commands.any()
    course = desk.hold(2, 90).course[0]
    assert desk.hold(100).course == about(course)


# Driving


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("bearing", "block", "courses"),
    [(0, 1, (-1, 1)), (22.5, 2, (30, 90)), (90, 3, (120, 180)), (135, 4, (160, 200))],
    ids=["ahead", "line up", "go round", "get back"],
)
def test_the_bearing_picks_the_block(program, side, bearing, block, courses):
    out = Desk(program).hold(400, side * bearing)
    assert set(out.block) == {block}
    assert courses[0] < (side * out.course[-1] + 90) % 360 - 90 < courses[1]


@pytest.mark.parametrize(("bearing", "block"), [(0, 1), (30, 2), (-90, 3), (135, 4), (180, 4)])
def test_each_block_leads_to_a_goal(bearing, block):
    robot = -cmath.rect(35, math.radians(bearing))
    start = {"robot.x": f"{robot.real} cm", "robot.y": f"{robot.imag} cm", "training": False}
    result = kinebench.run("football111", seconds=5, set=start)
    assert result.trace["block"][1] == block
    assert result.summary["goals"] == 1


def test_the_slew_limit_ramps_a_start_and_a_reversal(program):
    desk = Desk(program, SLEW_PER_LOOP=0.25)
    start, reversal = desk.hold(400, 0), desk.hold(800, 135)
    assert start.vy[:40] == about(-0.25 * np.arange(1, 41))
    assert np.hypot(np.diff(reversal.vx), np.diff(reversal.vy)).max() == about(0.25)
    assert reversal.vy[-1] > 0


def test_a_near_ball_ahead_starts_one_timed_run_up(program):
    desk = Desk(program, **AT_ONCE, RUN_UP_MS=200)
    cruise = desk.hold(100, 0, receivers=3).speed[-1]
    for _ in range(2):
        faster = desk.hold(400, 0, receivers=4).speed > cruise + 1
        assert faster.tolist() == [True] * 100 + [False] * 100
        desk.hold(2, 45, receivers=4)


def test_it_knocks_the_ball_on_each_side_in_turn_when_the_bearing_sticks(program):
    desk = Desk(program, **AT_ONCE, STUCK_MS=1000, ESCAPE_MS=200, ESCAPE_DEG=20)
    out = desk.hold(2400, 0, receivers=5)
    assert out.course[[490, 510, 590, 610, 1090, 1110]] == about([0, -20, -20, 0, 0, 20])


# The detour


@pytest.mark.parametrize("bearing", [150, -150, 168.75, -168.75, 180])
def test_a_ball_close_behind_sends_it_back_and_right_at_70_percent(program, bearing):
    out = Desk(program).hold(1000, bearing, receivers=4)
    assert out.vx[-1] == about(70)
    assert out.vy[-1] > 0


@pytest.mark.parametrize(
    ("bearing", "estimate", "detours"), [(149, 250, False), (180, 449, True), (180, 450, False)]
)
def test_the_detour_needs_150_degrees_and_under_450_mm(program, bearing, estimate, detours):
    out = Desk(program, **AT_ONCE, DISTANCE_MM={4: estimate}).hold(2, bearing, receivers=4)
    assert (out.vx[0] == about(70)) == detours


def test_the_detours_timer_is_renewed_and_its_sideways_command_lasts_30_ms_longer(program):
    desk = Desk(program, **AT_ONCE, DETOUR_MS=100)
    assert desk.hold(3000, 180, receivers=4).vx == about(70)
    after = desk.hold(200, 0)
    since_renewal = 2 * np.arange(1, 101)
    assert np.array_equal(after.vy > 0, since_renewal < 100)
    assert np.array_equal(after.vx > 69.9, since_renewal < 130)


def test_on_the_field_the_detour_passes_right_of_the_ball():
    result = kinebench.run("football111", seconds=0.5, set={"robot.x": "35 cm"})
    assert result.summary["final"]["x_m"] < 0.3
    assert result.summary["final"]["y_m"] < -0.15
    assert result.summary["contacts"] == 0


# The solenoid and the quirks


def test_the_kick_signal_lasts_80_ms(program):
    desk = Desk(program)
    assert not desk.hold(100, 0, receivers=5).kick.any()
    assert desk.hold(2, 0, receivers=5, notch=True).kick.all()
    assert desk.hold(200, 0, receivers=5).kick.tolist() == [True] * 39 + [False] * 61


def test_the_solenoid_rests_between_kicks(program):
    desk = Desk(program, RECHARGE_MS=300)
    desk.hold(80, 0, receivers=5, notch=True)
    assert not desk.hold(2, 0, receivers=5).kick.any()
    assert desk.hold(300, 0, receivers=5, notch=True).kick.tolist() == [False] * 149 + [True]


def test_it_kicks_only_when_lined_up(program):
    assert not Desk(program).hold(100, 11.25, receivers=5, notch=True).kick.any()


def test_quirk_the_kick_does_not_wait_for_the_run_up_to_end(program):
    desk = Desk(program, **AT_ONCE)
    cruise = desk.hold(2, 0, receivers=3).speed[0]
    desk.hold(10, 0, receivers=5)
    out = desk.hold(2, 0, receivers=5, notch=True)
    assert out.kick[0]
    assert out.speed[0] > cruise + 1


def test_quirk_the_signal_outlasts_80_ms_while_the_photoresistor_is_high(program):
    desk = Desk(program)
    assert desk.hold(500, 0, receivers=5, notch=True).kick.all()
    assert not desk.hold(2, 0, receivers=5).kick.any()


def test_quirk_block4_dist_mm_plays_no_part():
    low, high = (
        kinebench.run("football111", seconds=5, params={"BLOCK4_DIST_MM": value}).trace
        for value in (0, 10_000)
    )
    assert 4 in low["block"]
    assert np.array_equal(low["m1"], high["m1"])


def test_quirk_dist_mid_is_written_and_never_read(program):
    class Memory(dict):
        def __getitem__(self, name):
            assert name != "dist_mid"
            return super().__getitem__(name)

    desk = Desk(program)
    desk.memory = Memory()
    for bearing in 0, 30, 90, 180:
        for receivers in range(1, 6):
            desk.hold(100, bearing, receivers, notch=receivers == 5)
    assert "dist_mid" in desk.memory


# Play


def test_it_scores_ten_goals_a_minute_and_does_not_stick():
    runs = [
        kinebench.run("football111", seconds=20, seed=seed, set=start)
        for seed, start in enumerate(random_starts(20))
    ]
    assert 3 * np.mean([run.summary["goals"] for run in runs]) >= 10
    assert 3 * np.mean([run.summary["own_goals"] for run in runs]) < 1
    assert max(longest_rest_s(run.trace) for run in runs) < 10


@pytest.mark.parametrize(
    ("x", "y"),
    [(0, 57), (0, -57), (87, 40), (87, -40), (-87, 40), (-87, -40), (83, 53), (-83, -53)],
)
def test_it_frees_a_ball_from_a_wall_or_a_corner(x, y):
    result = kinebench.run(
        "football111", seconds=15, set={"ball.x": f"{x} cm", "ball.y": f"{y} cm"}
    )
    assert longest_rest_s(result.trace) < 10
