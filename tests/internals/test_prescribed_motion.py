"""Contacts against closed forms, for bodies that are moved by hand.

The closed forms need an exact path, a spin on ice or a ball in mid-air, which no motor and no
scenario gives. So these tests write the bodies' state between steps.
"""

import cmath
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import brentq

from tests.internals.pitch import Pitch
from tests.soccer.test_contact_notch import BALL, DEPTH, ICE, LIPS, ROLLER, SEAT, WIDTH, R
from tests.soccer.test_contacts import deepest_overlap
from tests.support import PERFECT_SENSORS, G

STANDING, FORWARD = [0, 0, 0], [-1, 0, 1]
# How far aside the seated ball can go, and the angle from ahead at which a lip then pushes it.
PLAY = WIDTH / 2 - math.sqrt(BALL**2 - (BALL - DEPTH) ** 2)
LIP_ANGLE = math.acos(1 - DEPTH / BALL)
GRIP = 0.8


def seated(*layers, aside=0.0, robots=(), dribble=0):
    """A robot too heavy to feel the ball, which lies in its notch."""
    settings = {**ICE, "robot.body_mass": "100 kg"}
    for layer in layers:
        settings |= layer
    pitch = Pitch(settings, *robots)
    state = pitch.world.data.state
    state.bodies[1].x, state.bodies[1].y = SEAT, aside
    state.robots[0].dribble, state.clearance = dribble, 0
    return pitch


def dribbling(*layers, power=1, **options):
    return seated({"robot.dribbler": True}, *layers, dribble=power, **options)


def steer(pitch, seconds, motion):
    """Move the robot by hand: `motion(t)` is its own forward + i·left, and its rate of turn."""
    ball, body = pitch.world.data.state.bodies[1:3]
    for step in range(round(seconds / 0.004)):
        velocity, body.omega = motion(0.004 * step)
        velocity *= cmath.exp(1j * body.heading)
        body.vx, body.vy = velocity.real, velocity.imag
        pitch.run(0.004)
    return complex(ball.x - body.x, ball.y - body.y) * cmath.exp(-1j * body.heading)


def is_held(place):
    return abs(place.real - SEAT) < 1e-3 and abs(place.imag) < PLAY + 1e-3


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("margin", "held"), [(-3, True), (3, False)])
def test_the_notch_carries_the_ball_sideways_up_to_the_angle_of_its_lip(side, margin, held):
    course = cmath.exp(1j * side * (LIP_ANGLE + math.radians(margin)))
    place = steer(seated(aside=-side * PLAY), 1.5, lambda t: (0.5 * t * course, 0))
    assert is_held(place) == held


@pytest.mark.parametrize(("share", "held"), [(0.9, True), (1.1, False)])
def test_the_notch_carries_the_ball_through_a_turn_while_its_lip_can_give_the_force(share, held):
    def past_the_lip(turn):
        velocity = 0.5 + 1j * turn * complex(SEAT, -PLAY)
        force = 1j * turn * velocity + 0.03 * G * velocity / abs(velocity)
        return cmath.phase(force) - LIP_ANGLE

    turn = share * brentq(past_the_lip, 0, 3)
    place = steer(seated(aside=-PLAY), 4, lambda t: (0.5 * min(t, 1), turn * min(t, 1)))
    assert is_held(place) == held


@given(
    st.sampled_from([0.3, 3, 10]),
    st.floats(-0.07, 0.07),
    st.floats(-0.8, 0.8),
    st.floats(-20, 20),
    st.sampled_from([0, 0.6, 1]),
    st.sampled_from(["15 mm", "45 mm"]),
)
def test_a_shot_at_a_turning_notch_keeps_both_momenta_and_gains_no_energy(
    pace, offset, angle, turn, restitution, depth
):
    velocity = -pace * cmath.exp(1j * angle)
    start = complex(LIPS, offset) - 0.1 * velocity / pace
    ball = {"x": f"{start.real} m", "y": f"{start.imag} m", "restitution": restitution}
    ball |= {"vx": f"{velocity.real} m/s", "vy": f"{velocity.imag} m/s", "rolling_resistance": 0}
    settings = {key: value for key, value in ICE.items() if key not in ("ball.x", "ball.y")}
    settings |= {
        "robot.notch": {"depth": depth},
        "robot.heading": f"{-turn * 0.08 / pace % 6.283} rad",
    }
    pitch = Pitch({**settings, "ball": ball})
    pitch.world.data.state.bodies[2].omega = turn
    trace = {name: column[1:] for name, column in pitch.run(0.6).items()}

    inertia, spin = pitch.world.robots[0].inertia, np.radians(trace["omega_dps"])
    momentum, angular, energy = 0, inertia * spin, inertia * spin**2 / 2
    for prefix, mass in (("", 1.2), ("ball_", 0.046)):
        moving = trace[f"{prefix}vx_mps"] + 1j * trace[f"{prefix}vy_mps"]
        momentum += mass * moving
        angular += mass * (moving * (trace[f"{prefix}x_m"] - 1j * trace[f"{prefix}y_m"])).imag
        energy += mass * np.abs(moving) ** 2 / 2
    assert momentum == approx(0.046 * velocity, abs=1e-9)
    assert np.ptp(angular) < 1e-5
    assert np.diff(energy).max() < 1e-9
    assert restitution < 1 or energy[-1] == approx(energy[0], rel=1e-3)
    assert deepest_overlap(pitch.world.scenario, trace) < 5e-4


def test_a_ball_dropped_on_a_notched_robot_comes_out():
    for x, y in ((0, 0), (0.07, 0.04), (-0.05, 0.001), (0.09, -0.036)):
        pitch = Pitch(ICE)
        pitch.world.hold_ball(x, y)
        pitch.world.release_ball()
        last = {name: column[-1:] for name, column in pitch.run(1).items()}
        assert deepest_overlap(pitch.world.scenario, last) < 1e-4


@pytest.mark.parametrize(("share", "held"), [(0.95, True), (1.05, False)])
def test_a_dribbler_keeps_the_ball_in_reversing_at_up_to_mu_g(share, held):
    assert is_held(steer(dribbling(), 0.2, lambda t: (-share * GRIP * G * t, 0))) == held


@pytest.mark.parametrize(("share", "held"), [(0.95, True), (1.05, False)])
def test_a_dribbler_keeps_the_ball_in_reversing_at_up_to_its_rollers_speed(share, held):
    pace = share * 0.5 * ROLLER
    assert is_held(steer(dribbling(power=0.5), 1, lambda t: (-pace * min(2 * t, 1), 0))) == held


def test_a_dribbler_that_is_off_leaves_the_ball_behind():
    assert steer(dribbling(power=0), 0.5, lambda t: (-0.1, 0)).real == approx(SEAT + 0.05)


@pytest.mark.parametrize(("share", "held"), [(0.95, True), (1.05, False)])
def test_a_dribbler_loses_the_ball_to_a_sharp_turn(share, held):
    """The back and the trailing lip must give the centripetal force less the carpet's pull."""

    def past_the_lip(turn):
        place = complex(SEAT, -PLAY)
        skid = ROLLER + 1j * turn * place
        return cmath.phase(-(turn**2) * place + GRIP * G * skid / abs(skid)) - LIP_ANGLE

    turn = share * brentq(past_the_lip, 0, 9)
    place = steer(dribbling(aside=-PLAY), 3, lambda t: (0, turn * min(t / 2, 1)))
    assert is_held(place) == held


@pytest.mark.parametrize(("clearance", "held"), [(0.002, True), (-0.002, False)])
def test_a_dribbler_loses_the_ball_to_an_opponent_that_brushes_it(clearance, held):
    """The opponent keeps pace as the robot backs away, and crosses in front of it."""
    passing = {"robot.x": f"{SEAT + BALL + R + clearance} m", "robot.y": "-40 cm"}
    pitch = dribbling(robots=({}, passing))
    opponent = pitch.world.data.state.bodies[3]

    def back_away(t):
        opponent.vx, opponent.vy = -0.5 * t, 1
        return opponent.vx, 0

    assert is_held(steer(pitch, 1, back_away)) == held


def test_a_held_ball_follows_the_hand_and_is_seen_but_not_touched():
    pitch = Pitch({**PERFECT_SENSORS, "ball.vx": "1 m/s"})
    pitch.world.hold_ball(-0.45, 0.3)
    assert pitch.run(0.1)["ball_angle_deg"][-1] == 90
    pitch.world.hold_ball(-0.2, 0)
    trace = pitch.run(0.7, FORWARD)
    assert (trace["ball_x_m"][-1], trace["ball_y_m"][-1]) == (-0.2, 0)
    assert trace["x_m"][-1] > 0


@pytest.mark.parametrize("place", [(5, 0), (3, 3), (0, -9), (-0.45, 0), (-0.4, 0.01)])
def test_a_ball_released_anywhere_ends_up_in_free_space(place):
    pitch = Pitch({})
    pitch.world.hold_ball(*place)
    assert pitch.run(0.1)["goals"][-1] == 0
    pitch.world.release_ball()
    final = {name: column[-1] for name, column in pitch.run(0.5).items()}
    ball = final["ball_x_m"], final["ball_y_m"]
    assert pitch.world.scenario.field.room_at(*ball) > 0.0369
    assert math.dist(ball, (final["x_m"], final["y_m"])) > 0.1369


def test_a_robot_that_is_off_neither_moves_nor_blocks_until_it_is_placed():
    pitch = Pitch({"ball.y": "50 cm"}, {}, {"robot.x": 0})
    one, other = pitch.world.data.state.bodies[2:4]
    pitch.world.take_off(1)
    pitch.run(0.8, FORWARD, FORWARD)
    assert (one.x > 0.2, one.touched_robot_at < 0, other.x) == (True, True, 0)
    pitch.world.put_down(1, 0.7, 0.0, 0.0)
    pitch.run(0.5, FORWARD, STANDING)
    assert (one.touched_robot, other.touched_robot) == (3, 2)
