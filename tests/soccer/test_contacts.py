"""Squeezes, shoves and the wedge."""

import itertools
import math
import random
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import kinebench
from benchmarks.peer import INFRARED, PeerGame
from tests.games import FirstHalf, robot
from tests.support import NO_RESISTANCE, PERFECT_SENSORS, G, at, drive

FOUR = ["blue1_", "blue2_", "yellow1_", "yellow2_"]
STANDING, FORWARD = [0, 0, 0], [-1, 0, 1]
SMALL_BALL = {"ball.diameter": "42 mm", "ball.mass": "20 g", "robot.body_mass": "2.3 kg"}
WEDGED = {
    "field": {"outer_area": "12 cm", "wedge_width": "10 cm", "corner_wall": 0},
    "ball.diameter": "42 mm",
}
END_WALL, SIDE_WALL, SLOPE = 0.915 + 0.12, 0.61 + 0.12, 0.2


def distances_to(corners, x, y):
    """From a polygon, negative inside it."""
    points, starts = (x + 1j * y)[:, None], np.array([complex(*each) for each in corners])
    sides = np.roll(starts, -1) - starts
    along = np.clip(((points - starts) / sides).real, 0, 1)
    distances = np.abs(points - starts - along * sides).min(axis=1)
    turns = np.angle((starts + sides - points) / (starts - points)).sum(axis=1)
    return np.where(np.abs(turns) > math.pi, -distances, distances)


def gaps_of(spec, trace, prefixes):
    """The least gap that there was between each two things."""
    ball, walls = trace["ball_x_m"] + 1j * trace["ball_y_m"], spec.field.outline()
    centres = {each: trace[f"{each}x_m"] + 1j * trace[f"{each}y_m"] for each in prefixes}
    gaps = {("ball", "walls"): -distances_to(walls, ball.real, ball.imag) - spec.ball.diameter / 2}
    for name, centre in centres.items():
        seen = (ball - centre) * np.exp(-1j * np.radians(trace[f"{name}heading_deg"]))
        to_ball = distances_to(spec.robot.outline(), seen.real, seen.imag)
        gaps["ball", name] = to_ball - spec.ball.diameter / 2
        gaps[name, "walls"] = -distances_to(walls, centre.real, centre.imag) - spec.robot.radius
    for one, other in itertools.permutations(prefixes, 2):
        gaps[one, other] = np.abs(centres[one] - centres[other]) - spec.robot.diameter
    return {pair: gap.min() for pair, gap in gaps.items()}


def deepest_overlap(spec, trace, prefixes=("",)):
    return -np.min([*gaps_of(spec, trace, prefixes).values()])


def scrum(settings, seconds, seed, *, every, steer=0.0):
    """Four robots make for the ball at full power, a little astray, and no referee moves it."""
    rng = random.Random(seed)
    pitch = {"rules": {"robots": 2, "progress_time": "1 h"}, "robot.ball_sensor.count": 36000}
    pitch["field.goal_width"] = "1 cm"  # so that the ball stays in play
    spec = kinebench.load(set={**PERFECT_SENSORS, **pitch, **settings})

    def control(s, memory, api):
        if s.ball_angle is not None:
            memory["bearing"] = math.radians(s.ball_angle)
        if spec.robot.dribbler:
            api.dribble(1)
        bearing = memory.get("bearing", 0)
        ahead = np.sin(bearing + rng.gauss(0, 0.25) - np.radians([60, 180, -60]))
        return (ahead + steer * math.sin(bearing)).tolist()

    game = kinebench.match(control, control, on=spec, seconds=seconds, set={"control_step": every})
    assert "damaged" not in [event["rule"] for event in game.summary["games"][0]["events"]]
    return spec, game.trace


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
    settings = {**SMALL_BALL, "control_step": "4 ms", **SCRUMS[name]}
    gaps = gaps_of(*scrum(settings, 20, name, every="0.1 s", steer=0.3), FOUR)
    touched = {one for (one, other), gap in gaps.items() if other in FOUR and gap < 1e-4}
    assert touched == {"ball", *FOUR}
    assert all(gap > -5e-4 for gap in gaps.values())


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
def test_a_light_ball_rammed_into_a_corner_stops_the_robot(restitution):
    ball = {"ball.x": "87 cm", "ball.y": "56.5 cm", "ball.diameter": "74 mm"}
    start = {"robot.x": "20.5 cm", "robot.y": "-10 cm", "robot.heading": "45 deg"}
    common = {**SMALL_BALL, **ball, **start, "field.corner_wall": 0, "control_step": "4 ms"}
    common |= {"ball.restitution": restitution, "carpet.pile_strength": 0}
    trace = drive(FORWARD, 1.5, common).trace
    assert deepest_overlap(kinebench.load(set=common), trace) < 5e-4
    assert trace["x_m"].max() == approx(0.915 - 0.037 - 0.137 / math.sqrt(2), abs=2e-3)


def shove(y, own, **settings):
    """Two robots meet head on. Gives the game, and each one's acceleration as they then push.

    It ends soon, because in time the least rounding error squeezes a ball out from between them.
    """
    blue, yellow = robot(-0.41, y, lambda *_: FORWARD, **own), robot(0.41, y, lambda *_: FORWARD)
    game = FirstHalf("entry", 0.92, [blue], [yellow], **{"field.length": "4 m"}, **settings)
    speeds = (game.trace[f"{name}_vx_mps"] for name in ("blue1", "yellow1"))
    return game, [(vx[-1] - vx[-9]) / 0.16 for vx in speeds]


@pytest.mark.parametrize("ball_between", [False, True])
@pytest.mark.parametrize(("mass", "grip"), [(1.7, 1), (1.2, 1.4), (1.7, 0.5)])
def test_a_shove_goes_to_the_greater_weight_times_grip(mass, grip, ball_between):
    """All wheels slip, so each robot pushes with μmg/√3. A ball between them passes that on."""
    ball = {"diameter": "42 mm", "mass": "20 g", "rolling_resistance": 0}
    common = {"ball": ball, "carpet.grip": 0.3, "robot.motor.delay": 0, **NO_RESISTANCE}
    own = {"robot.body_mass": f"{mass - 0.09} kg", "robot.tyre_grip": grip}
    _, accelerations = shove(0 if ball_between else 0.3, own, **common)
    push = 0.3 * G / math.sqrt(3) * (mass * grip - 1.2)
    assert accelerations == approx([push / (mass + 1.2 + 0.02 * ball_between)] * 2, rel=0.005)


def test_the_heavier_robot_wins_a_shove():
    game, (_, light) = shove(
        0.3, {"robot.body_mass": "1.6 kg"}, **{"carpet.grip": 0.4}, **NO_RESISTANCE
    )
    assert light == approx(0.4 * G / math.sqrt(3) * 0.49 / 2.89, rel=0.03)
    assert game.trace["yellow1_x_m"][-1] - game.trace["blue1_x_m"][-1] == approx(0.2, abs=1e-3)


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


def test_the_mujoco_peer_plays_a_game_with_the_catalogues_programs(monkeypatch):
    spec, given = kinebench.load("infrared"), []
    monkeypatch.syspath_prepend(spec.controller.parent)
    striker = runpy.run_path(str(spec.controller))["control"]
    kinebench.run(
        spec, controller=lambda s, memory, api: given.append(api) or [0] * 4, seconds=0.02
    )
    api = SimpleNamespace(speed=spec.speed, mix=given[0].mix)

    def aside(s, memory, api):
        return api.mix(0, 0.5 * (s.time % 100 < 1.2), 0)

    played = PeerGame(INFRARED, "capsule").run([striker, aside, aside, aside], api, 4)
    assert (played.blue > 0, played.yellow) == (True, 0)
