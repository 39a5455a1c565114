"""The default step against one 40 times shorter, in manoeuvres that make the wheels slip."""

import math

import pytest
from pytest import approx

from tests.games import FirstHalf, robot
from tests.support import OPEN_FLOOR, catalogue, drive

MOTORS = sorted(catalogue("motors"))
FINE = {"physics_step": "0.1 ms"}
# Each stage is the time at which it begins, and a wanted vx, vy and ω.
MANOEUVRES = {
    "sideways": [(0, 0, 50, 0)],
    "slant": [(0, 50, 30, 0)],
    "arc": [(0, 5, 0, 20)],
    "reversal": [(0, 0, 50, 0), (0.4, 0, -50, 0)],
    "zigzag": [(0, 0, 50, 0), (0.1, 0, -50, 0), (0.2, 50, 0, 0), (0.3, 0, 0, 0)],
    "stop": [(0, 30, 50, 0), (0.5, 0, 0, 0)],
}
BUILDS = {
    "entry": {},
    "four wheels": {"robot.wheels.preset": "four-wide-50mm"},
    "hard floor": {"robot.wheels.preset": "three-38mm", "carpet.preset": "hard-floor"},
    "deep pile": {"robot.wheels.preset": "three-58mm", "carpet.preset": "deep-pile"},
    "coasting on a battery": {"robot.motor.at_zero": "coast", "robot.battery": True},
}


def pose_after_a_second(manoeuvre, *layers):
    def control(s, memory, api):
        return api.mix(*[each for start, *each in MANOEUVRES[manoeuvre] if start <= s.time][-1])

    final = drive(control, 1, OPEN_FLOOR, *layers).summary["final"]
    return complex(final["x_m"], final["y_m"]), final["heading_deg"]


def assert_converged(manoeuvre, *layers):
    place, heading = pose_after_a_second(manoeuvre, *layers)
    true_place, true_heading = pose_after_a_second(manoeuvre, *layers, FINE)
    assert abs(math.remainder(heading - true_heading, 360)) < 1, layers
    assert abs(place - true_place) < 0.005, layers


@pytest.mark.parametrize("motor", MOTORS)
def test_a_hard_start_does_not_depend_on_where_in_a_step_the_delay_ends(motor):
    for delay in (0, 1e-5, 0.5, 1, 2, 3, 3.99999, 8, 10, 13.7, 21, 50):
        assert_converged("sideways", {"robot.motor": {"preset": motor, "delay": f"{delay} ms"}})


def test_the_fastest_motors_turn_the_robot_by_106_degrees_in_a_sideways_start():
    _, heading = pose_after_a_second("sideways", {"robot.motor.preset": "pololu-2200"})
    assert heading == approx(106.27, abs=0.1)


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("manoeuvre", MANOEUVRES)
def test_hard_manoeuvres_end_within_a_degree_and_5_mm(manoeuvre, build):
    for motor in MOTORS:
        assert_converged(manoeuvre, {"robot.motor.preset": motor}, BUILDS[build])


def test_robots_with_different_delays_each_get_their_commands_on_time():
    sideways = (0.5, -1, 0.5)
    motors = [{"robot.motor": {"preset": "pololu-2200", "delay": f"{x} ms"}} for x in (3, 9, 10)]
    blue = [robot(-5, 5 * n, lambda *_: sideways, **each) for n, each in enumerate(motors)]
    together = FirstHalf("entry", 1, blue, [robot(5, y) for y in range(3)], **OPEN_FLOOR).trace
    for n, motor in enumerate(motors, 1):
        alone = drive(sideways, 1, OPEN_FLOOR, motor, FINE).trace
        assert together[f"blue{n}_heading_deg"][-1] == approx(alone["heading_deg"][-1], abs=0.2)
