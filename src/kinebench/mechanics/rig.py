"""The mechanics rig, as commands, studies and fits see it."""

import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from kinebench.core.config.document import Document
from kinebench.core.files.inputs import Files
from kinebench.core.recording import Outcome
from kinebench.core.rig import BAD, GOOD, PARAMS, Measure, Rig, Statistics, Tunable
from kinebench.mechanics.model.expressions import spelled
from kinebench.mechanics.model.loader import SETTING_KEYS, load_mechanism
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.start import ready
from kinebench.mechanics.outcome import run_mechanism, tabulate
from kinebench.mechanics.statistics import statistics_of

T = TypeVar("T")

_compiling = threading.Lock()
_compiled: set[object] = set()


class MechanicsRig(Rig[Mechanism]):
    noun = "a mechanism"
    constants_table = "parameters"
    is_noisy = False
    subject = "mechanism"
    bench = "kinebench.web.mechanics:MechanicsBench"
    fit_target = "kinebench.calibration.mechanics.target:MechanismTarget"
    measures: ClassVar = {
        "energy_drift": Measure("Energy drift", BAD, is_about_solver=True),
        "relative_energy_drift": Measure("Relative drift", BAD, is_about_solver=True),
        "event_count": Measure("Contact events"),
        "trusted_until_s": Measure("Trusted until, s", GOOD, is_about_solver=True),
        "steps": Measure("Solver steps", BAD, is_about_solver=True),
        "simulated_s": Measure("Time, s"),
    }

    def load(
        self, source: Path | Mechanism, options: Sequence[Document], files: Files
    ) -> Mechanism:
        return ready(load_mechanism(source, options, files))

    def play(self, spec: Mechanism, seed: int, files: Files) -> Outcome:
        return run_mechanism(spec)

    def play_all(
        self, plays: Sequence[tuple[Mechanism, int]], keep: Callable[[Outcome], T], files: Files
    ) -> list[T]:
        """Threads share a mechanism's model, which its first solution compiles and adds to."""
        kept = []
        for spec, seed in plays:
            model = spec.system, spec.stop_when, spec.solver.tolerance, spec.poles
            with _compiling:
                first = [] if model in _compiled else super().play_all([(spec, seed)], keep, files)
                _compiled.add(model)
            kept += first or super().play_all([(spec, seed)], keep, files)
        return kept

    def results(self, outcome: Any) -> tuple[str, list[tuple[str, str]]]:
        return outcome.mechanism.name, tabulate(outcome.summary, outcome.mechanism)

    def documents(self, spec: Mechanism) -> list[Document]:
        last_file = max(i for i, each in enumerate(spec.documents) if each.text)
        return list(spec.documents[last_file:])

    def setting_names(self, spec: Mechanism) -> Collection[str]:
        return SETTING_KEYS

    def has_constant(self, spec: Mechanism, name: str, files: Files) -> bool:
        return spelled(name) in spec.parameters

    def tunable(self, spec: Mechanism, key: str, files: Files) -> Tunable:
        """A parameter is in SI units and a range may not be, so a search has no start."""
        name = key.removeprefix(PARAMS)
        return Tunable(unchanged=spec.parameters.get(spelled(name)) if name != key else None)

    def usual_results(self, spec: Mechanism) -> list[str]:
        system = spec.system
        extremes = [f"{end}_{name}" for name in system.coordinate_names for end in ("min", "max")]
        return [f"final_{name}" for name in system.state_names] + extremes

    def statistics(
        self, outcome: Any, wanted: Collection[tuple[str, str]]
    ) -> dict[str, Statistics]:
        finals = {name: Statistics(final) for name, final in outcome.summary["final"].items()}
        return finals | statistics_of(outcome, (name for kind, name in wanted if kind != "final"))


MECHANICS = MechanicsRig()
