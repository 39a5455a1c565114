"""For each pair of start angles, the time from rest until either arm first goes over the top."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp

from kinebench.core.config.values import checked_count
from kinebench.core.errors import InputError
from kinebench.core.plot_style import RULE
from kinebench.mechanics.analyses.analysis import Analysis, Progress
from kinebench.mechanics.analyses.options import checked_name
from kinebench.mechanics.analyses.parallel import in_parallel
from kinebench.mechanics.analyses.picture import HEADER, HEIGHT, WIDTH, short
from kinebench.mechanics.analyses.survey import survey
from kinebench.mechanics.model.spec import Mechanism, symbol
from kinebench.mechanics.motion.breakdown import breakdown
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.solver.integrator import Batch, Integrator, Motions
from kinebench.mechanics.solver.model import model_of
from kinebench.mechanics.solver.state import DONE, EVENT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_SIZE = 2000
_SIZE = 160
_STEPS = 450
_LOOSEST = 1e-8
_LIVELY_START = (2.0, 2.5)
_LEFT, _TOP, _SIDE = 160, HEADER + 15, 700  # the map's place in the picture, in pixels
_NO_FLIP = "#eef1f4"


def flip_map(
    mechanism: Mechanism,
    progress: Progress,
    *,
    size: int | None = None,
    seconds: object = None,
    x: str | None = None,
    y: str | None = None,
    jobs: int | None = None,
) -> Analysis:
    size = None if size is None else checked_count("size", size, 2, MAX_SIZE)
    names = _two_angles(mechanism, x, y)
    slots = [mechanism.system.state_names.index(name) for name in names]
    at_rest = np.array(mechanism.start)
    at_rest[1::2], at_rest[slots] = 0.0, _LIVELY_START
    tolerance = min(mechanism.solver.tolerance, _LOOSEST)
    pilot = survey(Integrator(model_of(mechanism), tolerance), mechanism, at_rest)
    # A costly model gets fewer starts, and each as long a time.
    limit = pilot.seconds(seconds, _STEPS * pilot.step_cost)
    if size is None:
        size = max(32, 8 * round(_SIZE / math.sqrt(pilot.step_cost) / 8))
    angles = (2 * np.arange(size) + 1 - size) * math.pi / size  # the cells' centres

    model = model_of(mechanism, [symbol(name) ** 2 - sp.pi**2 for name in names])
    Batch(model, tolerance)  # compiles it before the threads start

    def row(second: float, report: Progress) -> tuple[Vector, Motions]:
        starts = np.tile(at_rest, (len(angles), 1))
        starts[:, slots[0]], starts[:, slots[1]] = angles, second
        _, ends = Batch(model, tolerance).solve(starts, mechanism.parameters, [limit], report)
        has_flipped = ends["status"] == EVENT
        broken = ends[~has_flipped & (ends["status"] != DONE)]
        return np.where(has_flipped, ends["time"], np.nan), broken

    rows = in_parallel(row, angles.tolist(), progress, jobs)
    times, broken = np.array([each for each, _ in rows]), np.concatenate([x for _, x in rows])
    flips = times[np.isfinite(times)]
    summary: dict[str, Any] = {
        "size": size,
        "simulated_s": limit,
        "flipped_share": flips.size / times.size,
        "earliest_flip_s": float(flips.min()) if flips.size else None,
        "failed_starts": len(broken),
        "x": {"name": names[0], "low": -math.pi, "high": math.pi},
        "y": {"name": names[1], "low": -math.pi, "high": math.pi},
        "picture_box": [
            _LEFT / WIDTH,
            _TOP / HEIGHT,
            (_LEFT + _SIDE) / WIDTH,
            (_TOP + _SIDE) / HEIGHT,
        ],
    }
    if len(broken):
        time, state, status = broken[0].item()
        first = breakdown(mechanism, status, time, state)
        summary["error"] = f"{len(broken)} starts broke down. The first is {first}"
    results = [
        ("Starts", f"{size} × {size} of {names[0]} and {names[1]}, from rest"),
        ("Flipped", f"{summary['flipped_share']:.1%} within {limit:g} s"),
        ("Earliest flip", f"{flips.min():.4g} s" if flips.size else "none"),
    ]
    columns = {
        f"{names[0]}_rad": np.tile(angles, size),
        f"{names[1]}_rad": np.repeat(angles, size),
        "flip_time_s": times.ravel(),
    }
    caption = f"Time until either arm goes over the top, for {size} × {size} starts from rest."
    draw = partial(_draw, times, limit, names)
    return Analysis(f"Flip map of {mechanism.name}", caption, summary, results, columns, draw)


def _two_angles(mechanism: Mechanism, x: str | None, y: str | None) -> tuple[str, str]:
    system, is_angle = mechanism.system, model_of(mechanism).is_angle
    angles = [name for name, turns in zip(system.coordinate_names, is_angle, strict=True) if turns]
    mend = "Choose a mechanism with two free arms, such as double-pendulum."
    if len(angles) < 2:
        has = f"only {angles[0]}" if angles else "none"
        raise InputError(f"A flip map needs two angles, and {mechanism.name} has {has}. {mend}")
    if system.constraints:
        fault = f"the constraints of {mechanism.name} tie its angles together"
        raise InputError(f"A flip map starts from any two angles, but {fault}. {mend}")
    first = checked_name("x", x or next(each for each in angles if each != y), angles)
    angles.remove(first)
    return first, checked_name("y", y or angles[0], angles)


def _draw(times: Vector, limit: float, names: tuple[str, str], figure: "Figure") -> None:
    from matplotlib import colormaps
    from matplotlib.colors import LogNorm
    from matplotlib.patches import Patch
    from matplotlib.ticker import LogLocator, NullFormatter

    bottom = 1 - (_TOP + _SIDE) / HEIGHT
    axes = figure.add_axes((_LEFT / WIDTH, bottom, _SIDE / WIDTH, _SIDE / HEIGHT))
    flips = times[np.isfinite(times)]
    soonest = min(float(np.quantile(flips, 0.01)) if flips.size else limit, limit / 3)
    image = axes.imshow(
        times,
        origin="lower",
        extent=(-180, 180, -180, 180),
        aspect="auto",
        interpolation="nearest" if len(times) <= _SIDE else "antialiased",
        cmap=colormaps["magma"].with_extremes(bad=_NO_FLIP),
        norm=LogNorm(soonest, limit),
    )
    for axis, name in zip((axes.xaxis, axes.yaxis), names, strict=True):
        axis.set_ticks(range(-180, 181, 90))
        axis.set_major_formatter("{x:g}°")
        axis.set_label_text(f"{short(name)} at the start", size=11)
    left = (_LEFT + _SIDE + 30) / WIDTH
    scale = figure.add_axes((left, bottom, 0.028, (_SIDE - 100) / HEIGHT))
    bar = figure.colorbar(image, scale, ticks=LogLocator(subs=(1, 2, 5)), format="%g")
    bar.ax.yaxis.set_minor_formatter(NullFormatter())
    bar.set_label("time to the first flip, s", size=11)
    figure.legend(
        handles=[Patch(facecolor=_NO_FLIP, edgecolor=RULE, label=f"none in\n{limit:g} s")],
        loc="upper left",
        bbox_to_anchor=(left, 1 - _TOP / HEIGHT),
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.1,
        handleheight=1.4,
        handletextpad=0.5,
    )
