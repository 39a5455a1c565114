"""One run of a mechanism, and all that is kept of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kinebench.core.errors import Failure
from kinebench.core.recording import UNTRUSTED, Event, Recording, Trace, last_row
from kinebench.mechanics.model.documents import resolved_text
from kinebench.mechanics.model.spec import RIG, Mechanism
from kinebench.mechanics.motion.energy_audit import EnergyAudit
from kinebench.mechanics.motion.impacts import impact_warning
from kinebench.mechanics.motion.solution import (
    Solution,
    check_times,
    output_times,
    solve_at,
    start_integrator,
    trusted_until,
)
from kinebench.mechanics.motion.trace import balance_at, trace_of
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.model import Model
from kinebench.mechanics.view.figure import Figure
from kinebench.mechanics.view.scene import make_scene

FRAME_S = 0.02
_FEWEST_FRAMES, _MOST_FRAMES = 500, 90_000


@dataclass(frozen=True)
class Outcome:
    mechanism: Mechanism
    model: Model
    trace: Trace
    summary: dict[str, Any]
    failure: Failure | None
    balance: float  # the energy less the work done, at the start
    steps: Steps | None  # all of them, unless they are too many to keep
    cause: None = None

    def follow_steps(self, on_steps: Callable[[Steps], object]) -> None:
        """Hand over all of the run's steps in order, some thousands at once."""
        if self.steps is not None:
            on_steps(self.steps)
            return
        end = self.trace["time_s"][-1:]
        failure = solve_at(start_integrator(self.mechanism), end, self.mechanism, on_steps).failure
        if failure and failure.interrupted:
            raise KeyboardInterrupt

    @cached_property
    def recording(self) -> Recording:
        mechanism, summary = self.mechanism, self.summary
        end, trusted = summary["simulated_s"], summary["trusted_until_s"]
        # Solved again at a rate fit for the eye. Its steps do not depend on the rows asked for.
        wanted = math.ceil(end / min(FRAME_S, mechanism.solver.output_step) - 1e-9)
        times = np.linspace(
            0, end, 1 + min(max(wanted, _FEWEST_FRAMES), _MOST_FRAMES) if end else 1
        )
        shown = solve_at(start_integrator(mechanism), times, mechanism)
        rows = shown.times, shown.states, mechanism.parameters
        figure = Figure(self.model, *rows)
        return Recording(
            rig=RIG,
            title=mechanism.name,
            scenario=resolved_text(mechanism),
            seed=0,
            sources={},
            scene=make_scene(self.model, figure, self.trace),
            trace=self.trace,
            events=[Event(trusted, UNTRUSTED)] if trusted < end else [],
            summary=summary,
            results=tabulate(summary, mechanism),
            frames=trace_of(self.model, *rows) | figure.columns(*rows),
        )


def run_mechanism(mechanism: Mechanism) -> Outcome:
    integrator, wanted = start_integrator(mechanism), output_times(mechanism)
    model, parameters, latest = integrator.model, mechanism.parameters, None
    balance = balance_at(model, 0.0, integrator.state, parameters)
    audit = EnergyAudit(mechanism, model, balance)

    def on_steps(steps: Steps) -> None:
        nonlocal latest
        # A run that goes on past its first block is too long to keep, and only the audit is left.
        latest, integrator.stride = steps, audit.stride
        audit.add_steps(steps)

    times = np.union1d(wanted, check_times(wanted[-1]))
    solution = solve_at(integrator, times, mechanism, on_steps)
    if not len(solution.times):
        raise KeyboardInterrupt
    last = len(solution.times) - 1
    rows = np.append(np.searchsorted(solution.times, wanted[wanted < solution.times[last]]), last)
    trace = trace_of(model, solution.times[rows], solution.states[rows], parameters)
    audit.add_errors(trace["energy_error"])
    summary = _summary(mechanism, solution, trace, audit)
    kept = latest if latest and len(latest) == solution.steps else None
    return Outcome(mechanism, model, trace, summary, solution.failure, balance, kept)


def _summary(
    mechanism: Mechanism, solution: Solution, trace: Trace, audit: EnergyAudit
) -> dict[str, Any]:
    is_interrupted = solution.failure and solution.failure.interrupted
    trusted = 0.0 if is_interrupted else trusted_until(solution, mechanism)
    warnings = list(mechanism.warnings)
    if audit.impacts.time is not None:
        impact = float(f"{audit.impacts.time:.12g}")  # its step ends some roundings past it
        trusted = min(trusted, impact)
        warnings.append(impact_warning(impact))
    summary = {
        "mechanism": mechanism.name,
        "method": mechanism.solver.method,
        "tolerance": mechanism.solver.tolerance,
        "steps": solution.steps,
        "simulated_s": float(solution.times[-1]),
        "stopped": solution.has_stopped,
        "energy_drift": audit.drift,
        "trusted_until_s": trusted,
        "warnings": warnings,
        "final": last_row(trace),
    }
    return summary | ({"error": str(solution.failure)} if solution.failure else {})


def tabulate(summary: dict[str, Any], mechanism: Mechanism) -> list[tuple[str, str]]:
    end, trusted, final = summary["simulated_s"], summary["trusted_until_s"], summary["final"]
    parameters = ", ".join(f"{name} = {x:.6g}" for name, x in mechanism.parameters.items())
    return [
        ("Stopped at" if summary["stopped"] else "Simulated time", f"{end:.10g} s"),
        ("Trusted until", "the end" if trusted == end else f"{trusted:.3g} s"),
        ("Energy drift", f"{summary['energy_drift']:.1e}"),
        ("Solver", f"{summary['method']}, {summary['tolerance']:g}, {summary['steps']} steps"),
        *([("Parameters", parameters)] if parameters else []),
        *((f"Final {name}", f"{final[name] or 0:.7g}") for name in mechanism.system.state_names),
    ]
