"""The mechanics solver beside SciPy and heyoka, and its waits: `python -m benchmarks.mechanics`."""

import importlib.util
import math
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import tomlkit
from scipy.integrate import solve_ivp

import kinebench
from benchmarks.common import best_times, print_table
from kinebench.core.files.cache import cache_folder, trim
from kinebench.mechanics.motion.solution import output_times, start_integrator
from kinebench.mechanics.solver.integrator import Batch, Integrator
from kinebench.mechanics.solver.model import model_of

START = np.array([2, 0, 2.5, 0.0])
TIMES = np.arange(1001) / 10
SETTINGS = {"coordinates.theta.start": 2, "coordinates.phi.start": 2.5}
NEARBY_STARTS = START + np.outer(np.arange(64), [1e-3, 0, 0, 0])
TOLERANCES = [float(f"{x}e-{n}") for n in range(6, 16) for x in (5, 2, 1)]
HAS_HEYOKA = importlib.util.find_spec("heyoka") is not None

T = TypeVar("T")
Solver = Callable[[], np.ndarray]  # gives the states, with θ, θ′, φ, φ′ along the last axis


def slopes(state, sin, cos):
    theta, theta_dot, phi, phi_dot = state
    s, c = sin(theta - phi), cos(theta - phi)
    upper, lower = -s * phi_dot**2 - 2 * sin(theta), s * theta_dot**2 - sin(phi)
    determinant = 2 - c * c
    return [
        theta_dot,
        (upper - c * lower) / determinant,
        phi_dot,
        (2 * lower - c * upper) / determinant,
    ]


def energy_error(states: np.ndarray) -> float:
    """The largest along a run. Of many runs, the median of those."""
    theta, theta_dot, phi, phi_dot = np.moveaxis(states, -1, 0)
    kinetic = theta_dot**2 + phi_dot**2 / 2 + np.cos(theta - phi) * theta_dot * phi_dot
    energy = kinetic - 2 * np.cos(theta) - np.cos(phi)
    return float(np.median(np.abs(energy - energy[..., :1]).max(axis=-1)))


def by_scipy() -> np.ndarray:
    def rhs(t, y):
        return slopes(y, math.sin, math.cos)

    return solve_ivp(rhs, (0, 100), START, "RK45", TIMES, rtol=1e-8, atol=1e-10).y.T


def heyoka_system():
    import heyoka

    state = heyoka.make_vars("theta", "theta_dot", "phi", "phi_dot")
    return list(zip(state, slopes(state, heyoka.sin, heyoka.cos), strict=True))


def heyoka_alone(tolerance: float) -> Solver:
    import heyoka

    integrator = heyoka.taylor_adaptive(heyoka_system(), START, tol=tolerance)

    def solve():
        integrator.time, integrator.state[:] = 0.0, START
        return integrator.propagate_grid(TIMES)[-1]

    return solve


def heyoka_batch(tolerance: float) -> Solver:
    import heyoka

    width = heyoka.recommended_simd_size()
    integrator = heyoka.taylor_adaptive_batch(heyoka_system(), np.zeros((4, width)), tol=tolerance)
    grid = np.repeat(TIMES[:, None], width, axis=1)

    def solve_batch(starts):
        integrator.set_time(0.0)
        integrator.state[:] = starts.T
        return integrator.propagate_grid(grid)[-1].transpose(2, 0, 1)

    return lambda: np.concatenate([solve_batch(x) for x in NEARBY_STARTS.reshape(-1, width, 4)])


def our_solver(tolerance: float) -> Solver:
    mechanism = kinebench.load("double-pendulum")
    integrator = Integrator(model_of(mechanism), tolerance)

    def solve():
        integrator.start(START, mechanism.parameters, TIMES[-1])
        return integrator.states_at(TIMES)

    return solve


def our_batch(tolerance: float) -> Solver:
    mechanism = kinebench.load("double-pendulum")
    batch = Batch(model_of(mechanism), tolerance)
    return lambda: batch.solve(NEARBY_STARTS, mechanism.parameters, TIMES)[0]


def whole_run(tolerance: float) -> Solver:
    def solve():
        trace = kinebench.run("double-pendulum", set=SETTINGS | {"tolerance": tolerance}).trace
        return np.column_stack([trace[x] for x in ("theta", "theta_dot", "phi", "phi_dot")])

    return solve


def race(
    name: str,
    ours: Callable[[float], Solver],
    peer: Solver,
    target: float,
    tolerances=TOLERANCES,
):
    """A row of the table. Ours gets the loosest tolerance at which its energy is no worse."""
    allowed = energy_error(peer())
    tolerance = next((x for x in tolerances if energy_error(ours(x)()) <= allowed), tolerances[-1])
    solver = warm(ours(tolerance))
    times = best_times({"ours": solver, "peer": peer}, rounds=10)
    ratio, error = times["peer"] / times["ours"], energy_error(solver())
    is_met = error <= allowed and ratio >= target
    return [
        name,
        f"{1e3 * times['ours']:.2f} ms, {error:.1e} (tolerance {tolerance:g})",
        f"{1e3 * times['peer']:.2f} ms, {allowed:.1e}",
        f"{ratio:.3g}",
        verdict(f"{target:g} or more", is_met),
    ]


def warm(job: Callable[[], T]) -> Callable[[], T]:
    """After so many runs that its equations are compiled, as the peer's are."""
    end = time.process_time() + 0.5
    while time.process_time() < end:
        job()
    return job


def whole_runs():
    """Beside the time of the solver alone, on the same motion and rows."""
    for name, changes in (
        ("double-pendulum", SETTINGS | {"tolerance": 1e-6}),
        ("four-bar-linkage", {"duration": 100}),
    ):
        mechanism = kinebench.load(name, set=changes)
        integrator, rows = start_integrator(mechanism), output_times(mechanism)

        def solve(mechanism=mechanism, integrator=integrator, rows=rows):
            integrator.start(mechanism.start, mechanism.parameters, rows[-1])
            integrator.states_at(rows)

        whole = warm(partial(kinebench.run, name, set=changes))
        times = best_times({"whole": whole, "solver": solve}, rounds=10)
        ratio = times["whole"] / times["solver"]
        yield [f"`{name}`", *(f"{1e3 * x:.3g} ms" for x in times.values()), f"{ratio:.2g}"]


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else 'MISSED'}"


def races():
    yield race("The solver, and SciPy's RK45", our_solver, by_scipy, 100)
    yield race("A whole `kinebench.run`, and SciPy's RK45", whole_run, by_scipy, 30)
    yield race("The same, at the lab's 1e-8", whole_run, by_scipy, 30, [1e-8])
    if HAS_HEYOKA:
        yield race("The solver, and heyoka at 1e-8", our_solver, heyoka_alone(1e-8), 1.2)
        yield race("The solver, and heyoka at 1e-13", our_solver, heyoka_alone(1e-13), 1.2)
        name = "64 starts on one core, and heyoka's batch mode"
        yield race(name, our_batch, heyoka_batch(1e-8), 1.2)


BALL = {
    "gravity": 9.81,
    "restitution": 0.999,
    "constraints": ["y >= 0"],
    "coordinates": {"y": {"start": 1}},
    "points": {"A": {"x": 0, "y": "y", "mass": 1}},
}
FALL = math.sqrt(2 / 9.81)
IMPACTS = FALL * (2 * np.cumsum(0.999 ** np.arange(1000)) - 1)
BOUNCES_END = IMPACTS[-1] + 0.1


def bounces_by_scipy(method: str) -> np.ndarray:
    def height(t, y):
        return y[0]

    height.terminal, height.direction = True, -1
    impacts, state = [0.0], (1.0, 0.0)
    while len(impacts) <= len(IMPACTS):
        span, options = (impacts[-1], BOUNCES_END), {"rtol": 1e-10, "atol": 1e-12}
        flight = solve_ivp(
            lambda t, y: (y[1], -9.81), span, state, method, events=height, **options
        )
        impacts.append(flight.t[-1])
        state = 0.0, -0.999 * flight.y[1, -1]
    return np.array(impacts[1:])


def bounce_races(folder: Path):
    """1,000 bounces. The error is the largest in the times of the impacts."""
    path = folder / "ball.toml"
    path.write_text(tomlkit.dumps(BALL | {"duration": BOUNCES_END, "output_step": 1}), "utf-8")
    mechanism = kinebench.load(path)
    integrator = Integrator(model_of(mechanism), 1e-10)

    def solver():
        integrator.start(mechanism.start, mechanism.parameters, BOUNCES_END)
        integrator.states_at([BOUNCES_END])
        return integrator.take_changes()["time"]

    def whole():
        return np.array([each["time_s"] for each in kinebench.run(path).summary["events"]])

    jobs = {"The solver": warm(solver), "A whole `kinebench.run`": warm(whole)}
    peers = {method: partial(bounces_by_scipy, method) for method in ("RK45", "DOP853")}
    errors = {name: np.abs(job() - IMPACTS).max() for name, job in (jobs | peers).items()}
    times = best_times(jobs | peers, rounds=5)
    peer = min(peers, key=times.get)
    for name in jobs:
        ratio = times[peer] / times[name]
        yield [
            f"{name}, and SciPy's {peer} with events",
            *(f"{1e3 * times[each]:.2f} ms, {errors[each]:.1e} s" for each in (name, peer)),
            f"{ratio:.3g}",
            verdict("30 or more", ratio >= 30 and errors[name] <= max(errors[peer], 1e-10)),
        ]


def forget_machine_code() -> None:
    """An earlier run's would spare this one its compiling."""
    trim(cache_folder("mechanisms"), 0)


def chain(links: int, angle: str = "q") -> dict:
    def place(i, axis, reach):
        return f"P{i - 1}.{axis} {reach}({angle}{i})" if i else f"0 {reach}({angle}0)"

    return {
        "duration": "100 s",
        "gravity": "g",
        "parameters": {"m": 1, "l": 1, "g": 1},
        "coordinates": {f"{angle}{i}": {"start": "90 deg"} for i in range(links)},
        "points": {
            f"P{i}": {"x": place(i, "x", "+ l*sin"), "y": place(i, "y", "- l*cos"), "mass": "m"}
            for i in range(links)
        },
    }


def seconds_to_recording(table: dict) -> float:
    """Timed once, since a second time would find the equations derived."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "system.toml")
        path.write_text(tomlkit.dumps(table), encoding="utf-8")
        start = time.perf_counter()
        kinebench.run(path).save(path.with_suffix(".mcap"))
        return time.perf_counter() - start


def wait_for(name: str, table: dict, target_s: float) -> list[str]:
    seconds = seconds_to_recording(table)
    return [name, f"{seconds:.2f} s", verdict(f"under {target_s} s", seconds < target_s)]


def chain_row(links: int) -> list[str]:
    table = chain(links, angle=f"q{links}_")  # so that it finds no algebra of another length done
    seconds, mechanism = seconds_to_recording(table), kinebench.load(table)
    integrator, start = start_integrator(mechanism, is_live=True), time.process_time()
    integrator.states_at([20])
    step = (time.process_time() - start) / integrator.steps
    return [str(links), f"{seconds:.2f} s", f"{1e6 * step:.0f} µs"]


def main() -> None:
    forget_machine_code()
    header = ["Race", "Our time and energy error", "The peer's", "Times as fast", "Target"]
    print_table(header, list(races()))
    if not HAS_HEYOKA:
        print("heyoka is not installed, so its rows are left out.\n")
    print_table(["100 s of", "A whole `kinebench.run`", "Its solver", "Ratio"], list(whole_runs()))
    with tempfile.TemporaryDirectory() as folder:
        header[:2] = "1,000 bounces", "Our time and error"
        print_table(header, list(bounce_races(Path(folder))))
    kinebench.run("damped-oscillator", seconds=1)  # loads the kernel of implicit steps
    stiff = {"lagrangian": "1e-6*x'^2/2 - x^2/2", "dissipation": "5*x'^2", "duration": 100}
    edited = {"extends": "double-pendulum", "points": {"B": {"x": "A.x + 1.5*l*sin(phi)"}}}
    waits = [
        wait_for("From an edited expression to its recording", edited, 2),
        wait_for("A stiff damper, likewise", stiff | {"coordinates": {"x": {"start": 1}}}, 1),
    ]
    print_table(["Job", "Time", "Target"], waits)
    print_table(["Links", "From file to recording", "A step"], [*map(chain_row, (5, 10, 20))])


if __name__ == "__main__":
    main()
