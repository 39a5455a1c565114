"""The catalogue's mechanisms, against closed forms and equations worked out without Kinebench."""

import json
from importlib.resources import files
from math import cos, pi, radians, sin, sqrt

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import ellipj, ellipk

import kinebench
from tests.support import catalogue

G = 9.81
LOCALES = files("kinebench") / "web" / "page" / "locales"


def trace_of(name, seconds=None, **parameters):
    changes = {f"parameters.{key}": value for key, value in parameters.items()}
    return kinebench.run(name, seconds=seconds, set=changes).trace


def gap(found, expected):
    return np.abs(np.subtract(found, expected)).max()


def gap_from_scipy(trace, names, accelerations):
    """`accelerations` takes the time, the coordinates and their rates."""
    times, count = trace["time_s"], len(names)
    found = np.array([trace[name] for name in (*names, *(f"{name}_dot" for name in names))])

    def slopes(t, y):
        return [*y[count:], *accelerations(t, y[:count], y[count:])]

    span = 0, times[-1]
    solved = solve_ivp(slopes, span, found[:, 0], "DOP853", times, rtol=1e-12, atol=1e-12)
    return gap(found, solved.y)


def chain(inertias, weights):
    """Links with T = ½ Σ I_ij cos(q_i − q_j) q_i′ q_j′ and V = −g Σ w_i cos q_i."""

    def accelerations(t, q, rates):
        apart = np.subtract.outer(q, q)
        torques = -(inertias * np.sin(apart)) @ rates**2 - G * np.multiply(weights, np.sin(q))
        return np.linalg.solve(inertias * np.cos(apart), torques)

    return accelerations


@pytest.mark.parametrize("name", catalogue("mechanisms"))
def test_a_mechanism_runs_as_it_is_and_is_described_in_each_language(name):
    summary = kinebench.run(name).summary
    assert "error" not in summary
    assert not summary["warnings"]
    assert summary["energy_drift"] < 1e-6
    about = catalogue("mechanisms")[name]["about"]
    for language in ("ru", "fr"):
        assert any(about in json.loads(x.read_bytes()) for x in (LOCALES / language).iterdir())


def test_the_simple_pendulum_follows_the_elliptic_sine():
    k = sin(radians(120) / 2)
    period = 4 * sqrt(1 / G) * ellipk(k**2)
    trace = trace_of("simple-pendulum", 3 * period)
    sn = ellipj(sqrt(G) * (trace["time_s"] + period / 4), k**2)[0]
    assert gap(trace["theta"], 2 * np.arcsin(k * sn)) < 1e-9
    assert gap(trace["theta_dot"][-1], 0) < 1e-9


def test_the_compound_double_pendulum_agrees_with_scipy():
    bars = chain(np.array([[4 / 3, 1 / 2], [1 / 2, 1 / 3]]), [3 / 2, 1 / 2])
    assert gap_from_scipy(trace_of("compound-double-pendulum", 4), ["theta", "phi"], bars) < 1e-6


def test_the_triple_pendulum_agrees_with_scipy():
    masses = chain(np.array([[3, 2, 1], [2, 2, 1], [1, 1, 1]]), [3, 2, 1])
    assert gap_from_scipy(trace_of("triple-pendulum", 4), ["theta", "phi", "psi"], masses) < 1e-6


def test_the_elastic_pendulum_agrees_with_scipy_and_swings_only_when_tuned():
    def newton(t, q, rates):
        (r, theta), (r_dot, theta_dot) = q, rates
        along = r * theta_dot**2 + G * cos(theta) - 39.24 * (r - 0.75)
        return along, -(G * sin(theta) + 2 * r_dot * theta_dot) / r

    trace = trace_of("elastic-pendulum")
    assert gap_from_scipy(trace, ["r", "theta"], newton) < 1e-7
    assert trace["theta"].max() > radians(20)
    assert trace_of("elastic-pendulum", k=25)["theta"].max() < radians(6)


def test_the_driven_pendulum_agrees_with_scipy():
    def newton(t, q, rates):
        return [11.8 * sin(2.088 * t) - 1.566 * rates[0] - G * sin(q[0])]

    assert gap_from_scipy(trace_of("driven-pendulum", 15), ["theta"], newton) < 1e-7


@pytest.mark.parametrize(("torque", "repeats"), [(5, True), (11.8, False)])
def test_only_a_weak_drive_sets_the_pendulums_rhythm(torque, repeats):
    period = 2 * pi / 2.088
    changes = {"parameters.torque": torque, "output_step": period}
    rates = kinebench.run("driven-pendulum", seconds=60 * period, set=changes).trace["theta_dot"]
    assert (len(set(rates[20:].round(4))) < 20) == repeats


def test_kapitzas_pendulum_agrees_with_scipy():
    def newton(t, q, rates):
        return [-(G - 0.1 * 65**2 * cos(65 * t)) * sin(q[0])]

    assert gap_from_scipy(trace_of("kapitza-pendulum", 3), ["theta"], newton) < 1e-7


@pytest.mark.parametrize(("share", "stands"), [(0.97, False), (1.03, True)])
def test_kapitzas_pendulum_stands_only_above_the_critical_rate(share, stands):
    changes = {"parameters.Omega": share * sqrt(2 * G) / 0.1, "coordinates.theta.start": "179 deg"}
    theta = kinebench.run("kapitza-pendulum", set=changes).trace["theta"]
    assert (gap(theta, pi) < radians(2)) == stands


@pytest.mark.parametrize("push", [0, 1.5])
def test_the_cart_and_pole_agree_with_scipy_and_newtons_second_law(push):
    def newton(t, q, rates):
        s, c = sin(q[1]), cos(q[1])
        cart = (push + s * (rates[1] ** 2 - G * c)) / (2 + s**2)
        return cart, G * s - cart * c

    trace = trace_of("cart-and-pole", 6, F=push)
    assert gap_from_scipy(trace, ["x", "theta"], newton) < 1e-7
    moment = 2 * trace["cart_x"] + trace["A_x"]
    assert gap(moment - moment[0], push * trace["time_s"] ** 2 / 2) < 1e-9


def test_the_force_in_the_carts_comment_balances_the_pole():
    changes = {"forces.x": "80*theta + 20*theta' + 3*x + 6*x'"}
    assert abs(kinebench.run("cart-and-pole", set=changes).summary["final"]["theta"]) < 1e-3


@pytest.mark.parametrize("spin", [4, 6, 9])
def test_the_bead_rests_where_gravity_balances_the_spin(spin):
    theta = trace_of("bead-on-hoop", 120, Omega=spin)["theta"][-1]
    assert gap(abs(theta), np.arccos(min(1, G / (0.5 * spin**2)))) < 1e-9


def test_the_swinging_atwood_machine_agrees_with_scipy_and_keeps_tufillaros_integral():
    def newton(t, q, rates):
        (r, theta), (r_dot, theta_dot) = q, rates
        along = (r * theta_dot**2 + G * (cos(theta) - 3)) / 4
        return along, -(G * sin(theta) + 2 * r_dot * theta_dot) / r

    trace = trace_of("swinging-atwood", 8)
    assert gap_from_scipy(trace, ["r", "theta"], newton) < 1e-6
    r, turn = trace["r"], trace["theta_dot"]
    s, c = np.sin(trace["theta"] / 2), np.cos(trace["theta"] / 2)
    integral = r**2 * (turn * (trace["r_dot"] * c - r * turn * s / 2) + G * s * c**2)
    assert gap(integral, integral[0]) < 1e-8


def test_the_four_bar_linkage_turns_as_its_geometry_and_energy_demand():
    def rocker_end(theta):
        """Where the circles about the crank's end and the rocker's pivot cross."""
        towards = 0.3 * np.exp(1j * theta) - 0.8
        opening = np.arccos((abs(towards) ** 2 + 0.9**2 - 1) / (2 * 0.9 * abs(towards)))
        return 0.8 + 0.9 * towards / abs(towards) * np.exp(-1j * opening)

    def crank_rate(t, y):
        a, b = 0.3 * np.exp(1j * y), rocker_end(y)
        # Both ends of the coupler move along it at the same speed.
        ratio = (1j * a / (b - a)).real / (1j * (b - 0.8) / (b - a)).real
        kinetic = 0.9**2 + G * (1.2 - a.imag - b.imag)
        return np.sqrt(2 * kinetic / (0.3**2 + (0.9 * ratio) ** 2))

    trace = trace_of("four-bar-linkage")
    solved = solve_ivp(
        crank_rate, (0, 10), [pi / 2], "DOP853", trace["time_s"], rtol=1e-13, atol=1e-13
    )
    assert gap(trace["theta"], solved.y[0]) < 1e-7
    assert gap(trace["B_x"] + 1j * trace["B_y"], rocker_end(trace["theta"])) < 1e-11


def test_the_coupled_oscillators_beat():
    trace = trace_of("coupled-oscillators")
    together, against = (0.2 * np.cos(sqrt(k) * trace["time_s"]) for k in (40, 48))
    assert gap([trace["x1"], trace["x2"]], [together + against, together - against]) < 1e-9


def test_the_orbit_obeys_keplers_laws():
    axis = 1 / (2 - 4**2 / 10)  # by the vis-viva equation
    year, eccentricity = 2 * pi * sqrt(axis**3 / 10), 1 - 1 / axis
    trace = trace_of("kepler-orbit", 2 * year)
    anomalies = [
        brentq(lambda e, mean=mean: e - eccentricity * sin(e) - mean, -1, 14, xtol=1e-14)
        for mean in 2 * pi * trace["time_s"] / year
    ]
    assert gap(trace["planet_x"], axis * (np.cos(anomalies) - eccentricity)) < 1e-8
    assert gap(trace["r"] ** 2 * trace["theta_dot"], 4) < 1e-8
    assert gap(trace["theta"][-1], 4 * pi) < 1e-8


def test_the_thrown_ball_rests_at_the_limit_of_its_bounces():
    [rest] = [x for x in kinebench.run("bouncing-ball").summary["events"] if x["kind"] == "rest"]
    assert abs(rest["time_s"] - sqrt(2 / G) * 1.8 / 0.2) < 1e-7


def test_the_cradles_outer_balls_swing_as_one_pendulum():
    trace, k = trace_of("newtons-cradle"), sin(radians(35) / 2)
    sn = ellipj(sqrt(G / 0.4) * trace["time_s"] - ellipk(k**2), k**2)[0]
    assert gap(trace["a1"] + trace["a5"], 2 * np.arcsin(k * sn)) < 1e-8
    assert gap([trace[name] for name in ("a2", "a3", "a4")], 0) < 1e-10


def test_the_ladder_keeps_the_speed_with_which_it_left_the_wall():
    assert (
        gap(trace_of("sliding-ladder")["x_dot"][-1], sqrt(G * 4 * sin(radians(75)) ** 3) / 3) < 1e-8
    )
    assert np.ptp(trace_of("sliding-ladder", mu=0.135)["theta"]) < 1e-12


def test_the_belt_carries_its_block_to_the_static_limit():
    slip = kinebench.run("stick-slip").summary["events"][0]
    assert gap(slip["time_s"], 0.5 * G / 20 / 0.1) < 1e-9


def test_the_bowling_ball_rolls_at_five_sevenths():
    assert gap(trace_of("bowling-ball")["x_dot"][-1], 2 * 5 / 7) < 1e-9


def test_the_sleigh_follows_its_hyperbolic_tangent():
    """With k² = 1 + I/(m·a²) and V² = v² + k²·a²·ω², the speed is V·tanh(V·(t − t₀)/(k²·a))."""
    trace, top = trace_of("chaplygin-sleigh"), sqrt(1 + 3 * 0.25 * 0.04)
    speed = trace["x_dot"] * np.cos(trace["theta"]) + trace["y_dot"] * np.sin(trace["theta"])
    assert gap(speed, top * np.tanh(top * trace["time_s"] / 1.5 - np.arctanh(1 / top))) < 1e-8
