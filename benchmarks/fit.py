"""How well fits do: `python -m benchmarks.fit [FIT.csv CHECK.csv]`.

With no files it fits the soccer robot. The two files are those of the measured double pendulum,
as docs/guides/fit.md describes them.
"""

import math
import runpy
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import kinebench
from benchmarks.common import peer_api, print_table
from benchmarks.peer import Parameters, simulate
from kinebench.core.config import catalog
from kinebench.core.recording import Trace

PENDULUM = """
rig = "mechanics"
gravity = "g"
dissipation = "k1*theta'^2/2 + k2*(phi' - theta')^2/2"
coordinates = { theta = { start = 0.1 }, phi = { start = 0.1 } }

[parameters]
m1 = 0.0938440
m2 = 0.1375960
a1 = 0.1085652
L1 = 0.1727192
g = 9.80858
a2 = 0.117
I1 = 4.4e-4
I2 = 1.27e-3
k1 = 2.4e-4
k2 = 1e-5

[points.A]
x = "a1*sin(theta)"
y = "-a1*cos(theta)"
mass = "m1"
inertia = "I1"
angle = "theta"

[points.B]
x = "L1*sin(theta) + a2*sin(phi)"
y = "-L1*cos(theta) - a2*cos(phi)"
mass = "m2"
inertia = "I2"
angle = "phi"
"""
PENDULUM_KEYS = ("a2", "I1", "I2", "k1", "k2")
GUESSES = ((2, 2, 2, 2, 2), (0.5, 0.5, 0.5, 0.5, 0.5), (2, 0.5, 0.5, 2, 0.5), (0.5, 2, 2, 0.5, 2))

# The robot that the logs come from. For each key: its value in SI, its unit, its name in the peer.
ROBOT = {
    "robot.motor.no_load_speed": (54.0, "rad/s", "no_load_speed"),
    "robot.motor.stall_torque": (0.14, "N*m", "stall_torque"),
    "robot.motor.rotor_inertia": (2.9e-4, "kg*m^2", "rotor_inertia"),
    "robot.motor.dead_zone": (0.12, "", "dead_zone"),
    "robot.motor.delay": (0.016, "s", "motor_delay"),
    "carpet.grip": (0.6, "", "grip"),
    "carpet.rolling_resistance": (0.08, "", "rolling_resistance"),
    "carpet.side_resistance": (0.15, "", "side_resistance"),
}
TRUTH = {key: f"{value} {unit}" for key, (value, unit, _) in ROBOT.items()}
OPEN_FLOOR = {"field.length": "20 m", "field.width": "20 m", "ball.x": "-9 m"}
NO_PILE = {"carpet.pile_strength": 0}  # the peer has none
SECONDS = {1: 12.2, 2: 19.5, 3: 3.0}  # of each part of the calibration's program
NOISE = {"x_m": 0.003, "y_m": 0.003, "heading_deg": 1.0, **{f"wheel{n}_rpm": 5.0 for n in "123"}}
UNSEEN = {
    "An arc": lambda t: (-0.4, 0.2, 0.7),
    "A zigzag": lambda t: (-0.6, 0.5, 0.1) if t % 1 < 0.5 else (-0.1, -0.5, 0.6),
    "A weave": lambda t: (-0.55, 0.4 * math.sin(4 * t), 0.55),
}


def write_log(path: Path, columns: Mapping[str, np.ndarray]) -> Path:
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, "%.9g", ",", header=",".join(columns), comments="")
    return path


def noisy(trace: Trace, noise: Mapping[str, float], seed: int) -> Trace:
    """The time, the commands, and these columns with white noise."""
    rng, kept = np.random.default_rng(seed), ("time_s", "m1", "m2", "m3")
    blurred = {x: trace[x] + size * rng.normal(size=len(trace[x])) for x, size in noise.items()}
    return {name: trace[name] for name in kept} | blurred


def manoeuvres(part: int):
    commands_at = runpy.run_path(str(catalog.entries("programs")["calibrate"]))["commands_at"]
    commands_at.__globals__["PART"] = part
    return lambda s, memory, api: commands_at(s.time + s.dt / 2, api) or (0, 0, 0)


def own_trace(part: int, settings: Mapping[str, object] = {}, seed: int = 0) -> Trace:
    settings = {**TRUTH, **settings, **({"carpet.grip": 0} if part == 1 else {})}
    options = {"controller": manoeuvres(part), "seconds": SECONDS[part], "seed": seed}
    return kinebench.run("calibrate", set=settings, **options).trace


def peer_trace(control, seconds: float, **changes: float) -> Trace:
    values = {name: value for value, _, name in ROBOT.values()} | changes
    floor = Parameters(physics_step=0.001, field_length=20, field_width=20, ball_x=-9, **values)
    return simulate(floor, "rollers", control, peer_api(), seconds)


def fit_to_peer(folder: Path, *, with_lifted: bool = True):
    carpet = noisy(peer_trace(manoeuvres(2), SECONDS[2]), NOISE, seed=0)
    lifted = []
    if with_lifted:  # the wheels then neither grip nor bear a load
        trace = peer_trace(manoeuvres(1), SECONDS[1], grip=1e-5, rolling_resistance=1e-6)
        lifted.append(write_log(folder / "lifted.csv", noisy(trace, NOISE, seed=1)))
    log = write_log(folder / "carpet.csv", carpet)
    return kinebench.fit("entry", log, lifted=lifted, free=ROBOT, set=OPEN_FLOOR | NO_PILE)


def missed_share(spec, name: str) -> float:
    """The largest distance from the peer in a manoeuvre of 2 s, as a share of its path."""

    def control(s, memory, api):
        return UNSEEN[name](s.time + s.dt / 2)

    theirs, ours = (
        peer_trace(control, 2),
        kinebench.run(spec, controller=control, seconds=2),
    )
    a, b = (trace["x_m"] + 1j * trace["y_m"] for trace in (theirs, ours.trace))
    return float(np.abs(a - b).max() / np.abs(np.diff(a)).sum())


def _pendulum(folder: Path, fitted: str, check: str) -> None:
    (path := folder / "pendulum.toml").write_text(PENDULUM, "utf-8")
    near, rows = kinebench.load(path).parameters, []
    for factors in GUESSES:
        guess = {key: near[key] * x for key, x in zip(PENDULUM_KEYS, factors, strict=True)}
        start = time.perf_counter()
        fit = kinebench.fit(path, fitted, free=PENDULUM_KEYS, check=check, params=guess).summary
        errors = (f"{math.degrees(fit[name]):.3f}°" for name in ("rms", "check_rms"))
        poor = ", ".join(key for key, x in fit["values"].items() if x["poorly_determined"])
        rows.append([str(factors), *errors, poor, f"{time.perf_counter() - start:.1f} s"])
    print_table(["Guess, as factors", "Fit", "Check", "Poorly determined", "Time"], rows)


def _soccer(folder: Path) -> None:
    logs = [write_log(folder / f"{n}.csv", noisy(own_trace(n), NOISE, seed=n)) for n in (1, 2)]
    start = time.perf_counter()
    own = kinebench.fit("calibrate", logs[1], lifted=logs[0], free=ROBOT)
    print(f"Eight values from 32 s of logs took {time.perf_counter() - start:.1f} s.\n")
    peer = fit_to_peer(folder)

    def off(fit, key: str) -> str:
        value, truth = fit.summary["values"][key], ROBOT[key][0]
        low, middle, high = (100 * (value[x] / truth - 1) for x in ("low", "value", "high"))
        return f"{middle:+.1f} % ({low:+.1f} to {high:+.1f})"

    rows = [[key, off(own, key), off(peer, key)] for key in ROBOT]
    print_table(["Value", "From our own logs", "From MuJoCo's"], rows)
    specs = kinebench.load("entry", set=OPEN_FLOOR | NO_PILE), peer.spec
    specs += (fit_to_peer(folder, with_lifted=False).spec,)
    rows = [[name, *(f"{100 * missed_share(x, name):.1f} %" for x in specs)] for name in UNSEEN]
    print_table(
        ["Unseen manoeuvre in MuJoCo", "Missed before", "After", "With no lifted log"], rows
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:]:
            _pendulum(Path(folder), *sys.argv[1:])
        else:
            _soccer(Path(folder))


if __name__ == "__main__":
    main()
