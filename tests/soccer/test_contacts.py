"""Squeezes, shoves, the wedge, and robots that are taken off the field."""

import math
import random
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import nnls

import kinebench
from benchmarks.peer import INFRARED, PeerGame
from kinebench.core.config import catalog
from kinebench.core.jit.structs import allocate, record
from kinebench.soccer.physics.block import solve_block
from kinebench.soccer.physics.state import Block
from kinebench.soccer.programs.mixer import make_mix, mixer_for
from tests.support import NO_RESISTANCE, PERFECT_SENSORS, G, Pitch, at, drive

STANDING, FORWARD = [0, 0, 0], [-1, 0, 1]
SMALL_BALL = {"ball.diameter": "42 mm", "ball.mass": "20 g", "robot.body_mass": "2.3 kg"}
WEDGED = {
    "field": {"outer_area": "12 cm", "wedge_width": "10 cm", "corner_wall": 0},
    "ball.diameter": "42 mm",
}
END_WALL, SIDE_WALL, SLOPE = 0.915 + 0.12, 0.61 + 0.12, 0.2


@pytest.mark.parametrize("seed", range(40))
def test_the_block_finds_the_same_pushes_as_scipys_nnls(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 9))  # past six, some rows repeat what others say
    jacobian = rng.normal(size=(count, 6)) * [10, 10, 1, 1, 1, 1]
    velocity, guess = rng.normal(size=6), rng.random(count) * (rng.random(count) < 0.5)
    matrix = jacobian @ jacobian.T
    block = record(Block, allocate(Block))
    block.count = count
    for row, line, impulse, closing in zip(
        block.rows, matrix, guess, -jacobian @ velocity, strict=False
    ):
        row.coupling[:count], row.impulse, row.excess = line, impulse, closing - line @ guess
    solve_block(block)
    impulses = np.array([row.impulse for row in block.rows[:count]])
    assert impulses.min() >= 0
    assert impulses @ jacobian == approx(nnls(jacobian.T, -velocity)[0] @ jacobian, abs=1e-5)


def distances_to(corners, x, y):
    """From a polygon, negative inside it."""
    points, starts = (x + 1j * y)[:, None], np.array([complex(*each) for each in corners])
    sides = np.roll(starts, -1) - starts
    along = np.clip(((points - starts) / sides).real, 0, 1)
    distances = np.abs(points - starts - along * sides).min(axis=1)
    turns = np.angle((starts + sides - points) / (starts - points)).sum(axis=1)
    return np.where(np.abs(turns) > math.pi, -distances, distances)


def deepest_overlap(pitch, trace, prefixes):
    spec, robot = pitch.world.scenario, pitch.world.robots[0]
    ball, walls = trace["ball_x_m"] + 1j * trace["ball_y_m"], spec.field.outline()
    centres = [trace[f"{each}x_m"] + 1j * trace[f"{each}y_m"] for each in prefixes]
    gaps = [-distances_to(walls, ball.real, ball.imag) - spec.ball.diameter / 2]
    for i, (prefix, centre) in enumerate(zip(prefixes, centres, strict=True)):
        seen = (ball - centre) * np.exp(-1j * np.radians(trace[f"{prefix}heading_deg"]))
        gaps.append(distances_to(robot.outline(), seen.real, seen.imag) - spec.ball.diameter / 2)
        gaps.append(-distances_to(walls, centre.real, centre.imag) - robot.radius)
        gaps += [np.abs(centre - other) - robot.diameter for other in centres[:i]]
    return -np.min(gaps)


SCRUMS = {
    "a light ball": {},
    "a golf ball": {"ball.mass": "46 g", "robot.body_mass": "1.4 kg"},
    "a dead ball": {"ball.restitution": 0},
    "a lively ball": {"ball.restitution": 1},
    "strong robots": {"robot.motor.preset": "pololu-220", "carpet.grip": 1.5},
    "servos in square corners": {"robot.motor.preset": "mf4015", "field.corner_wall": 0},
    "the wedge": WEDGED,
    "notches": {"robot.notch": True},
    "narrow notches": {"robot.notch.width": "30 mm"},
    "deep notches": {"robot.notch.depth": "30 mm"},
    "dribblers": {"robot.dribbler": True},
}


@pytest.mark.parametrize("name", SCRUMS)
def test_in_a_long_scrum_nothing_overlaps_by_half_a_millimetre(name):
    common = {**PERFECT_SENSORS, **SMALL_BALL, "control_step": "4 ms", "duration": "40 s"}
    common |= {"field.goal_width": "1 cm", **SCRUMS[name]}  # so that the ball stays in play
    corners = [{"robot.x": f"{x} cm", "robot.y": f"{y} cm"} for x in (-50, 50) for y in (-30, 30)]
    pitch, rng = Pitch(common, *corners), random.Random(name)
    state = pitch.world.data.state
    ball, *bodies = state.bodies[1:6]
    for robot in state.robots[:4]:
        robot.dribble = 1
    for _ in range(200):
        bearings = np.array([math.atan2(ball.y - b.y, ball.x - b.x) - b.heading for b in bodies])
        courses = bearings + [rng.gauss(0, 0.25) for _ in bodies]
        ahead = np.sin(courses[:, None] - np.radians([60, 180, -60]))
        trace = pitch.run(0.1, *(ahead + 0.3 * np.sin(bearings)[:, None]))
    assert all(body.touched_robot_at > 0 for body in (ball, *bodies))
    assert deepest_overlap(pitch, trace, [f"robot{n}_" for n in range(1, 5)]) < 5e-4


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
def test_a_light_ball_rammed_into_a_corner_stops_the_robot(restitution):
    ball = {"ball.x": "87 cm", "ball.y": "56.5 cm", "ball.diameter": "74 mm"}
    start = {"robot.x": "20.5 cm", "robot.y": "-10 cm", "robot.heading": "45 deg"}
    common = {**SMALL_BALL, **ball, **start, "field.corner_wall": 0, "control_step": "4 ms"}
    pitch = Pitch({**common, "ball.restitution": restitution, "carpet.pile_strength": 0})
    trace = pitch.run(1.5, FORWARD)
    assert deepest_overlap(pitch, trace, [""]) < 5e-4
    assert trace["x_m"].max() == approx(0.915 - 0.037 - 0.137 / math.sqrt(2), abs=2e-3)


@pytest.mark.parametrize("ball_between", [False, True])
@pytest.mark.parametrize(("mass", "grip"), [(1.7, 1), (1.2, 1.4), (1.7, 0.5)])
def test_a_shove_goes_to_the_greater_weight_times_grip(mass, grip, ball_between):
    """All wheels slip, so each robot pushes with μmg/√3. A ball between them passes that on."""
    ball = {"diameter": "42 mm", "mass": "20 g", "rolling_resistance": 0}
    common = {"ball": {**ball, "y": 0 if ball_between else "50 cm"}, **NO_RESISTANCE}
    common |= {"carpet.grip": 0.3, "robot.motor.delay": 0}
    x = 0.1 + 0.021 * ball_between
    one = {"robot.x": f"{-x} m", "robot.body_mass": f"{mass - 0.09} kg", "robot.tyre_grip": grip}
    other = {"robot.x": f"{x} m", "robot.heading": "180 deg"}
    trace = Pitch(common, one, other).run(0.5, FORWARD, FORWARD)
    push = 0.3 * G / math.sqrt(3) * (mass * grip - 1.2)
    expected = 0.5 * push / (mass + 1.2 + 0.02 * ball_between)
    assert trace["robot1_vx_mps"][-1] == approx(expected, rel=0.005)
    assert trace["robot2_vx_mps"][-1] == approx(expected, rel=0.005)


@pytest.mark.parametrize(("x", "y"), [(0, 0.7), (0, -0.7), (1, 0.4), (-1, -0.4)])
def test_the_wedge_rolls_the_ball_back_at_five_sevenths_of_g_sin_cos(x, y):
    ball = {"ball.x": f"{x} m", "ball.y": f"{y} m", "ball.rolling_resistance": 0}
    result = drive(STANDING, 0.2, WEDGED, ball)
    pace = 0.2 * 5 / 7 * G * math.sin(math.atan(SLOPE)) * math.cos(math.atan(SLOPE))
    expected = (-x * pace, 0) if x else (0, -math.copysign(pace, y))
    assert (at(result, "ball_vx_mps", 0.2), at(result, "ball_vy_mps", 0.2)) == approx(expected)


def test_a_goal_has_no_wedge():
    assert at(drive(STANDING, 1, WEDGED, {"ball.x": "96 cm"}), "ball_x_m", 1) == 0.96


def test_the_wedge_leans_on_the_one_wheel_that_stands_on_it():
    ice = {**NO_RESISTANCE, "carpet.grip": 0, "robot.y": f"{SIDE_WALL - 0.13} m"}
    result = drive(STANDING, 0.02, WEDGED, ice)
    impulse, inertia = 0.02 * SLOPE * 1.2 * G / 3, kinebench.load().robot.inertia
    assert at(result, "vy_mps", 0.02) == approx(-impulse / 1.2)
    turn = -impulse * 0.086 * math.cos(math.pi / 3) / inertia
    assert math.radians(at(result, "omega_dps", 0.02)) == approx(turn, rel=0.005)


def test_a_robot_that_is_off_neither_moves_nor_blocks_until_it_is_placed():
    pitch = Pitch({"ball.y": "50 cm"}, {}, {"robot.x": 0})
    one, other = pitch.world.data.state.bodies[2:4]
    pitch.world.take_off(1)
    pitch.run(0.8, FORWARD, FORWARD)
    assert (one.x > 0.2, one.touched_robot_at < 0, other.x) == (True, True, 0)
    pitch.world.put_down(1, 0.7, 0.0, 0.0)
    pitch.run(0.5, FORWARD, STANDING)
    assert (one.touched_robot, other.touched_robot) == (3, 2)


def test_the_mujoco_peer_plays_a_game_with_the_catalogues_programs(monkeypatch):
    programs = catalog.entries("programs")
    monkeypatch.syspath_prepend(programs["striker"].parent)
    striker = runpy.run_path(str(programs["striker"]))["control"]
    spec = kinebench.load("infrared")
    api = SimpleNamespace(speed=spec.speed, mix=make_mix(mixer_for(spec.robot)))

    def aside(s, memory, api):
        return api.mix(0, 0.5 * (s.time % 100 < 1.2), 0)

    played = PeerGame(INFRARED, "capsule").run([striker, aside, aside, aside], api, 4)
    assert (played.blue > 0, played.yellow) == (True, 0)
