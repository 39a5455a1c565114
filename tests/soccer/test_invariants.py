"""What holds for any robot and any commands."""

import math

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import kinebench
from tests.soccer.test_contacts import FOUR, scrum
from tests.support import IDEAL, NO_RESISTANCE, OPEN_FLOOR, drive, speed

unit = st.floats(-1, 1)
motors = st.sampled_from(["chihai-600", "chihai-300", "mf4015", "pololu-2200", "pololu-220"])
carpets = st.sampled_from(["short-pile", "deep-pile", "hard-floor"])
layouts = st.lists(st.integers(-17, 18), min_size=3, max_size=6, unique=True).map(
    lambda tens: [f"{10 * each} deg" for each in tens]
)
STANDING = [0, 0, 0]


@given(motors, st.tuples(unit, unit, unit), unit, unit, st.integers(-180, 180))
def test_a_mirrored_scenario_gives_a_mirrored_run(motor, commands, y, ball_vy, angle):
    def run(sign, commands):
        start = {
            "robot.y": f"{sign * 0.4 * y} m",
            "robot.heading": f"{sign * angle} deg",
            "ball.vx": "-1 m/s",
            "ball.vy": f"{sign * ball_vy} m/s",
            "carpet.pile_direction": f"{sign * 30} deg",
        }
        return drive(commands, 1.5, start, {"robot.motor.preset": motor}).trace

    one, other = run(1, list(commands)), run(-1, [-each for each in reversed(commands)])
    for column, sign in {"x_m": 1, "y_m": -1, "ball_x_m": 1, "ball_y_m": -1}.items():
        assert one[column] == approx(sign * other[column], abs=1e-3)


@given(motors, carpets, st.sampled_from(["three-50mm", "four-50mm", "four-wide-50mm"]), unit)
def test_a_robot_sent_straight_does_not_curve(motor, carpet, wheels, pace):
    parts = {"robot.motor.preset": motor, "carpet.preset": carpet, "robot.wheels.preset": wheels}
    trace = drive(lambda s, memory, api: api.mix(2 * pace, 0, 0), 5, OPEN_FLOOR, parts).trace
    assert np.abs(trace["y_m"]).max() < 1e-3
    assert np.abs(trace["heading_deg"]).max() < 0.02


@given(motors, carpets, layouts, st.sampled_from(["brake", "coast"]), st.randoms())
def test_energy_never_grows_with_the_motors_off(motor, carpet, angles, at_zero, rng):
    settings = {
        "robot.motor": {"preset": motor, "kind": "dc", "at_zero": at_zero, "delay": 0},
        "robot.wheels.angles": angles,
        "carpet.preset": carpet,
        "ball": {"vx": f"{rng.uniform(-9, 9)} m/s", "vy": "1 m/s", "restitution": rng.random()},
        "control_step": "4 ms",
    }
    robot = kinebench.load(set=settings).robot
    push = [rng.uniform(-1, 1) for _ in angles]
    trace = drive(lambda s, m, api: push if s.time < 0.5 else [0] * len(push), 3, settings).trace
    spins = [trace[f"wheel{n + 1}_rpm"] * math.tau / 60 for n in range(len(angles))]
    energy = (
        robot.mass * speed(trace) ** 2
        + robot.inertia * np.radians(trace["omega_dps"]) ** 2
        + robot.wheel_inertia * np.square(spins).sum(axis=0)
        + 0.1 * speed(trace, "ball_") ** 2
    ) / 2
    assert np.diff(energy[trace["time_s"] >= 0.5]).max() < 1e-9


@given(motors, carpets, layouts)
def test_a_robot_at_rest_does_not_creep(motor, carpet, angles):
    parts = {"robot.motor.preset": motor, "carpet.preset": carpet, "robot.wheels.angles": angles}
    assert drive([0] * len(angles), 10, parts).summary["path_m"] == 0


@given(st.tuples(unit, unit, unit))
def test_a_push_below_the_resistance_moves_nothing(commands):
    weak = [0.02 * each for each in commands]
    result = drive(weak, 60, {"robot.motor.dead_zone": 0})
    assert result.summary["path_m"] < 1e-6


@given(motors, carpets, st.sampled_from(["brake", "coast"]), st.floats(0.2, 1))
def test_resistance_stops_a_robot_and_never_reverses_it(motor, carpet, at_zero, pace):
    parts = {"robot.motor": {"preset": motor, "at_zero": at_zero}, "carpet.preset": carpet}

    def control(s, memory, api):
        return api.mix(pace, 0, 0) if s.time < 1 else STANDING

    trace = drive(control, 20, OPEN_FLOOR, parts).trace
    assert trace["vx_mps"].min() > -1e-5
    assert np.ptp(trace["x_m"][-100:]) < 1e-12


@given(st.floats(0.5, 10), st.floats(-0.13, 0.13), st.floats(0, 1))
def test_a_collision_conserves_momentum(pace, offset, restitution):
    ball = {"x": "40 cm", "y": f"{offset} m", "vx": f"{-pace} m/s", "restitution": restitution}
    ice = {**IDEAL, "carpet.grip": 0, "ball": {**ball, "rolling_resistance": 0}}
    result = drive(STANDING, 1, ice)
    trace = result.trace
    assert result.summary["contacts"] == 1
    assert 1.2 * trace["vx_mps"] + 0.1 * trace["ball_vx_mps"] == approx(-0.1 * pace)
    assert 1.2 * trace["vy_mps"] + 0.1 * trace["ball_vy_mps"] == approx(0, abs=1e-12)
    cos_of_impact = math.sqrt(1 - (offset / 0.137) ** 2)
    assert speed(trace)[-1] == approx((1 + restitution) * pace * cos_of_impact * 0.1 / 1.3)


def assert_nothing_overlaps(spec, trace, prefixes, tolerance):
    things = [(prefix, spec.robot.radius) for prefix in prefixes]
    things.append(("ball_", spec.ball.diameter / 2))
    for i, (prefix, radius) in enumerate(things):
        x, y = trace[f"{prefix}x_m"], trace[f"{prefix}y_m"]
        assert min(map(spec.field.room_at, x, y)) > radius - tolerance
        for other, other_radius in things[:i]:
            distance = np.hypot(x - trace[f"{other}x_m"], y - trace[f"{other}y_m"])
            assert distance.min() > radius + other_radius - tolerance


@given(
    st.floats(0, math.tau),
    st.sampled_from([10, 10, 30]),
    st.sampled_from(["74 mm", "42 mm", "10 mm"]),
    st.sampled_from(["1 ms", "4 ms", "20 ms"]),
    st.sampled_from([0, 0.6, 1]),
)
def test_a_fast_ball_passes_through_nothing(direction, pace, diameter, step, restitution):
    vx, vy = pace * math.cos(direction), pace * math.sin(direction)
    settings = {
        "ball": {"vx": f"{vx} m/s", "vy": f"{vy} m/s", "diameter": diameter},
        "ball.restitution": restitution,
        "physics_step": step,
    }
    trace = drive(STANDING, 3, settings).trace
    assert_nothing_overlaps(kinebench.load(set=settings), trace, [""], 5e-4)


def test_a_fast_ball_never_skips_a_robot():
    for start in np.linspace(0.3, 0.5, 21):
        settings = {"ball.x": f"{start} m", "ball.vx": "-10 m/s", "physics_step": "20 ms"}
        trace = drive(STANDING, 0.12, settings).trace
        assert (trace["ball_x_m"] > trace["x_m"]).all()


@given(motors, st.integers(0, 10**6))
def test_four_robots_that_scrum_for_the_ball_never_overlap(motor, seed):
    spec, trace = scrum({"robot.motor.preset": motor}, 4, seed, every="0.16 s")
    assert_nothing_overlaps(spec, trace, FOUR, 1e-3)


def test_a_ball_squeezed_against_a_wall_stops_the_robot():
    start = {"robot.y": "30 cm", "ball.y": "30 cm", "ball.x": "87.8 cm", "robot.x": "-70 cm"}
    result = drive([-1, 0, 1], 1.6, start, NO_RESISTANCE)
    assert_nothing_overlaps(kinebench.load(), result.trace, [""], 5e-4)
    assert result.trace["x_m"].max() > 0.878 - 0.137 - 1e-3


@given(layouts, unit, unit, unit, st.sampled_from(["dc", "servo"]))
def test_mix_gives_the_wanted_velocity_when_nothing_resists(angles, vx, vy, omega, kind):
    parts = {"robot.wheels.angles": angles, "robot.motor": {"dead_zone": 0.1, "kind": kind}}
    assume(not kinebench.load(set=parts).robot.would_tip)
    for wanted in ((0.5 * vx, 0.5 * vy, 0), (0, 0, 5 * omega)):
        final = drive(lambda s, m, api, v=wanted: api.mix(*v), 20, IDEAL, parts).summary["final"]
        heading = math.radians(final["heading_deg"])
        velocity = complex(final["vx_mps"], final["vy_mps"]) * np.exp(-1j * heading)
        reached = velocity.real, velocity.imag, math.radians(final["omega_dps"])
        assert reached == approx(wanted, abs=1e-3)


def test_mix_keeps_the_direction_past_the_motors_reach():
    result = drive(
        lambda s, memory, api: api.mix(30, 10, 0), 3, IDEAL, {"robot.motor.dead_zone": 0.1}
    )
    final = result.summary["final"]
    assert final["vy_mps"] / final["vx_mps"] == approx(1 / 3, rel=1e-3)
    assert max(abs(final[f"m{n}"]) for n in (1, 2, 3)) == 1
