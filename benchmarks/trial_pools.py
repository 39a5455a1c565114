"""Large studies of real trials, from which `benchmarks.coverage` draws small ones."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import kinebench

Columns = dict[str, NDArray[np.float64]]
_TRACE = "rms_heading_deg + max_x_m + final_ball_x_m + mean_vx_mps + max_omega_dps + min_y_m"
_GAME = "final_ball_x_m + mean_ball_x_m"


def _robots(target: str, programs: str, trials: int, seconds: float, **rest: Any) -> dict[str, Any]:
    """The score only names the trace's results, so that the study keeps them."""
    options = {"controller": programs.split(), "trials": trials, "seconds": seconds}
    return {"target": target, **options, "score": _GAME if "opponent" in rest else _TRACE, **rest}


def _mechanism(target: str, seconds: float, **rest: Any) -> dict[str, Any]:
    return {"target": target, "trials": 600, "seconds": seconds, "score": "rms_theta", **rest}


# The method's constants were chosen on these.
DESIGN = {
    "entry": _robots("entry", "orbit chase", 2000, 20),
    "gains": _robots("entry", "orbit", 1500, 5, vary={"KP": [0.08, 0.1]}),
    "robust": _robots("entry", "orbit chase", 1500, 10, robust=True),
    "infrared": _robots("infrared", "striker chaser", 1000, 8),
    "opponent": _robots("entry", "orbit chase", 600, 15, opponent="chaser"),
    "pendulum": _mechanism(
        "double-pendulum", 8, vary={"m": [1, 2]}, draw={"l": (0.5, 2.0), "g": (0.5, 3.0)}
    ),
    "match": {"blue": "orbit", "yellow": "chaser", "games": 500, "seconds": 20},
}
# These test it. Only the allowance for slip and a mechanism's fewest trials were fitted to them.
HELD_OUT = {
    "long": _robots("entry", "orbit striker", 1500, 30, seed=1),
    "blind": _robots("entry", "square hold-heading", 1000, 6, seed=2),
    "slippery": _robots(
        "entry",
        "orbit chaser",
        1200,
        10,
        seed=3,
        draw={"carpet.grip": (0.2, 0.9), "speed": "0.3..1.2 m/s"},
    ),
    "football111": _robots("football111", "football111", 800, 5, seed=4),
    "rivals": _robots("infrared", "striker chaser", 400, 12, seed=5, opponent="striker"),
    "driven": _mechanism(
        "driven-pendulum", 10, vary={"b": [1.4, 1.6]}, draw={"torque": (6.0, 13.0)}
    ),
    "league": {
        "blue": "striker",
        "yellow": "chaser",
        "on": "infrared",
        "games": 400,
        "seconds": 15,
    },
}
POOLS = DESIGN | HELD_OUT


def pool(name: str, folder: Path) -> list[Columns]:
    """The columns of each combination. It is played only if `folder` lacks its sheet."""
    path, options = folder / f"{name}.csv", POOLS[name]
    if not path.exists():
        (kinebench.match if "games" in options else kinebench.compare)(**options).save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file)
    first = header.index("seed")
    groups = defaultdict(list)
    for line in lines:
        groups[tuple(line[: first - 1])].append(line)
    return [
        {
            key: np.array([float(line[n].split()[0]) if line[n] else np.nan for line in group])
            for n, key in enumerate(header)
            if n > first and key not in ("error", "note")
        }
        for group in groups.values()
    ]
