"""Runs against closed forms and SciPy, on the kinds of motion that trip solvers up."""

import math
from functools import cache

import numpy as np
import pytest
import tomlkit
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.special import ellipk

import kinebench
from tests.mechanics.functions import FUNCTIONS
from tests.mechanics.systems import both_methods

# θ, θ′, φ, φ′ by time, from hand-derived equations in quadruple precision.
REFERENCE = {
    "small": {
        0: (0.1, 0.0, 0.1, 0.0),
        1: (0.0576003018638, -0.0712144354699, 0.092727883218, -0.0271717621938),
        2: (-0.0088780879899, -0.0508835553031, 0.0223932061337, -0.1126169057473),
        5: (-0.0804712545309, 0.0363035445549, -0.0735336876927, 0.065225513367),
        10: (0.0308685823706, -0.0539676194689, 0.0055649846551, -0.1045554406352),
        20: (-0.0675568159203, -0.0081733159162, -0.1259998502677, -0.0620448554098),
    },
    "horizontal": {
        0: (1.5707963267948966, 0.0, 1.5707963267948966, 0.0),
        1: (1.0947758237349, -0.8712716820422, 1.5296231235039, -0.2204925844263),
        2: (0.2583780451443, -0.5002270014615, 0.5868421515793, -1.8191872356345),
        5: (-1.5918123016065, 0.4289770808433, -1.4179321100649, -0.2465761717205),
        10: (1.6791227973824, -0.4722520761894, 0.9931178064379, -0.223808151274),
        20: (0.7386215457201, -1.0191090300262, 1.7870692220142, -0.3340237892264),
    },
    "chaotic": {
        0: (2.0, 0.0, 2.5, 0.0),
        1: (1.5028737391205, -0.941506724763, 2.5609699009505, -0.0918206986153),
        2: (0.3766534088491, -0.8666395127185, 1.6113248930862, -2.0561675268388),
        5: (-2.6503301880809, -0.6420579230976, -0.91050692333, 0.2841677621409),
        10: (-0.8712137542378, 1.7426716633254, 0.4964656388322, -1.6363642705142),
        20: (4.4940559879145, 0.2416365535697, 3.3973251000738, 0.4904404139173),
    },
    "thrown": {
        0: (0.5, 1.5, -1.0, -2.0),
        1: (1.3173010471695, 0.4073227955478, -2.4632402678545, -1.3179236826471),
        2: (1.6025348528021, 0.208780676738, -3.7581840402791, -1.4124312830569),
        5: (-0.9346741281711, -0.2824542557837, -7.7457886331187, -2.2007718318577),
        10: (1.5742798487464, 1.3204722564868, -14.1847624571553, 0.0430696404758),
        20: (-1.401049755574, 1.0441334060642, -15.5381670960913, 0.0932466846376),
    },
}


@pytest.fixture
def solve(tmp_path):
    """Coordinates are given as name=(start, rate), and other keys as in a file."""

    def run(lagrangian=None, seconds=10, **keys):
        starts = {name: keys.pop(name) for name in list(keys) if isinstance(keys[name], tuple)}
        table = {"duration": seconds, **({"lagrangian": lagrangian} if lagrangian else {}), **keys}
        table["coordinates"] = {x: {"start": a, "rate": b} for x, (a, b) in starts.items()}
        path = tmp_path / "system.toml"
        path.write_text(tomlkit.dumps(table), encoding="utf-8")
        return kinebench.run(path)

    return run


def lab(name, seconds=100, **keys):
    theta, theta_dot, phi, phi_dot = REFERENCE[name][0]
    starts = {
        "theta": {"start": theta, "rate": theta_dot},
        "phi": {"start": phi, "rate": phi_dot},
    }
    return kinebench.run("double-pendulum", seconds=seconds, set={"coordinates": starts, **keys})


def lab_state(result, seconds):
    [row] = np.flatnonzero(result.trace["time_s"] == seconds)
    return [result.trace[name][row] for name in ("theta", "theta_dot", "phi", "phi_dot")]


def final(result, name="x"):
    return result.summary["final"][name]


def failure_of(solve, *arguments, **keys):
    with pytest.raises(kinebench.RunError) as caught:
        solve(*arguments, **keys)
    return str(caught.value), caught.value.result


def by_scipy(acceleration, start, seconds):
    def slopes(t, y):
        return y[1], acceleration(t, *y)

    return solve_ivp(slopes, (0, seconds), start, "DOP853", rtol=1e-12, atol=1e-13).y[0, -1]


@both_methods
@pytest.mark.parametrize("name", REFERENCE)
def test_reference_states(name, method):
    result = lab(name, 20, tolerance=1e-13, method=method)
    for seconds, state in REFERENCE[name].items():
        assert lab_state(result, seconds) == approx(state, abs=1e-6)


@both_methods
@pytest.mark.parametrize("decade", range(1, 16))
def test_level_start_at_every_tolerance(decade, method):
    result = kinebench.run(
        "double-pendulum", seconds=5, set={"tolerance": 10.0**-decade, "method": method}
    )
    allowed = max(30 * 10.0**-decade, 1e-12)
    assert lab_state(result, 5) == approx(REFERENCE["horizontal"][5], abs=allowed)


@cache
def truth(name):
    """Good to 1e-3 for longer than any of the runs that are held against it."""
    return lab(name, tolerance=1e-15, output_step=0.01).trace


@both_methods
@pytest.mark.parametrize("tolerance", [1e-2, 1e-4, 1e-6, 1e-8, 1e-11])
@pytest.mark.parametrize("name", REFERENCE)
def test_trusted_time_is_neither_late_nor_early(name, tolerance, method):
    keys = {"tolerance": tolerance, "method": method}
    fine = lab(name, output_step=0.01, **keys).trace
    errors = np.maximum(*(np.abs(fine[x] - truth(name)[x]) for x in ("theta", "phi")))
    doubtful, wrong = (fine["time_s"][errors > x].min(initial=100) for x in (1e-3, 1e-2))
    for output_step in (0.01, 0.1, 7, 100):
        trusted = lab(name, output_step=output_step, **keys).summary["trusted_until_s"]
        assert doubtful / 2 <= trusted <= wrong


@pytest.mark.parametrize("tolerance", [1e-13, 1e-14, 1e-15])
def test_trust_ends_where_rounding_takes_over(tolerance):
    result = lab("chaotic", tolerance=tolerance)
    assert abs(lab_state(result, 100)[2] - -6.2245087) > 1e-2
    assert 30 < result.summary["trusted_until_s"] < 70


def test_period_of_a_wide_swing(solve):
    period = 4 * float(ellipk(math.sin(3 / 2) ** 2))
    result = solve("x'^2/2 + cos(x)", 20, x=(3, 0), stop_when="x", tolerance=1e-13)
    assert result.summary["simulated_s"] == approx(period / 4, abs=1e-10)


@both_methods
@pytest.mark.parametrize(
    ("force", "impulse"),
    [
        ("100*exp(-((t-5)/0.01)^2)", 1.772454),
        ("1e5*exp(-((t-5)/1e-5)^2)", 1.772454),
        ("100*sech((t-5)/0.001)^2", 0.2),
        ("1/(1 + exp(-(t-5)/0.001))", 5),
        ("1/(2 + 2*exp(-(t-5)/0.001))", 2.5),
        ("sign(sin(40*t))", (128 * math.pi - 400) / 40),
        ("100/cosh((t-5)/0.01)^2", 2),
        ("50*(tanh((t-5)/0.001) - tanh((t-5.01)/0.001))", 1),
        ("100/(1 + ((t-5)/0.01)^4)", math.pi / math.sqrt(2)),
        ("100*max(0, 1 - abs(t-5)/0.01)", 1),
        ("50*(sign(t-5) - sign(t-5.01))", 1),
        ("100*2^(-((t-5)/0.01)^2)", math.sqrt(math.pi / math.log(2))),
        ("sin(pi*t/10)^100", 10 * math.comb(100, 50) / 2**100),
    ],
)
def test_a_short_pulse_is_felt(solve, force, impulse, method):
    result = solve("x'^2/2", x=(0, 0), forces={"x": force}, method=method)
    assert final(result, "x_dot") == approx(impulse, abs=1e-6)
    assert result.summary["trusted_until_s"] == 10


@both_methods
def test_a_thin_wall_is_not_jumped(solve, method):
    result = solve("x'^2/2 - exp(-((x-5)/0.001)^2)", x=(0, 1), method=method)
    assert final(result, "x_dot") == approx(-1, abs=1e-6)


@both_methods
@pytest.mark.parametrize("potential", ["abs(x)", "sqrt(x^2)", "max(x, -x)", "x*sign(x)"])
def test_a_kink(solve, potential, method):
    result = solve(f"x'^2/2 - {potential}", 2, x=(0.5, 0), method=method)
    assert final(result) == approx(-0.5, abs=1e-9)
    assert (result.summary["trusted_until_s"], result.summary["warnings"]) == (2, [])


@pytest.mark.parametrize(
    ("lagrangian", "speed"), [("x'^2/2 - sign(x - 1)", -1), ("(2 + sign(t - 1))*x'^2", 1 / 3)]
)
def test_a_jump_in_the_lagrangian_gives_its_impulse(solve, lagrangian, speed):
    assert final(solve(lagrangian, x=(0, 1)), "x_dot") == approx(speed)


@both_methods
@pytest.mark.parametrize("start", [(1, 0), (0, 1)])
@pytest.mark.parametrize(
    ("potential", "force"),
    [
        ("x^4", lambda x: -4 * x**3),
        ("x^n", lambda x: -4 * x**3),
        ("x^12", lambda x: -12 * x**11),
        ("abs(x)^2.5", lambda x: -2.5 * np.sign(x) * abs(x) ** 1.5),
        ("abs(x)^1.5", lambda x: -1.5 * np.sign(x) * abs(x) ** 0.5),
        ("(x^2)^1.25", lambda x: -2.5 * np.sign(x) * abs(x) ** 1.5),
        ("x^2/2 + max(0, -x)^2.5", lambda x: -x + 2.5 * max(0, -x) ** 1.5),
    ],
)
def test_a_power_whose_base_passes_through_zero(solve, potential, force, start, method):
    result = solve(f"x'^2/2 - ({potential})", x=start, parameters={"n": 4}, method=method)
    assert final(result) == approx(by_scipy(lambda t, x, v: force(x), start, 10), abs=1e-6)


@both_methods
@pytest.mark.parametrize("power", [0.5, 3, 8, 30])
def test_a_force_whose_first_terms_vanish(solve, power, method):
    result = solve("x'^2/2", 1, x=(0, 0), forces={"x": f"t^{power}"}, method=method)
    assert final(result, "x_dot") == approx(1 / (power + 1), abs=1e-8)


@both_methods
@pytest.mark.parametrize(
    ("seconds", "step", "rows"),
    [(0.3, 0.1, 4), (0.7, 0.1, 8), (2.1, 0.7, 4), (1, 0.3, 5), (1, 5, 2), (1, "1/3", 4)],
)
def test_the_trace_ends_exactly_at_the_end(solve, seconds, step, rows, method):
    trace = solve("x'^2/2 - x^2/2", seconds, x=(1, 0), output_step=step, method=method).trace
    assert (len(trace["time_s"]), trace["time_s"][-1]) == (rows, seconds)
    assert trace["x"] == approx(np.cos(trace["time_s"]), abs=1e-8)


@pytest.mark.parametrize("text", [each for each in FUNCTIONS if "sign" not in each])
def test_each_function_as_a_potential(solve, text):
    result = solve("x'^2/2", 0.1, x=(0.45, 1), potential=text.replace("U", "x"))
    energy = final(result, "x_dot") ** 2 / 2 + FUNCTIONS[text](final(result))
    assert energy == approx(0.5 + FUNCTIONS[text](0.45), abs=1e-8)
    assert final(result, "energy") == approx(energy)


def test_the_cut_of_atan2_is_crossed(solve):
    result = solve("x'^2/2", 4, x=(0, 0), forces={"x": "atan2(sin(t), cos(t))"})
    assert final(result, "x_dot") == approx((4 - 2 * math.pi) ** 2 / 2, abs=1e-7)


@both_methods
def test_damping_and_driving_are_in_the_balance(solve, method):
    keys = {"dissipation": "0.3*x'^2/2", "forces": {"x": "cos(2*t)"}, "method": method}
    result = solve("x'^2/2 - x^2/2", x=(1, 0), **keys)
    expected = by_scipy(lambda t, x, v: math.cos(2 * t) - x - 0.3 * v, (1, 0), 10)
    assert final(result) == approx(expected, abs=1e-8)
    assert result.summary["energy_drift"] < 1e-8 < 0.1 < np.ptp(result.trace["energy"])


@both_methods
def test_a_moving_support_by_an_angle_and_by_a_constraint(solve, method):
    expected = by_scipy(
        lambda t, x, v: -math.sin(x) + 0.9 * math.sin(3 * t) * math.cos(x), (0, 0), 10
    )
    keys = {"gravity": 1, "method": method}
    bob = {"x": "0.1*sin(3*t) + sin(a)", "y": "-cos(a)", "mass": 1}
    by_angle = solve(a=(0, 0), points={"A": bob}, **keys)
    rod = "(x - 0.1*sin(3*t))^2 + y^2 - 1"
    bob = {"x": "x", "y": "y", "mass": 1}
    by_rod = solve(x=(0, 0.3), y=(-1, 0), points={"A": bob}, constraints=[rod], **keys)
    for result in (by_angle, by_rod):
        assert final(result, "A_y") == approx(-math.cos(expected), abs=1e-8)
        assert result.summary["energy_drift"] < 1e-8


ON_A_ROD = {
    "points": {"A": {"x": "x", "y": "y", "mass": 2}},
    "gravity": 9.81,
    "constraints": ["x^2 + y^2 - 1"],
    "x": (1, 0),
    "y": (0, 0),
}


@both_methods
def test_a_constraint_does_not_drift(solve, method):
    trace = solve(seconds=500, tolerance=1e-6, method=method, **ON_A_ROD).trace
    assert np.abs(np.hypot(trace["x"], trace["y"]) - 1).max() < 1e-10


@both_methods
def test_the_tension_in_a_rod(solve, method):
    trace = solve(method=method, **ON_A_ROD).trace
    tension = 3 * 2 * 9.81 * -trace["y"]
    assert -trace["constraint1_force"] == approx(tension, abs=1e-5)
    assert trace["x_constraint_force"] == approx(-tension * trace["x"], abs=1e-5)


@both_methods
@pytest.mark.parametrize(
    ("start", "condition", "seconds"),
    [
        ((1, 0), "x", math.sqrt(2)),
        ((0, 3), "x", 6),
        ((0, 0), "x + 2", 2),
        ((0, 3), "x'", 3),
        ((0, 3), "x - 4.5 + 0.5e-8", 3 - 1e-4),
        ((0, 0), "t - 2.5", 2.5),
        ((0, 0), "abs(x) - 2", 2),
        ((0, 0), "sign(x + 2)", 2),
        ((0, 0), "sin(40*t) - 0.999", math.asin(0.999) / 40),
        ((0, 0), "1.999 - sin(t) - sin(t)^41", 1.5638940527974),
    ],
)
def test_a_stop_is_located_exactly(solve, start, condition, seconds, method):
    result = solve("x'^2/2 - x", x=start, stop_when=condition, method=method)
    end = result.trace["time_s"][-1]
    assert end == approx(seconds, abs=1e-9)
    assert result.summary["stopped"]
    assert result.summary["trusted_until_s"] == end
    assert np.all(np.diff(result.trace["time_s"]) > 0)


@both_methods
def test_a_stop_on_a_constraint(solve, method):
    result = solve(stop_when="x", method=method, **ON_A_ROD)
    assert final(result, "time_s") == approx(ellipk(0.5) / math.sqrt(9.81), abs=1e-8)
    assert (final(result), final(result, "y")) == approx((0, -1), abs=1e-8)


@both_methods
def test_smoothed_friction_runs_to_the_end(solve, method):
    keys = {"forces": {"x": "-0.1*tanh(x'/0.001)"}, "method": method}
    assert abs(final(solve("x'^2/2 - x^2/2", 30, x=(1.05, 0), **keys))) < 0.06


@both_methods
@pytest.mark.parametrize("drag", ["x'*abs(x')", "sign(x')*x'^2", "x'*sqrt(x'^2 + y'^2)"])
def test_quadratic_drag_from_rest(solve, drag, method):
    result = solve(
        "x'^2/2 + y'^2/2 - x", 3, x=(0, 0), y=(0, 0), forces={"x": f"-{drag}"}, method=method
    )
    assert final(result, "x_dot") == approx(-math.tanh(3), abs=1e-8)


@both_methods
@pytest.mark.parametrize("mass", [1e-30, 1e30])
@pytest.mark.parametrize(
    ("size", "rate"),
    [(1e-15, 1), (1e-20, 1), (1e-10, 1e14), (1e11, 2e-7), (1e-9, 1e-6), (1e20, 1e6)],
)
def test_tiny_and_huge_scales(solve, size, rate, mass, method):
    keys = {"parameters": {"m": mass, "w": rate}, "output_step": 1 / rate, "method": method}
    result = solve("m*(x'^2 - w^2*x^2)/2", 20 / rate, x=(size, 0), **keys)
    assert final(result) / size == approx(math.cos(20), abs=1e-7)
    assert result.summary["trusted_until_s"] == result.summary["simulated_s"]


def test_neptune_in_polar_coordinates(solve):
    rate = math.sqrt(1.3e20 / 4.5e12**3)
    keys = {"r": (4.5e12, 0), "a": (0, rate), "output_step": 1e7}
    result = solve("r'^2/2 + r^2*a'^2/2 + 1.3e20/r", 5e9, **keys)
    assert final(result, "a") == approx(5e9 * rate)


@both_methods
def test_a_small_coordinate_beside_a_large_one(solve, method):
    result = solve("x'^2/2 + y'^2/2 - y^2/2", 20, x=(0, 1), y=(1e-9, 0), method=method)
    assert final(result, "y") / 1e-9 == approx(math.cos(20), abs=1e-3)
    assert result.summary["trusted_until_s"] == 20


@both_methods
@pytest.mark.parametrize(
    ("lagrangian", "start", "seconds", "cause"),
    [
        ("x'^2/2 + x^4/2", (1, 1), 1, "blows up"),
        ("x'^2/2 + 1/x", (1, 0), math.pi / 8**0.5, "blows up|collapses"),
        ("x'^2/2 - 0.001*x^1.5", (0.001, -1), 0.001, "no value"),
        ("x^2*x'^2/2", (1, -1), 0.5, "blows up|collapses"),
    ],
)
def test_a_breakdown_keeps_the_run_so_far(solve, lagrangian, start, seconds, cause, method):
    message, result = failure_of(solve, lagrangian, x=start, method=method)
    assert any(each in message for each in cause.split("|"))
    assert f"at {final(result, 'time_s'):.9g} s" in message
    assert final(result, "time_s") == approx(seconds, rel=1e-5)
    assert len(result.trace["x"]) >= seconds / 0.02
    assert np.isfinite(result.trace["x"]).all()


@both_methods
def test_growth_past_the_largest_number(solve, method):
    message, result = failure_of(solve, "x'^2/2 + x^2/2", 1000, x=(1, 0), method=method)
    assert "blows up" in message
    assert final(result, "time_s") > 300


def test_a_run_of_too_many_steps_is_given_up_early(solve):
    message, result = failure_of(solve, "x'^2/2 - x^2/2", 1e9, x=(1, 0), output_step=1e6)
    assert "20,000,000 steps" in message
    assert result.summary["steps"] < 1_000_000


@pytest.mark.parametrize(
    ("stiffness", "keys"),
    [("1e8*exp(-t/10)", {}), ("1e6*x^2", {"dissipation": "x'^2/20"})],
    ids=["ageing", "damped"],
)
def test_a_fast_start_that_dies_away_is_not_given_up(solve, stiffness, keys):
    lagrangian = f"x'^2/2 - (1 + {stiffness})*x^2/2"
    result = solve(lagrangian, 1e5, x=(3, 0), output_step=1e3, **keys)
    assert result.summary["simulated_s"] == 1e5


def test_a_stop_condition_may_have_any_time_to_come(solve):
    result = solve("x'^2/2 - x^2/2", 1e9, x=(1, 0), output_step=1e6, stop_when="t = 5e5")
    assert result.summary["simulated_s"] == approx(5e5)
