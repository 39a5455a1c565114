"""One run of a mechanism, and all that is kept of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kinebench.core.errors import Failure
from kinebench.core.recording import UNTRUSTED, Event, Recording, Trace, last_row
from kinebench.mechanics.model.documents import resolved_text
from kinebench.mechanics.model.spec import RIG, Mechanism
from kinebench.mechanics.motion.contact_events import NOUNS, as_events, as_json
from kinebench.mechanics.motion.energy_audit import LONG_RUN_STRIDE, EnergyAudit
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.reversals import force_reversals
from kinebench.mechanics.motion.solution import (
    Solution,
    allowed_errors,
    check_times,
    first_state,
    output_times,
    solve_at,
    start_integrator,
    trusted_until,
)
from kinebench.mechanics.motion.trace import balance_at, force_columns, trace_of
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.integrator import Integrator
from kinebench.mechanics.solver.model import Model
from kinebench.mechanics.solver.state import NO_MODES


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
        else:
            self._solve_again(self.trace["time_s"][-1:], on_steps)

    def _solve_again(self, times: Vector, on_steps: Callable[[Steps], object]) -> Solution:
        """Its steps do not depend on the rows that are asked for."""
        solution = solve_at(start_integrator(self.mechanism), times, self.mechanism, on_steps)
        if solution.failure and solution.failure.interrupted:
            raise KeyboardInterrupt
        return solution

    @cached_property
    def recording(self) -> Recording:
        from kinebench.mechanics.view.figure import Figure
        from kinebench.mechanics.view.frames import Frames
        from kinebench.mechanics.view.scene import make_scene

        mechanism, summary = self.mechanism, self.summary
        end, trusted = summary["simulated_s"], summary["trusted_until_s"]
        frames = Frames(self.model, end, mechanism.solver.output_step)
        rows = *frames.merged(self._solve_again(frames.even, frames.add)), mechanism.parameters
        figure = Figure(self.model, *rows, mechanism.picture)
        scene = make_scene(self.model, figure, self.trace)
        events = as_events(summary.get("events", []))
        events += [Event(trusted, UNTRUSTED)] if trusted < end else []
        return Recording(
            rig=RIG,
            title=mechanism.name,
            scenario=resolved_text(mechanism),
            seed=0,
            sources={},
            scene=replace(scene, envelope_from=frames.envelope_from),
            trace=self.trace,
            events=sorted(events, key=lambda each: each.time_s),
            summary=summary,
            results=tabulate(summary, mechanism),
            frames=trace_of(self.model, *rows) | figure.columns(*rows),
        )


def run_mechanism(mechanism: Mechanism) -> Outcome:
    integrator, wanted = start_integrator(mechanism), output_times(mechanism)
    model, parameters, latest = integrator.model, mechanism.parameters, None
    balance = balance_at(model, 0.0, first_state(integrator), parameters)
    audit = EnergyAudit(model, parameters, balance)

    def on_steps(steps: Steps) -> None:
        nonlocal latest
        # A run that goes on past its first block is too long to keep, and only the audit is left.
        latest, integrator.stride = steps, LONG_RUN_STRIDE
        audit.add_steps(steps)

    times = np.union1d(wanted, check_times(wanted[-1]))
    solution = solve_at(integrator, times, mechanism, on_steps)
    if not len(solution.times):
        raise KeyboardInterrupt
    last = len(solution.times) - 1
    rows = np.append(np.searchsorted(solution.times, wanted[wanted < solution.times[last]]), last)
    trace = trace_of(model, solution.times[rows], solution.states[rows], parameters)
    if integrator.status == NO_MODES:  # no forces fit that instant
        for name in force_columns(model):
            trace[name][-1] = np.nan
    audit.add_errors(trace["energy_error"])
    audit.add_long_steps(solution)
    summary = _summary(mechanism, integrator, solution, trace, audit)
    kept = latest if latest and len(latest) == solution.steps else None
    return Outcome(mechanism, model, trace, summary, solution.failure, balance, kept)


def _summary(
    mechanism: Mechanism,
    integrator: Integrator,
    solution: Solution,
    trace: Trace,
    audit: EnergyAudit,
) -> dict[str, Any]:
    is_interrupted = solution.failure and solution.failure.interrupted
    allowed = allowed_errors(integrator, solution.states)
    places = solution.states[:, 0 : len(mechanism.start) : 2]
    is_still = (np.ptp(places, axis=0) <= integrator.creep).all()  # its energies are rounding
    summary = {
        "mechanism": mechanism.name,
        "method": mechanism.solver.method,
        "tolerance": mechanism.solver.tolerance,
        "steps": solution.steps,
        "simulated_s": float(solution.times[-1]),
        "stopped": solution.has_stopped,
        "energy_drift": audit.drift,
        "relative_energy_drift": 0.0 if is_still else audit.relative_drift,
        "trusted_until_s": 0.0 if is_interrupted else trusted_until(solution, mechanism, allowed),
        "warnings": list(mechanism.warnings),
        "final": last_row(trace),
    }
    if reversals := force_reversals(integrator.model, mechanism, solution):
        summary["reversed_by_s"] = reversals
    if integrator.model.contacts:
        changes = integrator.take_changes()
        summary["event_count"] = integrator.change_count
        summary["events"] = as_json(changes, integrator.model)
    return summary | ({"error": str(solution.failure)} if solution.failure else {})


def tabulate(summary: dict[str, Any], mechanism: Mechanism) -> list[tuple[str, str]]:
    end, trusted, final = summary["simulated_s"], summary["trusted_until_s"], summary["final"]
    parameters = ", ".join(f"{name} = {x:.6g}" for name, x in mechanism.parameters.items())
    return [
        ("Stopped at" if summary["stopped"] else "Simulated time", f"{end:.10g} s"),
        ("Trusted until", "the end" if trusted == end else f"{trusted:.3g} s"),
        ("Energy drift", f"{summary['energy_drift']:.1e}"),
        ("Relative drift", f"{summary['relative_energy_drift']:.1e}"),
        *([("Events", _counted(summary))] if summary.get("events") else []),
        *([("Pushes and pulls", _reversed(summary))] if "reversed_by_s" in summary else []),
        ("Solver", f"{summary['method']}, {summary['tolerance']:g}, {summary['steps']} steps"),
        *([("Parameters", parameters)] if parameters else []),
        *((f"Final {name}", f"{final[name] or 0:.7g}") for name in mechanism.system.state_names),
    ]


def _reversed(summary: dict[str, Any]) -> str:
    listed = ", ".join(f"{name} by {x:.3g} s" for name, x in summary["reversed_by_s"].items())
    return f"The force has reversed in {listed}. A wall or a string needs >= or <=."


def _counted(summary: dict[str, Any]) -> str:
    listed = summary["events"]
    kinds = Counter(each["kind"] for each in listed)
    counts = ", ".join(f"{count} {NOUNS[kind]}{'s' * (count > 1)}" for kind, count in kinds.items())
    if summary["event_count"] > len(listed):
        return f"{summary['event_count']}, of which the first are {counts}"
    return f"{counts}; the last at {listed[-1]['time_s']:.7g} s"
