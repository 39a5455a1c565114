"""The largest Lyapunov exponent, from a neighbour that is pulled back whenever it drifts off."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from kinebench.core.config.values import checked_count
from kinebench.core.errors import Failure
from kinebench.core.plot_style import ACCENT, INK
from kinebench.mechanics.analyses.analysis import Analysis, Progress
from kinebench.mechanics.analyses.parallel import in_parallel
from kinebench.mechanics.analyses.survey import Survey, survey
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.placement import Vector, onto_constraints
from kinebench.mechanics.motion.solution import solve_at
from kinebench.mechanics.solver.integrator import Integrator
from kinebench.mechanics.solver.model import model_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TOLERANCE = 1e-12  # far below the gap, whatever the file says
_GAP, _START_SPREAD = 1e-7, 1e-6  # as shares of each state's range
_MOST_GROWTH = 9.0  # as a logarithm: the gap is then still small, or still above rounding
_SETTLING = 0.1  # the share of the time in which the gap finds its direction of fastest growth
_STEPS = 180_000
_ROWS = 300


@dataclass(frozen=True)
class _Growth:
    times: Vector
    logarithms: Vector  # of how much the gap has grown by then
    failure: Failure | None


def lyapunov(
    mechanism: Mechanism,
    progress: Progress,
    *,
    seconds: object = None,
    starts: int = 8,
    jobs: int | None = None,
) -> Analysis:
    starts = checked_count("starts", starts, 2, 1000)
    pilot = survey(Integrator(model_of(mechanism), _TOLERANCE), mechanism, mechanism.start)
    wanted = pilot.seconds(seconds, _STEPS)
    growths = in_parallel(partial(_follow, pilot, wanted), range(starts), progress, jobs)

    reached = float(min(each.times[-1] for each in growths))
    ends = np.geomspace(1e-3, 1, _ROWS) * (reached or wanted)
    estimates = np.array([_rates(each, ends) for each in growths])
    mean = float(estimates[:, -1].mean())
    error = float(estimates[:, -1].std(ddof=1) / math.sqrt(starts))
    summary: dict[str, Any] = {
        "largest_per_s": mean,
        "standard_error_per_s": error,
        "each_start_per_s": estimates[:, -1].tolist(),
        "simulated_s": reached,
    }
    if failure := next((each.failure for each in growths if each.failure), None):
        summary["error"] = str(failure)
    value = f"{mean:.4g} ± {error:.2g} /s"
    results = [
        ("Largest exponent", f"{value} (standard error)"),
        ("Averaged over", f"{starts} nearby starts, {reached:g} s each"),
        ("Motion", "broke down" if failure else _verdict(mean, error, reached)),
    ]
    columns = {"time_s": ends, "mean_per_s": estimates.mean(axis=0)}
    columns |= {f"start{i + 1}_per_s": each for i, each in enumerate(estimates)}
    title, caption = f"Largest Lyapunov exponent of {mechanism.name}", f"{value}: {results[2][1]}."
    return Analysis(title, caption, summary, results, columns, partial(_draw, ends, estimates))


def _follow(pilot: Survey, seconds: float, seed: int, report: Progress) -> _Growth:
    mechanism, random = pilot.mechanism, np.random.default_rng(seed)
    model, sizes = model_of(mechanism), _sizes(pilot)
    integrators = [Integrator(model, _TOLERANCE) for _ in range(2)]

    def in_modes(state: Vector, time: float) -> Vector:
        """A neighbour rests on what the motion rests on, or it would only hop there."""
        if not model.contacts:
            return state
        row = np.concatenate([state, modes])
        return model.evaluate(model.projected[: len(state)], time, row, mechanism.parameters)

    def beside(state: Vector, distance: float) -> Vector:
        moved: Vector = state + distance * sizes * random.standard_normal(len(sizes))
        held = onto_constraints(model, in_modes(moved, 0.0), mechanism.parameters)
        return moved if held is None else held

    integrators[0].start(mechanism.start, mechanism.parameters, seconds)
    modes = integrators[0].states_at([0.0])[0, len(sizes) :]
    state = beside(np.array(mechanism.start), _START_SPREAD)
    direction = (beside(state, _GAP) - state) / sizes
    times, logarithms, interval = [0.0], [0.0], pilot.mean_step
    longest, shortest = min(pilot.stride, seconds / 200), 1e-9 * seconds
    while times[-1] < seconds:
        report(times[-1] / seconds)
        # A state that has run far off would round a fixed gap away.
        gap = _GAP * max(1.0, 1e-3 * np.abs(state / sizes).max())
        direction = direction * (gap / (np.linalg.norm(direction) or 1.0))
        end, reached = min(times[-1] + min(interval, longest), seconds), []
        # The chord between two states on the constraints leaves them only to second order.
        neighbour = in_modes(state + direction * sizes, times[-1])
        for integrator, each in zip(integrators, (state, neighbour), strict=True):
            integrator.start(each, mechanism.parameters, seconds, times[-1])
            solution = solve_at(integrator, np.array([end]), mechanism)
            if solution.failure:
                return _Growth(np.array(times), np.array(logarithms), solution.failure)
            reached.append(solution.states[-1])
        apart = (reached[1] - reached[0])[: len(sizes)] / sizes
        growth = math.log(max(float(np.linalg.norm(apart)) / gap, 1e-12))
        interval = end - times[-1]
        if not -_MOST_GROWTH / 2 < growth < _MOST_GROWTH and interval > shortest:
            interval /= 2
            continue
        interval *= min(2.0, (4.0 if growth > 0 else 2.5) / max(abs(growth), 1e-9))
        state, modes = np.split(reached[0], [len(sizes)])
        direction = apart if apart.any() else direction
        times.append(end)
        logarithms.append(logarithms[-1] + growth)
    return _Growth(np.array(times), np.array(logarithms), None)


def _sizes(pilot: Survey) -> Vector:
    """The exponent is the same in any norm, but it settles soonest if no state dwarfs the rest."""
    sizes: Vector = np.ptp(pilot.states, axis=0)
    sizes = np.where(sizes > 1e-9 * sizes.max(), sizes, sizes.max() or 1.0)
    is_angle = np.array(model_of(pilot.mechanism).is_angle)
    sizes[0::2] = np.where(is_angle, np.minimum(sizes[0::2], math.tau), sizes[0::2])
    # A motion that hardly leaves its equilibrium must not make the gap vanish in rounding.
    return np.maximum(sizes, 1e-3 * np.abs(pilot.mechanism.start))


def _rates(growth: _Growth, ends: Vector) -> Vector:
    """The estimate that a run to each of these times gives."""
    late, early = (np.interp(x * ends, growth.times, growth.logarithms) for x in (1, _SETTLING))
    rates: Vector = (late - early) / ((1 - _SETTLING) * ends)
    return rates


def _verdict(mean: float, error: float, seconds: float) -> str:
    # In regular motion a gap grows like a power of the time, which passes for a small exponent.
    doubt = 3 * math.log(1 / _SETTLING) / ((1 - _SETTLING) * seconds) + 2 * error
    if mean > doubt:
        return f"chaotic, an error doubles every {math.log(2) / mean:.3g} s"
    if mean < -doubt:
        return f"settling, an error halves every {math.log(2) / -mean:.3g} s"
    return "no sign of chaos in this time"


def _draw(ends: Vector, estimates: Vector, figure: "Figure") -> None:
    axes, mean = figure.add_subplot(), estimates.mean(axis=0)
    error = estimates.std(axis=0, ddof=1) / math.sqrt(len(estimates))
    lines = axes.plot(ends, estimates.T, color="#aeb8c2", linewidth=0.6)
    lines[0].set_label(f"each of {len(estimates)} nearby starts")
    axes.fill_between(
        ends, mean - error, mean + error, color=ACCENT, alpha=0.2, lw=0, label="standard error"
    )
    axes.plot(ends, mean, color=ACCENT, linewidth=1.8, label="their mean")
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlim(ends[0], ends[-1])
    axes.set_xlabel("length of the run, s", size=11)
    axes.set_ylabel("estimate of the exponent, 1/s", size=11)
    axes.grid(color="#e8ebee")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="best")
