"""A Poincaré section: the state once in each period of a drive, or where it crosses a surface."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from kinebench.core.config.values import checked_count
from kinebench.core.errors import Failure, InputError
from kinebench.core.plot_style import ACCENT, INK, MUTED
from kinebench.mechanics.analyses.analysis import Analysis, Progress
from kinebench.mechanics.analyses.drive import drive_period, is_driven
from kinebench.mechanics.analyses.options import checked_name, checked_time
from kinebench.mechanics.analyses.parallel import in_parallel
from kinebench.mechanics.analyses.picture import short
from kinebench.mechanics.analyses.section import (
    Surface,
    default_section,
    read_section,
    starts_of_same_energy,
)
from kinebench.mechanics.analyses.survey import Survey, survey
from kinebench.mechanics.model.contacts import ContactKind, contacts_of
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.solution import solve_at
from kinebench.mechanics.solver.integrator import Integrator
from kinebench.mechanics.solver.model import model_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_POINTS = 1_000_000
_LOOSEST = 1e-11  # over so long a run, a looser one lets the energy wander
_STEPS = 800_000  # for all the orbits together
_ORBITS = 24
_SETTLING = 0.02  # the share of a damped, driven run that passes before it is on its attractor


@dataclass(frozen=True)
class _Orbit:
    rows: Vector  # the time, and then the state
    failure: Failure | None


def poincare(
    mechanism: Mechanism,
    progress: Progress,
    *,
    section: str | None = None,
    period: object = None,
    orbits: int | None = None,
    seconds: object = None,
    x: str | None = None,
    y: str | None = None,
    jobs: int | None = None,
) -> Analysis:
    system, model = mechanism.system, model_of(mechanism)
    names = system.state_names
    if section is not None and period is not None:
        raise InputError("Give a section or a period, but not both.")
    interval = None if period is None else checked_time("period", period, mechanism)
    if section is None and period is None:
        interval = drive_period(mechanism)
        if interval is None:
            _require_two_freedoms(mechanism)
    keeps_energy = _keeps_energy(mechanism) and not is_driven(mechanism)
    count = checked_count("orbits", _ORBITS if orbits is None else orbits, 1, 1000)
    if orbits is not None and orbits > 1 and not keeps_energy:
        fault = f"share the start's energy, which {mechanism.name} does not keep"
        raise InputError(f"Several orbits would {fault}. Leave the option orbits out.")

    pilot = survey(Integrator(model, _tolerance(mechanism)), mechanism, mechanism.start)
    surface = default_section(pilot) if section is None else read_section(section, mechanism)
    plotted = _plotted(mechanism, None if interval else surface, x, y)
    starts = [np.array(mechanism.start)]
    if keeps_energy and count > 1:
        starts += starts_of_same_energy(pilot, surface, count - 1)
    limit = pilot.seconds(seconds, _STEPS / min(len(starts), _ORBITS))
    most = MAX_POINTS // len(starts)
    if interval:
        if seconds is None:
            limit = max(min(limit, most * interval), min(interval, 100 * limit))
        if limit / interval > most + 0.5:
            raise InputError(f"That is over {MAX_POINTS:,} points. Give fewer seconds.")
        words = f"once every {interval:.6g} s"
        follow = partial(_once_a_period, pilot, limit, interval)
    else:
        words = surface.words
        Integrator(model_of(mechanism, [surface.event]), _tolerance(mechanism)).compile()
        follow = partial(_crossings, pilot, limit, surface, most)
    found = in_parallel(follow, starts, progress, jobs)

    is_damped = model.is_damped or bool(contacts_of(mechanism.system))
    settling = _SETTLING * limit if is_damped and is_driven(mechanism) else 0.0
    tables = [each.rows[each.rows[:, 0] >= settling] for each in found]
    rows = np.vstack(tables)
    columns: dict[str, Any] = {
        "orbit": np.repeat(np.arange(1, len(tables) + 1), [len(each) for each in tables]),
        **dict(zip(["time_s", *names], rows.T, strict=True)),
    }
    summary: dict[str, Any] = {
        "section": words,
        "period_s": interval,
        "orbits": len(starts),
        "points": len(rows),
        "simulated_s": limit,
        "settling_s": settling,
        "x": {"name": plotted[0]},
        "y": {"name": plotted[1]},
    }
    # The other orbits were not asked for by name, so one that breaks down is just shorter.
    if found[0].failure:
        summary["error"] = str(found[0].failure)
    whose = f"{len(starts)} orbits at the start's energy" if len(starts) > 1 else "one orbit"
    results = [
        ("Section", words),
        ("Followed", f"{whose}, for {limit:g} s"),
        ("Points", f"{len(rows):,}" if len(rows) else "none: choose another section, or more time"),
        ("Plotted", f"{plotted[1]} against {plotted[0]}"),
    ]
    if settling:
        results.append(("Left out", f"the first {settling:g} s, while the motion settles"))
    caption = f"The state {words}: {len(rows):,} points of {whose}."
    draw = partial(_draw, mechanism, columns, plotted)
    title = f"Poincaré section of {mechanism.name}"
    return Analysis(title, caption, summary, results, columns, draw)


def _tolerance(mechanism: Mechanism) -> float:
    return min(mechanism.solver.tolerance, _LOOSEST)


def _keeps_energy(mechanism: Mechanism) -> bool:
    """Elastic walls and steps in the potential take none."""
    model = model_of(mechanism)
    if model.does_work or any(each.kind >= ContactKind.FRICTION for each in model.contacts):
        return False
    nodes = model.nodes_of([each.restitution for each in model.contacts])
    return bool((model.evaluate(nodes, 0.0, mechanism.start, mechanism.parameters) == 1).all())


def _require_two_freedoms(mechanism: Mechanism) -> None:
    if len(mechanism.system.coordinates) - len(model_of(mechanism).violations) < 2:
        raise InputError(
            f"{mechanism.name} has one degree of freedom and no periodic drive, so a section shows "
            "less than the phase plot of a run. Add a drive.",
            mend="Or give a period or a section.",
        )


def _plotted(
    mechanism: Mechanism, surface: Surface | None, x: str | None, y: str | None
) -> tuple[str, str]:
    """By default the coordinate after the section's, and its rate."""
    names = mechanism.system.state_names
    after = 0 if surface is None or surface.slot is None else surface.slot // 2 * 2 + 2
    first = checked_name("x", x or names[after % len(names)], names)
    return first, checked_name("y", y or names[names.index(first) ^ 1], names)


def _once_a_period(
    pilot: Survey, seconds: float, period: float, start: Vector, report: Progress
) -> _Orbit:
    mechanism = pilot.mechanism
    integrator = Integrator(model_of(mechanism), _tolerance(mechanism))
    integrator.start(start, mechanism.parameters, seconds)
    instants = np.minimum(np.arange(math.floor(seconds / period + 1e-9) + 1) * period, seconds)
    parts, done, failure = [], 0, None
    for stop in np.linspace(0, seconds, 1 + math.ceil(seconds / pilot.stride))[1:]:
        report(stop / seconds)
        times = instants[done : np.searchsorted(instants, stop, side="right")]
        solution = solve_at(integrator, np.append(times, stop), mechanism)
        parts.append(np.column_stack([solution.times, solution.states[:, : len(start)]])[:-1])
        done += len(times)
        if failure := solution.failure:
            break
    return _Orbit(np.vstack(parts), failure)


def _crossings(
    pilot: Survey, seconds: float, surface: Surface, most: int, start: Vector, report: Progress
) -> _Orbit:
    mechanism = pilot.mechanism
    integrator = Integrator(model_of(mechanism, [surface.event]), _tolerance(mechanism))
    integrator.start(start, mechanism.parameters, seconds)
    rows: list[list[float]] = []
    time, failure = 0.0, None
    while time < seconds and len(rows) < most and not failure:
        report(time / seconds)
        solution = solve_at(integrator, np.array([min(time + pilot.stride, seconds)]), mechanism)
        time, state, failure = solution.times[-1], solution.states[-1], solution.failure
        if solution.has_stopped:
            _, sign = integrator.pass_event()
            if surface.repeats:  # sin(θ/2) falls through every other turn
                sign *= math.cos((state[surface.slot] - surface.level) / 2)
            if sign > 0:
                rows.append([time, *state[: len(start)]])
    return _Orbit(np.array(rows).reshape(-1, 1 + len(start)), failure)


def _draw(
    mechanism: Mechanism, columns: dict[str, Vector], plotted: tuple[str, str], figure: "Figure"
) -> None:
    from matplotlib import colormaps

    axes, orbit = figure.add_subplot(), columns["orbit"]
    names, is_angle, values = mechanism.system.state_names, model_of(mechanism).is_angle, []
    for name, axis in zip(plotted, (axes.xaxis, axes.yaxis), strict=True):
        coordinate, is_rate = divmod(names.index(name), 2)
        unit = (", rad/s" if is_rate else ", rad") if is_angle[coordinate] else ""
        axis.set_label_text(short(names[2 * coordinate]) + "′" * is_rate + unit, size=11)
        wraps = is_angle[coordinate] and not is_rate
        values.append(wrapped(columns[name]) if wraps else columns[name])
    points = np.array(values)
    # A periodic orbit has many points in few places, and they must still be seen.
    spans = np.maximum(np.ptp(points, axis=1), 1e-3) if len(orbit) else np.ones(2)
    places = np.unique(np.round(points / spans[:, None] * 500), axis=1).shape[1]
    size = float(np.clip(60 / math.sqrt(places + 1), 1.2, 6))
    count = int(orbit.max(initial=1))
    for i in range(count, 0, -1):
        color: Any = colormaps["turbo"](0.08 + 0.87 * (i * 0.618 % 1))
        if i == 1:
            color = INK if count > 1 else ACCENT
        [line] = axes.plot(*points[:, orbit == i], "o", markersize=size, mew=0, color=color)
    if len(orbit):
        axes.update_datalim([points.mean(axis=1) + side * spans / 2 for side in (-0.1, 0.1)])
    else:
        axes.text(0.5, 0.5, "No crossings", transform=axes.transAxes, ha="center", color=MUTED)
    if count > 1:
        axes.legend(
            [line],
            ["the start's own orbit"],
            loc="lower right",
            bbox_to_anchor=(1, 0.99),
            frameon=False,
            borderpad=0,
            borderaxespad=0.2,
            handletextpad=0,
            markerscale=6 / size,
        )
    axes.ticklabel_format(useOffset=False, scilimits=(-3, 4))
    axes.locator_params(nbins=6)
    axes.spines[["top", "right"]].set_visible(False)


def wrapped(angles: Vector) -> Vector:
    """Into one turn, which is 0 to 2π for a motion that stays near the top."""
    middle = math.pi if len(angles) and np.cos(angles).max() < 0 else 0.0
    return (angles - middle + math.pi) % math.tau + middle - math.pi
