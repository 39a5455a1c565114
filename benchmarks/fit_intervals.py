"""How often a fit's 95 % intervals hold the truth: `python -m benchmarks.fit_intervals [FITS]`."""

import math
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp
from scipy.signal import lfilter

import kinebench
from benchmarks.common import print_table
from benchmarks.fit import ROBOT, TRUTH, own_trace, write_log

G = 9.81
PENDULUM = """
gravity = "g"
dissipation = "b*m*l^2*theta'^2/2"
coordinates.theta = { start = 1 }
points.A = { x = "l*sin(theta)", y = "-l*cos(theta)", mass = "m" }

[parameters]
m = 1
g = 9.81
l = "90 cm"
b = 0.1
"""

Case = Callable[[Path, np.random.Generator], tuple[dict, dict[str, float]]]


def solved(slopes, start, time):
    return solve_ivp(slopes, (0, time[-1]), start, "DOP853", time, rtol=1e-10, atol=1e-10).y


def swing(time, dry_friction=0.0):
    """l = 0.5 and b = 0.2."""

    def slopes(t, y):
        return y[1], -G / 0.5 * math.sin(y[0]) - 0.2 * y[1] - dry_friction * math.tanh(50 * y[1])

    return solved(slopes, (1.2, 0), time)[0]


def lasting(rng: np.random.Generator, count: int, size: float, likeness: float) -> np.ndarray:
    """Noise of which each row keeps this share of the last."""
    return lfilter([size * math.sqrt(1 - likeness**2)], [1, -likeness], rng.normal(size=count))


def pendulum(likeness: float, dry_friction: float, folder: Path, rng: np.random.Generator):
    time = np.arange(0, 12, 0.02)
    theta = swing(time, dry_friction) + lasting(rng, len(time), 0.01, likeness)
    (model := folder / "pendulum.toml").write_text(PENDULUM, "utf-8")
    log = write_log(folder / "log.csv", {"time_s": time, "theta (rad)": theta})
    fit = kinebench.fit(model, log, free="l b", params={"l": 0.55})
    # With dry friction, b stands in for it and has no true value.
    return fit.summary["values"], {"l": 0.5} | ({} if dry_friction else {"b": 0.2})


def robot(mismatch: float, wrong: dict[str, float], folder: Path, rng: np.random.Generator):
    """Each fit has motors of its own. `wrong` values are held, and not free."""
    logs, seed = [], int(rng.integers(10**6))
    for part in (1, 2):
        trace = own_trace(part, {"robot.motor_mismatch": mismatch}, seed)
        columns = {name: trace[name] for name in ("time_s", "m1", "m2", "m3")}
        for name in ("yaw_deg", "encoder1", "encoder2", "encoder3"):
            columns[name] = trace[name] + lasting(rng, len(trace[name]), 2.0, 0.95)
        logs.append(write_log(folder / f"{part}.csv", columns))
    truth = {key: value for key, (value, *_) in ROBOT.items() if key not in wrong}
    fit = kinebench.fit("calibrate", logs[1], lifted=logs[0], free=truth, set=TRUTH | wrong)
    return fit.summary["values"], truth


def ball_on_video(folder: Path, rng: np.random.Generator):
    time = np.arange(0, 2.5, 1 / 30)
    way = 1.3 * time - 0.045 * G * time**2 / 2
    x, y = (share * way + lasting(rng, len(time), 0.002, 0.8) for share in (0.6, 0.8))
    log = write_log(folder / "ball.csv", {"time_s": time, "ball_x_m": x, "ball_y_m": y})
    truth = {"ball.rolling_resistance": 0.045}
    return kinebench.fit("entry", log, free=truth).summary["values"], truth


def ball_by_hand(folder: Path, rng: np.random.Generator):
    """Three rolls and three bounces, with the form's usual errors."""
    tables = []
    for far in (1.0, 1.5, 2.0):
        time = math.sqrt(2 * far / (0.045 * G)) + rng.normal(0, 0.1)
        roll, free, wall, back = rng.normal([far, far, 0.4, 0.7**2 * (far - 0.4)], 0.01)
        tables += [
            f'[[roll]]\ndistance = "{roll} m"\ntime = "{time} s"',
            f'[[bounce]]\nfree_roll = "{free} m"\nto_wall = "{wall} m"\nback = "{back} m"',
        ]
    (form := folder / "form.toml").write_text("\n".join(tables), "utf-8")
    truth = {"ball.rolling_resistance": 0.045, "ball.restitution": 0.7}
    return kinebench.fit("entry", form, free=truth).summary["values"], truth


PENDULUM_CASES: dict[str, Case] = {
    "White noise": partial(pendulum, 0, 0),
    "Errors that last": partial(pendulum, 0.9, 0),
    "Dry friction that the model lacks": partial(pendulum, 0.9, 0.1),
}
ROBOT_CASES: dict[str, Case] = {
    "Errors that last": partial(robot, 0, {}),
    "Motors that differ by up to 3 %": partial(robot, 0.03, {}),
    "Motors that differ by up to 0.5 %": partial(robot, 0.005, {}),
    "A dead zone held at 0.1 for 0.12": partial(robot, 0, {"robot.motor.dead_zone": 0.1}),
}
BALL_CASES: dict[str, Case] = {"One roll on video": ball_on_video, "A stopwatch form": ball_by_hand}


def misses_of(case: Case, folder: Path, seed: int) -> list[float]:
    """How far the truth is from each value, as a share of the way to its interval's end."""
    values, truth = case(folder, np.random.default_rng(seed))
    found = ((values[key], x) for key, x in truth.items())
    return [
        (x - v["value"]) / (v["low" if x < v["value"] else "high"] - v["value"]) for v, x in found
    ]


def main() -> None:
    fits, rows = int(sys.argv[1]) if sys.argv[1:] else 30, []
    with tempfile.TemporaryDirectory() as folder:
        for rig, cases, count in (
            ("Pendulum", PENDULUM_CASES, fits),
            ("Robot", ROBOT_CASES, fits // 3),
            ("Ball", BALL_CASES, 2 * fits),
        ):
            for name, case in cases.items():
                misses = np.array([misses_of(case, Path(folder), seed) for seed in range(count)])
                held = f"{np.sum(misses < 1)} of {misses.size}"
                rows.append([rig, name, held, f"{math.sqrt(np.mean(misses**2)):.2f}"])
    print_table(["FitTarget", "Logs", "Intervals that held", "RMS miss, in half-widths"], rows)


if __name__ == "__main__":
    main()
