"""A bifurcation diagram beside SciPy: `python -m benchmarks.sweeps`."""

import math
import time
from collections.abc import Callable

import numpy as np
from scipy.integrate import solve_ivp

import kinebench
from benchmarks.common import print_table
from benchmarks.mechanics import forget_machine_code

VALUES, PERIODS, PEER_VALUES = 400, 300, 2
PENDULUM = {
    "lagrangian": "phi'^2/2 + w0^2*cos(phi)",
    "dissipation": "w0/4*phi'^2",
    "parameters": {"w": "2*pi", "w0": "1.5*w", "gamma": 1},
    "coordinates": {"phi": {"start": "-90 deg"}},
    "forces": {"phi": "gamma*w0^2*cos(w*t)"},
}


def timed(job: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """CPU time on all cores together, and the clock's."""
    cpu, clock = time.process_time(), time.perf_counter()
    job(*arguments)
    return time.process_time() - cpu, time.perf_counter() - clock


def diagram(values: int) -> None:
    vary = {"gamma": f"1.06..1.5:{values}"}
    kinebench.analyze("bifurcation", PENDULUM, vary=vary, periods=PERIODS, jobs=2)


def diagram_by_scipy() -> None:
    def slopes(t: float, state: list[float], gamma: float) -> list[float]:
        w0, (phi, rate) = 3 * math.pi, state
        return [rate, w0**2 * (gamma * math.cos(math.tau * t) - math.sin(phi)) - w0 / 2 * rate]

    for gamma in np.linspace(1.06, 1.5, PEER_VALUES):
        options = {"t_eval": np.arange(PERIODS + 1), "rtol": 1e-10, "atol": 1e-10}
        solve_ivp(slopes, (0, PERIODS), [-math.pi / 2, 0], "DOP853", args=[gamma], **options)


def main() -> None:
    forget_machine_code()
    kinebench.analyze("bifurcation", "driven-pendulum", vary={"b": [1]})  # loads the kernels
    (cpu, clock), (peer, _) = timed(diagram, VALUES), timed(diagram_by_scipy)
    ratio = peer / PEER_VALUES / (cpu / VALUES)
    row = [f"{VALUES} values × {PERIODS} periods", f"{cpu:.2f} s", f"{clock:.2f} s", f"{ratio:.0f}"]
    print_table(["Bifurcation", "CPU", "Clock, two cores", "Times as fast as SciPy"], [row])


if __name__ == "__main__":
    main()
