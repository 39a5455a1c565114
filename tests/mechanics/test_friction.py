"""Dry friction and rolling, against closed forms and SciPy."""

from math import atan, cos, exp, hypot, pi, sin, sqrt, tan

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from tests.mechanics.systems import (
    PARTICLE,
    SLIDER,
    G,
    body,
    both_methods,
    failure,
    final,
    refusal,
    solve,
    times_of,
    written,
)
from tests.support import json_of

pytestmark = pytest.mark.usefixtures("folder")


def rough(holds, **keys):
    return {"holds": holds, "friction": "mu", **keys}


@both_methods
@pytest.mark.parametrize(("start", "swings"), [(1.05, 5), (0.39, 2), (0.05, 0)])
def test_a_spring_with_dry_friction_stops_within_its_dead_band(start, swings, method):
    keys = {"potential": "x^2/2", "forces": {"x": "-0.1*sign(x')"}, "method": method}
    result = solve(SLIDER, 30, x=(start, 0), **keys)
    assert times_of(result, "stick") == approx([swings * pi] if swings else [], abs=1e-7)
    assert final(result, "x") == approx((start - 0.2 * swings) * (-1) ** swings, abs=1e-8)
    assert final(result, "x_dot") == 0


@pytest.mark.parametrize(
    "keys",
    [
        {"forces": {"x": "-2*x'/abs(x')"}},
        {"forces": {"x": "2*sign(-3*x')"}},
        {"forces": {"x": "-2*A.x'/sqrt(A.x'^2 + A.y'^2)"}},
        {"dissipation": "2*abs(x')"},
    ],
)
def test_each_way_to_write_friction_sticks(keys):
    assert final(solve(SLIDER, x=(0, 4), **keys), "x", "x_dot") == approx((4, 0))


def test_drag_beside_friction_does_not_stir_what_has_stuck():
    result = solve(SLIDER, x=(0, 1), forces={"x": "-sign(x') - x'*abs(x')"})
    assert times_of(result, "stick") == approx([pi / 4])
    assert final(result, "x") == approx(np.log(2) / 2)


@pytest.mark.parametrize("mu", [0.7, tan(0.5), 0.3])
def test_a_block_slides_only_down_a_slope_steeper_than_its_friction(mu):
    keys = {"constraints": [rough("y >= -tan(0.5)*x")], "parameters": {"mu": mu}}
    result = solve(PARTICLE, 2, x=(0, 0), y=(0, 0), **keys)
    along = 2 * G * max(sin(0.5) - mu * cos(0.5), 0)
    assert final(result, "x", "y") == approx((along * cos(0.5), -along * sin(0.5)), abs=1e-10)
    assert final(result, "constraint1_normal") == approx(G * cos(0.5))
    assert abs(final(result, "constraint1_friction")) == approx(G * min(sin(0.5), mu * cos(0.5)))


def test_a_growing_push_breaks_static_friction_and_then_meets_kinetic():
    keys = {"constraints": [rough("y >= 0", static_friction=0.5)], "parameters": {"mu": 0.3}}
    result = solve(PARTICLE, 6, x=(0, 0), y=(0, 0), forces={"x": "t"}, **keys)
    free = 0.5 * G
    assert times_of(result, "slip") == approx([free])
    assert final(result, "x_dot") == approx((36 - free**2) / 2 - 0.3 * G * (6 - free))


def test_a_block_on_a_belt_sticks_and_slips_by_turns():
    floor = rough("y >= 0", static_friction=0.5, slip="x' - 1")
    keys = {"constraints": [floor], "parameters": {"mu": 0.3}, "potential": "x^2/2"}
    result = solve(PARTICLE, 20, x=(0, 1), y=(0, 0), **keys)
    excess = 0.2 * G
    sliding = 2 * pi - 2 * atan(excess)
    period = sliding + 2 * excess
    assert times_of(result, "slip") == approx([0.5 * G, 0.5 * G + period], abs=1e-8)
    assert times_of(result, "stick") == approx(0.5 * G + sliding + np.array([0, period]), abs=1e-8)


@pytest.mark.parametrize("is_by_forces", [False, True])
def test_a_bead_on_a_rough_hoop(is_by_forces):
    speed = "sqrt(x'^2 + y'^2)"
    forces = {q: f"-mu*abs(constraint1_force)*{q}'/{speed}" for q in "xy"}
    keys = {"forces": forces} if is_by_forces else {}
    hoop = "x^2 + y^2 = 1" if is_by_forces else rough("x^2 + y^2 = 1")
    keys |= {"constraints": [hoop], "parameters": {"mu": 0.2}, "stop_when": "x = 0"}
    square = 2 * G * (1 - 2 * 0.04 - 0.6 * exp(-0.2 * pi)) / (1 + 4 * 0.04)
    assert final(solve(PARTICLE, x=(1, 0), y=(0, 0), **keys), "x_dot") == approx(-sqrt(square))


@pytest.mark.parametrize("is_by_forces", [False, True])
def test_a_bowling_ball_rolls_at_five_sevenths_of_its_speed(is_by_forces):
    keys = {"constraints": [rough("y >= 0.1", slip="x' + 0.1*a'")]}
    if is_by_forces:
        rubs = "-mu*constraint1_force*sign(x' + 0.1*a')"
        keys = {"constraints": ["y >= 0.1"], "forces": {"x": rubs, "a": f"0.1*{rubs}"}}
    result = solve(body(0.004), x=(0, 7), y=(0.1, 0), a=(0, 0), parameters={"mu": 0.2}, **keys)
    assert times_of(result, "stick") == approx([2 / (0.2 * G)])
    assert final(result, "x_dot", "a_dot") == approx((5, -50))


@pytest.mark.parametrize(("mu", "speed"), [(0.05, 3 - 0.05 * 1.5 * sqrt(2 * G)), (0.5, 3 * 5 / 7)])
def test_a_bounce_turns_speed_into_spin(mu, speed):
    keys = {"constraints": [rough("y >= 0.1", slip="x' + 0.1*a'", restitution=0.5)]}
    result = solve(body(0.004), 0.6, x=(0, 3), y=(1.1, 0), a=(0, 0), parameters={"mu": mu}, **keys)
    assert final(result, "x_dot") == approx(speed)


@pytest.mark.parametrize(("share", "stands"), [(1.001, True), (0.999, False)])
def test_a_ladder_with_friction_at_both_ends_stands_down_to_its_limit(share, stands):
    ends = {
        "foot": {"x": "x + cos(a)", "y": "y - sin(a)"},
        "top": {"x": "x - cos(a)", "y": "y + sin(a)"},
    }
    keys = {"constraints": [rough("foot.y >= 0"), rough("top.x >= 0")], "parameters": {"mu": 0.4}}
    angle = share * atan((1 - 0.16) / 0.8)
    result = solve(body("1/3") | ends, 1, a=(angle, 0), x=(None, 0), y=(None, 0), **keys)
    assert (abs(final(result, "a") - angle) < 1e-12) == stands


@pytest.mark.parametrize(("mu", "kind", "push"), [(0.3, "slip", 0.3), (0.8, "lift-off", 0.5)])
def test_a_pushed_box_slides_or_tips(mu, kind, push):
    corners = {
        name: {"x": f"x + {s}*cos(a) + 2*sin(a)", "y": f"y + {s}*sin(a) - 2*cos(a)"}
        for name, s in (("L", "(-1)"), ("R", "1"))
    }
    keys = {"constraints": [rough("L.y >= 0"), rough("R.y >= 0")], "parameters": {"mu": mu}}
    keys |= {"x": (0, 0), "y": (2, 0), "a": (0, 0), "forces": {"x": "t"}}
    first = solve(body("5/3") | corners, 5.5, **keys).summary["events"][0]
    assert (first["kind"], first["time_s"]) == (kind, approx(push * G))


def planar(slips):
    speed = f"sqrt(({slips[0]})^2 + ({slips[1]})^2)"
    return [f"-mu*({each})/{speed}" for each in slips]


def test_a_puck_sent_across_a_slope_stops_where_theory_says():
    """With μ = k·tan α, it stops after k·v/((k² − 1)·g·sin α)."""
    across, down = planar(["x'", "y'"])
    keys = {"forces": {"x": across, "y": f"1 {down}"}, "parameters": {"mu": 2}, "gravity": 0}
    result = solve(PARTICLE, 3, x=(0, 3), y=(0, 0), **keys)
    assert times_of(result, "stick") == approx([2], abs=1e-6)
    assert final(result, "x", "y", "y_dot") == approx((36 / 15, 9 / 12, 0), abs=1e-7)


def test_a_coin_slides_off_a_turntable_that_speeds_up():
    def newton(t, s):
        u, v = s[2] + t * s[1], s[3] - t * s[0]
        return [s[2], s[3], -2 * u / hypot(u, v), -2 * v / hypot(u, v)]

    forces = dict(zip("xy", planar(["x' + t*y", "y' - t*x"]), strict=True))
    result = solve(PARTICLE, 2, x=(1, 0), y=(0, 0), forces=forces, parameters={"mu": 2}, gravity=0)
    assert times_of(result, "slip") == approx([3**0.25])
    state = [result.trace[name][75] for name in ("x", "y", "x_dot", "y_dot")]
    expected = solve_ivp(newton, (1.5, 2), state, "DOP853", rtol=1e-11, atol=1e-12).y[:2, -1]
    assert final(result, "x", "y") == approx(expected, abs=1e-7)


@pytest.mark.parametrize("spin", [0, -4])
def test_painleves_rod_is_named_and_not_guessed(spin):
    tip = {"P": {"x": "x - cos(a)", "y": "y - sin(a)"}}
    keys = {"constraints": [rough("P.y >= 0")], "parameters": {"mu": 3}, "x": (0, -20)}
    message, _ = failure(body("1/3") | tip, a=(1.1, spin), y=(None, spin * cos(1.1)), **keys)
    assert "at 0 s, the contact has no unique answer" in message


def test_a_rod_that_slides_into_the_paradox_keeps_its_run_so_far():
    tip = {"P": {"x": "x - cos(a)", "y": "y - sin(a)"}}
    keys = {"constraints": [rough("P.y >= 0")], "parameters": {"mu": 3}, "x": (0, -300)}
    message, result = failure(body("1/3") | tip, a=(0.4, 1), y=(None, cos(0.4)), **keys)
    assert "Painlevé" in message
    a = final(result, "a")
    assert 1 + 3 * cos(a) ** 2 - 9 * sin(a) * cos(a) == approx(0, abs=0.01)


def test_a_pose_that_no_force_fits_shows_none():
    points = body("1/12") | {"tip": {"x": "x - cos(a)/2", "y": "y - sin(a)/2"}}
    floor = {"holds": "tip.y >= 0", "friction": 2, "slip": "tip.x'"}
    starts = {"x": (0, -3), "y": (sin(1.1) / 2, 0), "a": (1.1, 0)}
    message, result = failure(points, constraints=[floor], restitution=0, **starts)
    assert "Painlevé" in message
    assert final(result, "constraint1_normal", "a") == (None, approx(1.1))


def test_a_coin_that_breaks_free_on_a_turntable_agrees_with_scipy():
    """The table turns by t². In its frame, the slip starts along the load, as 0.2·Ω·δ²."""

    def slopes(t, state):
        (x, y, u, v), spin = state, 2 * t
        drag = 0.3 * G / hypot(u, v)
        along = spin**2 * x + 2 * spin * v + 2 * y - drag * u
        return u, v, along, spin**2 * y - 2 * spin * u - 2 * x - drag * v

    spin, late = ((3 * G) ** 2 - 4) ** 0.25, 1e-3
    share = 0.2 * spin * late**2 / hypot(spin**2, 2)
    start = [0.1, 0, share * spin**2, -2 * share]
    solved = solve_ivp(slopes, (spin / 2 + late, 3.2), start, "LSODA", rtol=1e-11, atol=1e-15)
    x, y = solved.y[:2, -1]
    table = {"holds": "z >= 0", "friction": 0.3, "slip": ["x' + 2*t*y", "y' - 2*t*x"]}
    keys = {"lagrangian": f"(x'^2 + y'^2 + z'^2)/2 - {G}*z", "constraints": [table]}
    result = solve(seconds=3.2, x=(0.1, 0), y=(0, 0), z=(0, 0), **keys)
    assert final(result, "x") == approx(x * cos(3.2**2) - y * sin(3.2**2), abs=2e-8)


def test_a_body_that_is_heavier_one_way_breaks_free_along_its_load():
    """SciPy gets a friction that is smooth below a speed of 1e-9."""

    def slopes(t, state):
        u, v = state[2:]
        speed = hypot(u, v, 1e-9)
        return u, v, 0.6 - u / speed, (t**3 - v / speed) / 4

    solved = solve_ivp(slopes, (0, 2), [0] * 4, "Radau", rtol=1e-9, atol=1e-13)
    speed = "sqrt(x'^2 + y'^2)"
    forces = {"x": f"0.6 - x'/{speed}", "y": f"t^3 - y'/{speed}"}
    result = solve(seconds=2, lagrangian="x'^2/2 + 2*y'^2", forces=forces, x=(0, 0), y=(0, 0))
    assert times_of(result, "slip") == approx([0.8 ** (1 / 3)])
    assert final(result, "x", "y") == approx(solved.y[:2, -1], abs=1e-7)


@pytest.mark.parametrize(
    ("constraint", "words"),
    [
        ({"holds": "y >= h"}, "h is in kg, and y is in m"),
        ({"holds": "y >= 0.1", "friction": 0.3, "slip": "x' + a'"}, "x_dot is in m·s^-1"),
    ],
)
def test_a_contact_that_adds_unlike_units_is_refused(constraint, words):
    starts = {"x": ("0 m", 1), "y": ("1 m", 0), "a": ("0 deg", 0)}
    keys = {"constraints": [constraint], "parameters": {"h": "0.2 kg"}}
    assert words in refusal(body(0.004), **keys, **starts)


def test_a_contact_in_polar_coordinates_is_derived_plainly():
    points = {"C": {"x": "r*sin(a)", "y": "r*cos(a)", "mass": 1}}
    dome = {"holds": "r >= 1", "friction": 0.3, "slip": "r*a'", "restitution": 0}
    steps = json_of("derive", written(points, constraints=[dome], r=(1, 0), a=(0.1, 0)))["steps"]
    assert "impact: jump(r′) = −r′" in steps[-1]["lines"]
    assert "√" not in str(steps)


def test_friction_on_a_turning_body_must_say_what_slides():
    keys = {"constraints": [rough("y >= 0.1")], "parameters": {"mu": 0.2}}
    assert "slip = " in refusal(body(0.004), x=(0, 1), y=(0.1, 0), a=(0, 0), **keys)


def test_a_force_that_is_not_linear_in_a_reaction_is_refused():
    keys = {"constraints": ["y = 0"], "forces": {"x": "-constraint1_force^2"}}
    assert "only as a factor" in refusal(PARTICLE, x=(0, 0), y=(0, 0), **keys)


def test_a_steered_disc_rolls_round_a_circle():
    keys = {"constraints": ["x' = phi'*cos(a)/2", "y' = phi'*sin(a)/2"]}
    keys |= {"lagrangian": "(x'^2 + y'^2)/2 + phi'^2/16 + a'^2/32"}
    result = solve(phi=(0, 2), a=(0, 1), x=(0, None), y=(0, None), **keys)
    assert final(result, "x", "y") == approx((sin(10), 1 - cos(10)), abs=1e-8)
    assert result.summary["warnings"] == []


def test_a_turning_skate_on_a_slope_traces_a_cycloid_and_gets_no_lower():
    keys = {"constraints": ["x'*cos(a) + y'*sin(a) = 0"], "x": (0, 0), "y": (0, 0), "a": (0, 2)}
    trace = solve(body(1), **keys).trace
    assert trace["y"] == approx(-G / 8 * np.sin(2 * trace["time_s"]) ** 2, abs=1e-8)
