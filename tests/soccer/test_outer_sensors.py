"""Rangers, floor sensors and the camera, against the field's geometry."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import kinebench
from tests.games import FirstHalf, robot
from tests.support import drive

EXACT = {"robot.rangers.noise": 0, "robot.camera.noise": 0, "robot.floor_sensors.noise": 0}
AWAY = {"ball.x": "0.3 m", "ball.y": "-0.5 m"}


def sensed(target, x, y, heading=0, **settings):
    seen = []
    pose = {"robot.x": f"{x} m", "robot.y": f"{y} m", "robot.heading": f"{heading} deg"}

    def control(s, memory, api):
        seen.append(s)
        return api.mix(0, 0, 0)

    kinebench.run(target, controller=control, seconds=0.02, set=EXACT | AWAY | pose | settings)
    return seen[0]


def test_rangers_measure_from_the_rim_to_the_walls():
    ranges = sensed("entry", -0.2, 0.05).ranges
    assert ranges == pytest.approx([0.989 + 0.1, 0.61 - 0.15, 0.989 - 0.3, 0.61 - 0.05])
    assert sensed("entry", -0.2, 0.05, **{"robot.rangers.range": "0.5 m"}).ranges[::2] == [None] * 2


@given(st.floats(-0.8, 0.8), st.floats(-0.3, 0.6), st.floats(-180, 180), st.floats(0, 100))
def test_an_echo_is_the_nearest_point_of_any_wall_within_the_beam(x, y, heading, beam):
    field = kinebench.load("infrared").field
    assume(field.room_at(x, y) > 0.11)
    ranges = sensed("infrared", x, y, heading, **{"robot.rangers.beam": f"{beam} deg"}).ranges
    start = complex(x, y) + 0.1 * np.exp(1j * math.radians(heading))
    rays = np.exp(1j * np.radians(heading + np.linspace(-beam / 2, beam / 2, 4001)))
    nearest = math.inf
    for a, b in ((complex(*a), complex(*b)) for a, b in field.walls()):
        with np.errstate(all="ignore"):
            one, other = (a - start) / rays, (b - start) / rays
            reach = one.real + (other.real - one.real) * one.imag / (one.imag - other.imag)
        hits = reach[(one.imag * other.imag <= 0) & (reach > 0)]
        nearest = min(nearest, hits.min(initial=math.inf))
    assert ranges[0] == pytest.approx(nearest, abs=2e-3)


def edge_meets_disc(x, y, radius=0.1, half_beam=7.5):
    along = x * math.cos(math.radians(half_beam)) + y * math.sin(math.radians(half_beam))
    return along - math.sqrt(along**2 - (x**2 + y**2 - radius**2))


@pytest.mark.parametrize(("y", "echo"), [(0, 0.4), (0.12, edge_meets_disc(0.5, 0.12)), (0.2, None)])
def test_a_robot_shows_on_anothers_ranger_and_hides_the_ball(y, echo):
    common = EXACT | {"field.length": "4 m", "robot.rangers.range": "0.8 m"}
    blue, yellow = [robot(-1, 0), robot(-0.4, y)], [robot(1, 0), robot(1.5, 0)]
    trace = FirstHalf("entry", 0.1, blue, yellow, **common).trace
    assert trace["blue1_range1_m"][-1] == pytest.approx(echo or math.nan, nan_ok=True)
    for column in ("blue1_ball_angle_deg", "blue1_camera_ball_deg"):
        assert np.isnan(trace[column]).all() == (y == 0)


@pytest.mark.parametrize(
    ("x", "y", "level"),
    [
        (0, 0.78, 0.9),  # the side line, which lies inside the field's 158 cm
        (0, 0.76, 0.25),
        (0, 0.8, 0.25),
        (0, 0.77, 0.575),
        (0.855, 0, 0.9),  # the area's front line
        (0.9, 0, 0.25),
        (-0.9, 0.6, 0.25),
        (-0.995 + 0.14 * math.cos(0.7), 0.25 + 0.14 * math.sin(0.7), 0.9),  # its round corner
        (-0.855, 0.39, 0.25),
    ],
)
def test_floor_sensors_see_the_white_lines(x, y, level):
    under_centre = {"robot.floor_sensors.distance": 0}
    assert sensed("infrared", x, y, **under_centre).floor[0] == pytest.approx(level)


def test_floor_sensors_turn_with_the_robot():
    floor = sensed("infrared", 0, 0.7, 180).floor
    assert [n for n, level in enumerate(floor) if level > 0.8] == [9]


def test_the_camera_gives_bearings_within_its_view():
    s = sensed("entry", 0.3, 0.3, 90)
    assert (s.camera_ball, s.camera_goal, s.camera_own_goal) == pytest.approx(
        [180, -90 - math.degrees(math.atan2(0.3, 0.615)), 90 + math.degrees(math.atan2(0.3, 1.215))]
    )
    s = sensed("entry", 0.3, 0.3, **{"robot.camera.field_of_view": "70 deg"})
    assert (s.camera_ball, s.camera_own_goal) == (None, None) and s.camera_goal < 0


@pytest.mark.parametrize(("interval_ms", "count"), [(0, 300), (20, 300), (30, 200), (50, 120)])
def test_cameras_and_rangers_keep_their_rate_whatever_the_control_step(interval_ms, count):
    timing = dict.fromkeys(
        ["robot.camera.frame_time", "robot.rangers.interval"], f"{interval_ms} ms"
    )
    trace = drive([0, 0, 0], 6, timing).trace
    for column in ("camera_ball_deg", "range1_m"):
        assert np.count_nonzero(np.diff(trace[column])) == count  # noise tells the readings apart


def test_mismatched_motors_turn_at_different_speeds_that_follow_the_seed():
    def speeds(seed, mismatch):
        settings = {"robot.motor_mismatch": mismatch, "carpet.grip": 0}
        final = kinebench.run(controller=lambda *_: [1, 1, 1], seconds=2, seed=seed, set=settings)
        return [final.summary["final"][f"wheel{n}_rpm"] for n in (1, 2, 3)]

    assert speeds(0, 0) == pytest.approx([600] * 3)
    assert speeds(1, 0.1) == speeds(1, 0.1) != speeds(2, 0.1)
    assert all(540 <= speed <= 660 for speed in speeds(1, 0.1)) and np.ptp(speeds(1, 0.1)) > 1
