"""Columns with no unit: the data decide, or the fit asks, or the unit does not matter."""

import math
import re
from functools import cache

import numpy as np
import pytest

import kinebench
from benchmarks.fit import TRUTH, own_trace, write_log
from benchmarks.fit_intervals import G, solved
from kinebench import InputError

TIME = np.arange(0, 6, 0.02)
SPEED = "robot.motor.no_load_speed"
SPRING = """
potential = "k*x^2/2 + c*x^4/4"
parameters = { k = 5, c = 0 }
coordinates.x = { start = 0.1 }
points.A = { x = "x", y = 0, mass = 0.2 }
"""


def swing(degrees):
    """The angle and the rate of a pendulum 0.7 m long."""
    return solved(lambda t, y: (y[1], -G / 0.7 * math.sin(y[0])), (math.radians(degrees), 0), TIME)


def blurred(values, share):
    return values + share * np.std(values) * np.random.default_rng(0).normal(size=len(values))


def fit(folder, target, free, columns, time=TIME, **options):
    log = write_log(folder / "log.csv", {"t": time, **columns})
    return kinebench.fit(target, log, free=free, **options).summary


def answer(question, unit):
    """The options that the message offers for a unit."""
    offers = str(question.value).partition(" Add ")[2].split(" or ")
    return dict(re.findall('--column "(.*?)=(.*?)"', next(x for x in offers if f"({unit})" in x)))


@pytest.mark.parametrize(
    ("degrees", "unit"),
    [(0.5, "deg"), (2, "deg"), (6, "deg"), (40, "deg"), (30, "rad"), (115, "rad")],
)
def test_a_swings_shape_tells_its_unit(folder, degrees, unit):
    theta = swing(degrees)[0] * (180 / math.pi if unit == "deg" else 1)
    summary = fit(folder, "simple-pendulum", "l", {"theta": blurred(theta, 3e-4)})
    assert summary["values"]["l"]["value"] == pytest.approx(0.7, rel=1e-3)
    assert ("unit of theta is deg" in " ".join(summary["remarks"])) == (unit == "deg")


@pytest.mark.parametrize(("degrees", "unit"), [(0.7, "deg"), (40, "rad")])
def test_a_swing_too_noisy_to_tell_is_asked_and_the_answer_settles_it(folder, degrees, unit):
    theta = blurred(swing(degrees)[0] * (180 / math.pi if unit == "deg" else 1), 0.05)
    with pytest.raises(InputError, match="suit both rad and deg, which give l = ") as question:
        fit(folder, "simple-pendulum", "l", {"theta": theta})
    answered = kinebench.fit("simple-pendulum", "log.csv", free="l", columns=answer(question, unit))
    assert answered.spec.parameters["l"] == pytest.approx(0.7, rel=0.005)


def test_where_both_units_give_one_value_the_interval_holds_both(folder):
    summary = fit(folder, "simple-pendulum", "l", {"theta": blurred(swing(0.1)[0] * 57.3, 0.002)})
    found = summary["values"]["l"]
    assert found["low"] < 0.7 < found["high"] < 1.005 * found["low"]
    assert "do not depend on the unit of theta" in summary["remarks"][0]


def test_a_rate_and_a_point_get_units_of_their_own(folder):
    theta, rate = swing(25)
    columns = {"theta (deg)": np.degrees(theta), "theta_dot": rate, "A_x": 70 * np.sin(theta)}
    summary = fit(folder, "simple-pendulum", "l", {k: blurred(x, 0.01) for k, x in columns.items()})
    assert summary["values"]["l"]["value"] == pytest.approx(0.7, rel=1e-3)
    assert summary["remarks"] == ["log.csv: The data show that the unit of A_x is cm."]


def test_pixels_are_not_taken_for_millimetres(folder):
    with pytest.raises(InputError, match='"A_x" needs a unit'):
        columns = {"theta (rad)": swing(30)[0], "A_x": 620 * np.sin(swing(30)[0])}
        fit(folder, "simple-pendulum", "l g", {k: blurred(x, 0.01) for k, x in columns.items()})


def test_a_length_is_asked_only_if_a_value_depends_on_its_unit(folder):
    (folder / "spring.toml").write_text(SPRING, "utf-8")
    linear = {"x": blurred(4 * np.cos(math.sqrt(8 / 0.2) * TIME), 0.01)}
    found = fit(folder, "spring.toml", "k", linear)["values"]["k"]
    assert found["value"] == pytest.approx(8, rel=1e-3)
    x = solved(lambda t, y: (y[1], -(8 * y[0] + 3e4 * y[0] ** 3) / 0.2), (0.01, 0), TIME)[0]
    with pytest.raises(InputError, match="which give c = "):
        fit(folder, "spring.toml", "k c", {"x": 100 * x}, params={"c": 100})


@pytest.mark.parametrize("name", ["run.csv", "run.mcap"])
def test_our_own_files_are_never_asked_about(folder, name):
    (folder / "spring.toml").write_text(SPRING, "utf-8")
    kinebench.run("spring.toml", params={"k": 8, "c": 300}, seconds=4).save(name)
    summary = kinebench.fit("spring.toml", name, free="k c", params={"c": 100}).summary
    assert summary["values"]["c"]["value"] == pytest.approx(300, rel=1e-3)
    assert not any("unit" in each for each in summary["remarks"])


def test_a_check_in_another_unit_is_read_in_its_own(folder):
    write_log(folder / "check.csv", {"t": TIME, "theta": np.degrees(swing(2)[0])})
    summary = fit(folder, "simple-pendulum", "l", {"theta": swing(60)[0]}, check="check.csv")
    assert summary["check_rms"] < 1e-5


@cache
def curve():
    return own_trace(3)


def fit_robot(folder, columns, free=SPEED, **options):
    commands = {name: curve()[name] for name in ("m1", "m2", "m3")}
    guess = TRUTH | {SPEED: "600 rpm"}
    return fit(folder, "entry", free, commands | columns, curve()["time_s"], set=guess, **options)


@pytest.mark.parametrize(
    ("sizes", "unit"),
    [
        ({"heading": ("heading_deg", math.pi / 180)}, "rad"),
        ({"heading": ("heading_deg", 1)}, "deg"),
        ({"omega": ("omega_dps", math.pi / 180)}, "rad/s"),
        ({"x": ("x_m", 100), "y": ("y_m", 100), "heading_deg": ("heading_deg", 1)}, "cm"),
        ({"wheel1": ("wheel1_rpm", 1), "heading_deg": ("heading_deg", 1)}, "rpm"),
    ],
    ids=["radians", "degrees", "turn rate", "centimetres", "wheel"],
)
def test_a_robots_motion_tells_its_units(folder, sizes, unit):
    columns = {name: blurred(size * curve()[x], 0.002) for name, (x, size) in sizes.items()}
    summary = fit_robot(folder, columns)
    assert summary["values"][SPEED]["value"] == pytest.approx(54, rel=0.01)
    assert summary["remarks"][0].endswith(f" is {unit}.")


def test_a_balls_track_that_suits_two_units_is_asked_whatever_the_commands(folder):
    time = np.arange(0, 3, 1 / 30)
    way = 100 * (1.5 * time - 0.045 * G * time**2 / 2)
    columns = {"ball_x": 0.6 * way, "ball_y": 0.8 * way, "m1": np.full(len(time), 255)}
    with pytest.raises(InputError, match='"ball_x" needs a unit') as question:
        fit(folder, "entry", "ball.rolling_resistance", columns, time)
    answered = kinebench.fit(
        "entry", "log.csv", free="ball.rolling_resistance", columns=answer(question, "cm")
    )
    assert answered.spec.ball.rolling_resistance == pytest.approx(0.045, rel=0.01)


@pytest.mark.parametrize(("unit", "size"), [("m", 1), ("cm", 0.01), ("in", 0.0254), ("ft", 0.3048)])
def test_a_roll_cannot_show_its_scale(folder, unit, size):
    time, free = np.arange(0, 3, 1 / 30), "ball.rolling_resistance"
    columns = {"ball_x": blurred((0.7 * time - 0.02 * G * time**2 / 2) / size, 0.003)}
    with pytest.raises(InputError, match='"ball_x" needs a unit') as question:
        fit(folder, "entry", free, columns, time)
    for named in re.search(r"suit both (.+?) and (.+?),", str(question.value)).groups():
        assert answer(question, named) == {"ball_x": f"ball_x ({named})"}
    answered = kinebench.fit("entry", "log.csv", free=free, columns=answer(question, unit))
    assert answered.spec.ball.rolling_resistance == pytest.approx(0.02, rel=0.02)


def test_a_robots_track_in_feet_is_not_taken_for_metres(folder):
    columns = {x: blurred(curve()[f"{x}_m"] / 0.3048, 0.002) for x in "xy"}
    summary = fit_robot(folder, columns | {"heading_deg": curve()["heading_deg"]})
    assert summary["values"][SPEED]["value"] == pytest.approx(54, rel=0.01)
    assert summary["remarks"][0].endswith("unit of x, y is ft.")


def test_a_unit_that_only_the_size_tells_is_not_said_to_be_shown(folder):
    columns = {"heading_deg": curve()["heading_deg"], "vx": curve()["vx_mps"]}
    remarks = fit_robot(folder, columns)["remarks"]
    assert remarks[0] == "log.csv: Only m/s suits the size of the numbers in vx."


def test_a_wide_interval_does_not_make_two_values_the_same(folder):
    # The two units give lengths 3 % apart, and the noise leaves more doubt than that.
    rows = slice(0, 60, 2)
    theta = blurred(swing(40)[0][rows], 0.25)
    with pytest.raises(InputError, match="suit both rad and deg, which give l = "):
        fit(folder, "simple-pendulum", "l", {"theta": theta}, TIME[rows])
    found = kinebench.fit("simple-pendulum", "log.csv", free="l", columns={"theta": "theta (rad)"})
    assert found.summary["values"]["l"]["high"] > 1.04 * found.summary["values"]["l"]["value"]


def test_a_failed_fit_asks_for_the_unit_and_turns_the_sign(folder):
    known = {x: curve()[x] for x in ("time_s", "m1", "m2", "m3", "wheel1_rpm")}
    log = write_log(folder / "log.csv", known | {"alpha": -np.radians(curve()["heading_deg"])})

    def fit_with(columns):
        return kinebench.fit("entry", log, free=SPEED, set=TRUTH, columns=columns)

    with pytest.raises(InputError, match=r'"alpha" needs a unit.*model: alpha') as question:
        fit_with({"alpha": "yaw"})
    answered = fit_with(answer(question, "-1 rad"))
    assert answered.summary["values"][SPEED]["value"] == pytest.approx(54, rel=0.01)
    with pytest.raises(kinebench.RunError, match=re.escape('so: "alpha=yaw (-1 rad)".')):
        fit_with({"alpha": "yaw (rad)"})


@pytest.mark.parametrize(
    ("header", "unit", "turned"),
    [("yaw_deg", None, "-1 deg"), ("a", "-1 deg", "deg"), ("a", "0.5 deg", "-0.5 deg")],
)
def test_the_advice_on_a_sign_keeps_the_header_and_its_scale(folder, header, unit, turned):
    size = {None: -1, "-1 deg": 1, "0.5 deg": -2}[unit]
    columns = {x: curve()[x] for x in ("time_s", "m1", "m2", "m3", "wheel1_rpm")}
    log = write_log(folder / "log.csv", columns | {header: size * curve()["heading_deg"]})
    renames = {header: f"yaw ({unit})"} if unit else {}
    with pytest.raises(kinebench.RunError, match=re.escape(f'"{header}=yaw ({turned})"')):
        kinebench.fit("entry", log, free=SPEED, set=TRUTH, columns=renames)


@pytest.mark.parametrize(
    ("header", "mend"),
    [("thetta (rad)", 'Did you mean "theta (rad)"?'), ("7", "The headers are t, theta (rad).")],
)
def test_a_rename_of_no_logs_header_is_refused(folder, header, mend):
    log = write_log(folder / "log.csv", {"t": TIME, "theta (rad)": swing(30)[0]})
    with pytest.raises(kinebench.InputError, match=re.escape(f"that no log has. {mend}")):
        kinebench.fit("simple-pendulum", log, free="l", columns={header: "theta (deg)"})


def test_a_rename_may_be_of_a_number_a_stem_or_the_checks_header(folder):
    log = write_log(folder / "log.csv", {"when": TIME, "angle (rad)": swing(30)[0]})
    check = write_log(folder / "check.csv", {"when": TIME, "pot": np.degrees(swing(20)[0])})
    renames = {"1": "time (s)", "angle": "theta", "pot": "theta (deg)"}
    found = kinebench.fit("simple-pendulum", log, free="l", check=check, columns=renames)
    assert found.summary["check_rms"] < 1e-5


def test_a_unit_whose_letters_are_misread_is_refused_with_the_way_out(folder):
    rows = "".join(f"{20 * n},{n % 7}\n" for n in range(100))
    (folder / "log.txt").write_text(f"t (мс),theta (°)\n{rows}", "cp1251")
    with pytest.raises(kinebench.InputError, match="save the file as UTF-8"):
        kinebench.fit("simple-pendulum", "log.txt", free="l")
