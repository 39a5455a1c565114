"""The mechanics rig in the page."""

import base64
import gc
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from kinebench.core.config import catalog
from kinebench.core.config.document import Document, Key
from kinebench.core.config.layers import read_chain
from kinebench.core.constant import Constant
from kinebench.core.errors import BadValueError, InputError
from kinebench.core.files.atomic import require_writable, write_bytes
from kinebench.core.files.cache import digest
from kinebench.core.files.inputs import Files
from kinebench.core.live import OnReport
from kinebench.core.recording import Recording, last_row
from kinebench.core.units import split_number
from kinebench.lab.derivation import WRITERS
from kinebench.mechanics.analyses.drive import pacing_parameters
from kinebench.mechanics.check import Verdict, check
from kinebench.mechanics.live import LiveMotion, Preview
from kinebench.mechanics.model.expressions import spelled
from kinebench.mechanics.model.loader import load_mechanism, merged_table
from kinebench.mechanics.model.repeats import counters
from kinebench.mechanics.model.spec import RIG, Mechanism, SolverSettings, symbol
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.solution import first_state, start_integrator
from kinebench.mechanics.motion.start import ready
from kinebench.mechanics.motion.trace import trace_of
from kinebench.mechanics.printers.mathml import as_trees
from kinebench.mechanics.printers.steps import all_steps
from kinebench.mechanics.view.inverse_kinematics import nearest_pose
from kinebench.mechanics.view.scene import make_scene
from kinebench.web.bench import Bench, Run, RunOptions
from kinebench.web.files.open_files import plain_name
from kinebench.web.handlers.jobs import JobHandler
from kinebench.web.project import Project
from kinebench.web.requests import Progress, request

_MAX_FAN = 50
_UNIT = re.compile(r"[^\W\d]|[°%]|1?/s\b")  # what else follows a number makes it a formula


Options = dict[str, str | int | float | dict[str, str] | None]


class Analyses(JobHandler):
    @request(changes=True)
    def analyze(self, name: str, options: Options | None = None) -> None:
        from kinebench.lab.analysis import analysis_of

        mechanism = cast(MechanicsBench, self._project.bench).mechanism

        def work(progress: Progress, _: Files) -> tuple[object, object]:
            analysis = analysis_of(name, mechanism, progress, **(options or {}))
            picture = base64.b64encode(analysis.png()).decode()
            shown = {key: analysis.summary.get(key) for key in ("picture_box", "x", "y", "error")}
            shown |= {"name": name, "results": analysis.results, "picture": picture}
            return analysis.motions, shown | {"motions": len(analysis.motions)}

        self._jobs.start("analysis", work)

    @request()
    def resonant_range(self, name: str) -> Callable[[Progress], list[float] | None]:
        from kinebench.mechanics.analyses.resonance import resonant_range

        mechanism = cast(MechanicsBench, self._project.bench).mechanism
        return lambda progress: resonant_range(mechanism, name, progress)

    @request()
    def animate_mode(self, index: int) -> dict[str, object]:
        motions = self._jobs.finished("analysis").found
        if not 0 <= index < len(motions):
            raise InputError("This result is gone, as Kinebench was restarted. Make it again.")
        return self._runs.show(motions[index]())

    @request(changes=True)
    def start_from_map(self, places: dict[str, float]) -> None:
        """A map covers every start, so it still holds for the mechanism afterwards."""
        job, bench = self._jobs.current("analysis"), cast(MechanicsBench, self._project.bench)
        bench.start_at(places, at_rest=bench.mechanism.system.coordinate_names)
        self._project.check()
        job.key = bench.source_key


class MechanicsBench(Bench):
    rig = RIG
    handlers = (Analyses,)
    compiles_to_load = True

    def __init__(self, project: Project) -> None:
        self._project = project
        self.settings = SolverSettings()
        self._is_loaded = False
        self._last_read: tuple[list[Document], Mechanism] | None = None

    @property
    def mechanism(self) -> Mechanism:
        """That of the text as it is now. An earlier one only keeps the stage filled."""
        self._project.require_sound()
        return self._mechanism

    def validate(self, path: Path, files: Files) -> None:
        self._read(path, files)

    def load(self, path: Path, files: Files) -> None:
        try:
            self._take(self._read(path, files))
        except InputError:
            if not self._is_loaded:  # the page needs something to show meanwhile
                self._take(self._read(catalog.entries("mechanisms")["simple-pendulum"], Files()))
            raise
        self._is_loaded = True
        _freeze_libraries()

    def state(self) -> dict[str, Any]:
        mechanism, preview = self._mechanism, self._preview
        start = self._row(np.array(mechanism.start))
        return {
            "warnings": [*map(InputError, mechanism.warnings)],
            "notes": mechanism.notes,
            "constants": [self._constant(name) for name in mechanism.parameters if self._is_loaded],
            "scene": make_scene(preview.model, preview.figure, start),
            "start": start,
            "coordinates": mechanism.system.coordinate_names,
            "drive_frequencies": pacing_parameters(mechanism.system),
            "bobs": [bob.name for bob in preview.figure.bobs if bob.moves],
        }

    def set_constant(self, name: str, value: float) -> None:
        if (constant := self._constant(name)).formula:
            raise InputError(f"{name} is a formula. Change it in the text.", key=name)
        written = f"{value:.12g} {constant.unit}" if constant.unit else value
        self._project.change({self._key("parameters", name): written})

    def live(self, options: RunOptions, on_report: OnReport) -> Run:
        motion = LiveMotion(self._mechanism, _fan(options), on_report, self._preview)
        return Run(motion, lambda: self.whole_run(options))

    def whole_run(self, options: RunOptions) -> Callable[[], Recording]:
        return LiveMotion(self.mechanism, _fan(options), lambda _: None).recording

    @request()
    def pull(
        self, bob: str, places: list[float], x: float, y: float, view: list[list[float]]
    ) -> dict[str, float | None]:
        """The row that shows the mechanism with a mass pulled toward a place."""
        [held] = [each for each in self._preview.figure.bobs if each.name == bob]
        pulled = held, np.array(places), (x, y), np.array(view)
        return self._row(nearest_pose(self._preview.model, self.mechanism, *pulled))

    @request(changes=True)
    def release(self, places: dict[str, float]) -> None:
        """The coordinates that a hand has moved start there, from rest."""
        self.start_at(places, at_rest=places)

    def start_at(self, places: dict[str, float], *, at_rest: Iterable[str]) -> None:
        """An angle keeps its whole turns, since a spring may be wound by them."""
        system, changes = self.mechanism.system, dict[Key, object]()
        digits = 10 if system.constraints else 5  # enough to stay on the constraints
        is_angle = dict(zip(system.coordinate_names, self._preview.model.is_angle, strict=True))
        for name, place in places.items():
            degrees, plain = f"{math.degrees(place):.{digits}g} deg", float(f"{place:.{digits}g}")
            changes[(*self._key("coordinates", name), "start")] = (
                degrees if is_angle[name] else plain
            )
        for key in (self._key("coordinates", name) for name in at_rest):
            changes[(*key, "rate")] = 0
            if "momentum" in self._table["coordinates"][key[1]]:
                changes[(*key, "momentum")] = None
        self._project.change(changes)

    @request()
    def equations(self) -> Callable[[Progress], object]:
        mechanism = self._mechanism
        return lambda _: [
            {"title": step.title, "lines": [as_trees(line) for line in step.lines]}
            for step in all_steps(mechanism)
        ]

    @request()
    def check_equation(self, text: str) -> Callable[[Progress], Verdict]:
        mechanism = self.mechanism
        return lambda _: check(mechanism, text)

    @request()
    def save_equations(self, name: str) -> Callable[[Progress], str]:
        mechanism, files = self.mechanism, self._project.files
        path = files.path_of(name := files.free_name(plain_name(name)))
        require_writable(path, WRITERS)

        def write(_: Progress) -> str:
            write_bytes(path, WRITERS[path.suffix.lower()](mechanism).encode())
            return name

        return write

    def _read(self, path: Path, files: Files) -> Mechanism:
        """A slider's change is checked and then loaded, and need not be worked out twice."""
        documents = read_chain(path, files)
        if not self._last_read or self._last_read[0] != documents:
            self._last_read = documents, ready(load_mechanism(path, [], files))
        return self._last_read[1]

    def _take(self, mechanism: Mechanism) -> None:
        self._preview, self._mechanism = Preview(mechanism), mechanism
        self._table = merged_table(mechanism.documents)
        self.settings, self.tunables = mechanism.solver, mechanism.parameters
        # As written, since a start that is moved onto the constraints follows the parameters.
        written = self._table | {"parameters": list(mechanism.parameters)}
        # A parameter's sign can turn a groove, which has two sides, into a roof.
        self.code_key = digest(written, mechanism.system.constraint_numbers)
        self.settings_key = self.code_key

    def _row(self, state: Vector) -> dict[str, float | None]:
        """The first row of a run from that state. Only the solver knows which contacts hold."""
        preview, mechanism = self._preview, replace(self._mechanism, start=tuple(state))
        row = (
            np.zeros(1),
            first_state(start_integrator(mechanism, is_live=True))[None],
            mechanism.parameters,
        )
        return last_row(trace_of(preview.model, *row) | preview.figure.columns(*row))

    def _key(self, table: str, name: str) -> Key:
        """As the file spells it."""
        for key in self._table[table]:
            if spelled(key) == name:
                return table, key
        raise InputError(f"{name} is not under [{table}].")

    def _constant(self, name: str) -> Constant:
        """In the unit that the file gives it."""
        _, key = self._key("parameters", name)
        written, value = str(self._table["parameters"][key]), self._mechanism.parameters[name]
        with suppress(BadValueError):
            number, unit = split_number(written)
            if not unit or _UNIT.match(unit):
                return self._limited(
                    Constant(name, number, name in counters(self._table), "", unit)
                )
        return Constant(name, float(f"{value:.7g}"), False, "", formula=written)

    def _limited(self, constant: Constant) -> Constant:
        """A restitution is from 0 to 1, and a coefficient of friction is not below 0."""
        system, own = self._mechanism.system, symbol(constant.name)
        if own in (system.restitution, *(each.restitution for each in system.constraints)):
            return replace(constant, least=0, most=100 if constant.unit == "%" else 1)
        frictions = [each.friction for each in system.constraints if each.friction]
        is_friction = any(own in (each.kinetic, each.static) for each in frictions)
        return replace(constant, least=0) if is_friction else constant


@cache
def _freeze_libraries() -> None:
    """The collector would take a tenth of a second, now and then, to walk SymPy and Numba."""
    gc.freeze()


def _fan(options: RunOptions) -> int:
    return min(max(options.fan, 0), _MAX_FAN)
