"""Modes about steady motions, damped and unstable ones, and the effective potential."""

import math

import numpy as np
import pytest
from matplotlib.image import imread
from pytest import approx

import kinebench
from tests.mechanics.systems import G, written

pytestmark = pytest.mark.usefixtures("folder")
CONE = f"(a'^2 + sin(a)^2*b'^2)/2 + {G}*cos(a)"
TILT = math.radians(30)
PACE = math.sqrt(G / math.cos(TILT))


def modes(target, **options):
    return kinebench.analyze("modes", target, **options).summary


def three_bodies(mu, x, y):
    pull = "(1 - mu)/sqrt((x + mu)^2 + y^2) + mu/sqrt((x - 1 + mu)^2 + y^2)"
    lagrangian = f"((x' - y)^2 + (y' + x)^2)/2 + {pull}"
    return written(lagrangian=lagrangian, parameters={"mu": mu}, x=(x, 0), y=(y, 0))


def test_a_conical_pendulum_nods_as_the_textbook_says():
    summary = modes(written(lagrangian=CONE, a=(TILT, 0), b=(0, PACE)))
    assert summary["frequencies_rad_s"] == approx([0, PACE * math.hypot(1, 1.5)])
    assert summary["steady_rates"] == approx({"a": 0, "b": PACE})
    assert summary["is_stable"]


@pytest.mark.parametrize(
    ("start", "cause"),
    [(((TILT, 0), (0, 2)), "forces on a do not balance"), (((TILT, 1), (0, PACE)), "a has a rate")],
)
def test_a_start_that_is_no_steady_motion_is_told_why(start, cause):
    with pytest.raises(kinebench.InputError, match=f"no steady motion: .*{cause}.* The nearest"):
        modes(written(lagrangian=CONE, a=start[0], b=start[1]))


def test_the_nearest_circular_orbit_has_the_same_momentum_and_closes():
    summary = modes("kepler-orbit", about="nearest")
    assert summary["equilibrium"]["r"] == approx(1.6)
    assert summary["frequencies_rad_s"] == approx([0, 4 / 1.6**2])


def test_a_circular_orbit_under_a_steep_force_is_unstable():
    path = written(lagrangian="(r'^2 + r^2*a'^2)/2 + 1/(3*r^3)", r=(1, 0), a=(0, 1))
    assert modes(path)["growth_rates_per_s"] == approx([1, 0])


@pytest.mark.parametrize("mu", [0.01215, 0.1])
def test_the_fourth_lagrange_point_is_stable_for_a_light_moon(mu):
    summary = modes(three_bodies(mu, 0.5 - mu, 0.866))
    roots = np.roots([1, 0, 1, 0, 27 * mu * (1 - mu) / 4])
    assert summary["frequencies_rad_s"] == approx(sorted(roots.imag[roots.imag > 0]))
    assert max(summary["growth_rates_per_s"]) == approx(roots.real.max(), abs=1e-9)
    assert summary["is_stable"] == (mu < 0.0385)


def test_a_cart_with_feedback_has_the_poles_of_its_closed_loop():
    summary = modes("cart-and-pole", set={"forces.x": "80*theta + 20*theta' + 3*x + 6*x'"})
    push = np.array([3, 6, 80, 20])
    cart = (push - [0, 0, G, 0]) / 2
    poles = np.linalg.eigvals([[0, 1, 0, 0], cart, [0, 0, 0, 1], [0, 0, G, 0] - cart])
    found = [complex(*each) for each in summary["eigenvalues_per_s"]]
    assert np.sort_complex(found) == approx(np.sort_complex(poles))
    assert summary["is_stable"]
    assert summary["equilibrium"] == approx({"x": 0, "theta": 0})


def test_an_upright_pole_falls_at_its_growth_rate():
    summary = modes("cart-and-pole", about="nearest")
    assert summary["growth_rates_per_s"] == approx([math.sqrt(1.5 * G), 0])
    assert summary["frequencies_rad_s"] == [0, 0]


def test_each_mode_has_its_own_damping():
    lagrangian = "(x'^2 + y'^2 + z'^2 - x^2 - 4*y^2 - 9*z^2)/2"
    keys = {"dissipation": "(2.5*x'^2 + 0.4*y'^2 - 0.2*z'^2)/2"} | dict.fromkeys("xyz", (1, 0))
    summary = modes(written(lagrangian=lagrangian, **keys))
    assert summary["frequencies_rad_s"] == approx([1, 2, 3])
    assert summary["damped_frequencies_rad_s"] == approx([0, 3.96**0.5, 8.99**0.5])
    assert summary["growth_rates_per_s"] == approx([-0.5, -0.2, 0.1])
    assert not summary["is_stable"]


def test_an_orbit_turns_where_its_effective_potential_meets_its_energy():
    found = kinebench.analyze("potential", "kepler-orbit")
    r, heights = found.columns.values()
    assert heights == approx(8 / r**2 - 10 / r)
    assert found.summary["turning_points"] == approx([1, 4])
    assert found.summary["minima"] == approx([1.6])
    found.save("well.png")
    assert imread("well.png").size


@pytest.mark.parametrize(
    ("potential", "spin", "turns", "maxima"),
    [
        ("-1/(3*r^3)", 1, [None, None], [1]),
        ("-1/r^4", 1, [None, 1], []),
        ("-1/r", 0, [None, 1], []),
        ("log(r)", 0, [None, 1], []),
    ],
)
def test_a_potential_ends_at_a_pole_that_the_motion_falls_into(potential, spin, turns, maxima):
    lagrangian = f"(r'^2 + r^2*a'^2)/2 - ({potential})"
    found = kinebench.analyze("potential", written(lagrangian=lagrangian, r=(1, 0), a=(0, spin)))
    assert found.summary["turning_points"] == approx(turns)
    assert (found.summary["falls_to"], found.summary["minima"]) == ([0], [])
    assert found.summary["maxima"] == approx(maxima) and found.columns["r"].min() > 0


def test_a_corner_of_a_potential_is_no_pole():
    found = kinebench.analyze("potential", written(lagrangian="x'^2/2 - abs(x)", x=(1, 0))).summary
    assert found["turning_points"] == approx([-1, 1]) and found["minima"] == approx([0], abs=1e-5)


@pytest.mark.parametrize(("radius", "least"), [("r", 0), ("(0.4 + r)", -0.4)])
def test_a_map_of_the_potential_has_no_radius_below_zero(radius, least):
    lagrangian = f"r'^2/2 + {radius}^2*a'^2/2 + {radius}*cos(a) - 2*(r - 1)^2"
    found = kinebench.analyze("potential", written(lagrangian=lagrangian, r=(1.2, 0), a=(0.5, 0)))
    assert found.columns["r"].min() == approx(least, abs=1e-9)
    assert found.columns["r"].max() > 1.2


def test_two_coordinates_get_a_map_of_the_potential():
    found = kinebench.analyze("potential", three_bodies(0.1, 0.5, 0.5))
    x, y, heights = found.columns.values()
    pull = 0.9 / np.hypot(x + 0.1, y) + 0.1 / np.hypot(x - 0.9, y)
    assert heights == approx(-(x**2 + y**2) / 2 - pull)
    found.save("map.png")
    assert imread("map.png").size


@pytest.mark.parametrize("spin", [2, 3])
def test_a_sleeping_top_in_two_tilts_is_stable_if_it_is_fast(spin):
    turns = [{"x": "a"}, {"z": "b"}, {"y": "c"}]
    top = {"on": "tip", "y": 1, "mass": 1, "inertia": [1, 1.2, 1]}
    points = {"tip": {"rotations": turns}, "top": top}
    summary = modes(written(points, gravity=1, a=(0, 0), b=(0, 0), c=(0, spin)))
    root = 1j * (1.2 * spin + np.sqrt(complex((1.2 * spin) ** 2 - 8))) / 4
    assert min(abs(complex(*x) - root) for x in summary["eigenvalues_per_s"]) < 1e-9
    assert summary["is_stable"] == (1.2 * spin > math.sqrt(8))


def coin(lean=0, turning=0, rolling=0):
    starts = {"theta.start": lean, "phi.rate": turning, "psi.rate": rolling}
    return {"set": {f"coordinates.{key}": value for key, value in starts.items()}}


@pytest.mark.parametrize("rolling", [3, 20])
def test_an_upright_coin_needs_a_speed_of_the_root_of_g_r_over_three(rolling):
    summary = modes("rolling-coin", **coin(rolling=rolling))
    root = np.sqrt(complex(0.8 * G / 0.12 - 2.4 * rolling**2))
    assert complex(*max(summary["eigenvalues_per_s"])) == approx(root, rel=1e-8)
    assert summary["is_stable"] == (rolling**2 > G / 0.36)


def test_a_coin_that_rolls_in_a_circle_wobbles_as_a_run_does():
    found = kinebench.analyze("modes", "rolling-coin")
    *free, wobble = found.summary["frequencies_rad_s"]
    nudged = {"coordinates.theta.rate": 1e-4, "stop_when": "theta' = 0"}
    quarter = kinebench.run("rolling-coin", set=nudged).summary["simulated_s"]
    assert (free, wobble) == ([0, 0], approx(math.pi / 2 / quarter, rel=1e-4))
    assert list(found.summary["shapes"][2]) == ["phi", "theta", "psi"]


def test_a_coin_that_leans_too_far_for_its_speed_is_told_so():
    with pytest.raises(kinebench.InputError, match=r"forces on theta do not balance\. The nearest"):
        modes("rolling-coin", **coin(0.3, 0, 20))
    found = modes("rolling-coin", about="nearest", **coin(0.3, 0, 20))
    lean, rates = found["equilibrium"]["theta"], found["steady_rates"]
    pulls = 6 * rates["psi"] * rates["phi"] - 5 * rates["phi"] ** 2 * math.sin(lean)
    assert 0.12 * pulls == approx(4 * G * math.tan(lean))


@pytest.mark.parametrize("speed", [1, -1])
def test_a_sleigh_is_stable_only_with_its_mass_ahead(speed):
    starts = {"coordinates.x.rate": speed, "coordinates.theta.rate": 0}
    growths = modes("chaplygin-sleigh", set=starts)["growth_rates_per_s"]
    assert sorted(growths, key=abs) == approx([0, 0, -0.5 * speed / 0.75])


def test_a_wheel_on_a_spring_swings_with_its_rolling_inertia():
    lagrangian = "x'^2/2 + a'^2/16 - 3*x^2"
    summary = modes(written(lagrangian=lagrangian, constraints="x' = a'/2", x=(1, 2), a=(0, None)))
    assert summary["frequencies_rad_s"] == approx([2])
    assert summary["shapes"] == [approx({"x": 1, "a": 2})]
