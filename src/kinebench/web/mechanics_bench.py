"""The mechanics rig in the page."""

import base64
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from kinebench.core import catalog
from kinebench.core.document import Document, Key
from kinebench.core.errors import InputError
from kinebench.core.layers import read_chain
from kinebench.core.live import Live, OnReport
from kinebench.core.recording import last_row
from kinebench.core.saving import require_writable, write_bytes
from kinebench.core.settings import Section
from kinebench.mechanics.analyses import analyze
from kinebench.mechanics.expressions import spelled
from kinebench.mechanics.live import LiveMotion, Preview
from kinebench.mechanics.loading import load_mechanism, merged_table
from kinebench.mechanics.posing import pulled
from kinebench.mechanics.presenting.latex import as_latex
from kinebench.mechanics.presenting.mathml import as_trees
from kinebench.mechanics.presenting.matlab import as_matlab
from kinebench.mechanics.presenting.python import as_python
from kinebench.mechanics.presenting.steps import lab_steps
from kinebench.mechanics.presenting.text import as_text
from kinebench.mechanics.scene import make_scene
from kinebench.mechanics.spec import RIG, Mechanism
from kinebench.mechanics.start import Vector, ready
from kinebench.mechanics.trace import trace_of
from kinebench.web.benches import Editable, RunOptions
from kinebench.web.desk import plain_name
from kinebench.web.editing import Constant
from kinebench.web.requests import Progress, request
from kinebench.web.store import digest

_MAX_FAN = 50
_FORMATS: dict[str, Callable[[Mechanism], str]] = {
    ".txt": as_text,
    ".tex": as_latex,
    ".py": as_python,
    ".m": as_matlab,
}
_WITH_UNIT = re.compile(r"\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s+([^\W\d].*)")


class MechanicsBench:
    rig = RIG

    def __init__(self, project: Editable) -> None:
        self._project = project
        self._is_loaded = False
        self._last_read: tuple[list[Document], Mechanism] | None = None

    def validate(self, path: Path) -> None:
        self._read(path)

    def load(self, path: Path) -> None:
        try:
            self._take(self._read(path))
        except InputError:
            if not self._is_loaded:  # the page needs something to show meanwhile
                self._take(self._read(catalog.entries("mechanisms")["simple-pendulum"]))
            raise
        self._is_loaded = True

    def state(self) -> dict[str, Any]:
        mechanism, preview = self._mechanism, self._preview
        start = self._row(np.array(mechanism.start))
        return {
            "warnings": mechanism.warnings,
            "notes": mechanism.notes,
            "constants": [self._constant(name) for name in mechanism.parameters if self._is_loaded],
            "settings_key": self.code_key,
            "scene": make_scene(preview.model, preview.figure, start),
            "start": start,
            "coordinates": mechanism.system.coordinate_names,
            "bobs": [bob.name for bob in preview.figure.bobs if bob.moves],
        }

    def set_constant(self, name: str, value: float) -> None:
        unit = self._constant(name).unit
        self._project.change(
            {self._key("parameters", name): f"{value:g} {unit}" if unit else value}
        )

    def live(self, options: RunOptions, on_report: OnReport) -> LiveMotion:
        return LiveMotion(self._mechanism, min(max(options.fan, 0), _MAX_FAN), on_report)

    def row_of(self, run: Live) -> None:
        """A motion has no row of results."""

    @request()
    def pull(self, bob: str, places: list[float], x: float, y: float) -> dict[str, float | None]:
        """The row that shows the mechanism with a mass pulled toward a place."""
        [held] = [each for each in self._preview.figure.bobs if each.name == bob]
        return self._row(
            pulled(self._preview.model, self._mechanism, held, np.array(places), (x, y))
        )

    @request(changes=True)
    def start_from_rest(self, places: dict[str, float]) -> None:
        system, changes = self._mechanism.system, dict[Key, object]()
        digits = 10 if system.constraints else 5  # enough to stay on the constraints
        for name, is_angle in zip(
            system.coordinate_names, self._preview.model.is_angle, strict=True
        ):
            key = self._key("coordinates", name)
            changes[(*key, "rate")] = 0
            if name in places:
                degrees = f"{math.degrees(math.remainder(places[name], math.tau)):.{digits}g} deg"
                changes[(*key, "start")] = (
                    degrees if is_angle else float(f"{places[name]:.{digits}g}")
                )
        self._project.change(changes)

    @request()
    def equations(self) -> Callable[[Progress], object]:
        mechanism = self._mechanism
        return lambda _: [
            {"title": step.title, "lines": [as_trees(line) for line in step.lines]}
            for step in lab_steps(mechanism)
        ]

    @request()
    def save_equations(self, name: str) -> Callable[[Progress], str]:
        mechanism, desk = self._mechanism, self._project.desk
        path = desk.path_of(name := desk.free_name(plain_name(name)))
        require_writable(path, _FORMATS)

        def write(_: Progress) -> str:
            write_bytes(path, _FORMATS[path.suffix.lower()](mechanism).encode())
            return name

        return write

    @request()
    def analyze(self, name: str) -> Callable[[Progress], object]:
        mechanism = self._mechanism

        def work(progress: Progress) -> object:
            analysis = analyze(name, mechanism, progress)
            picture = base64.b64encode(analysis.png()).decode()
            shown = {key: analysis.summary.get(key) for key in ("picture_box", "x", "y")}
            return {"results": analysis.results, "picture": picture, **shown}

        return work

    def _read(self, path: Path) -> Mechanism:
        """A slider's change is checked and then loaded, and need not be worked out twice."""
        documents = read_chain(path)
        if not self._last_read or self._last_read[0] != documents:
            self._last_read = documents, ready(load_mechanism(path, []))
        return self._last_read[1]

    def _take(self, mechanism: Mechanism) -> None:
        self._preview, self._mechanism = Preview(mechanism), mechanism
        self._table = merged_table(mechanism.documents)
        self.settings: Section = mechanism.solving
        self.tunables: Mapping[str, float] = mechanism.parameters
        # As written, since a start that is moved onto the constraints follows the parameters.
        self.code_key = digest(repr([self._table | {"parameters": list(mechanism.parameters)}]))

    def _row(self, state: Vector) -> dict[str, float | None]:
        preview = self._preview
        work = np.zeros(len(preview.model.slopes) - len(state))
        row = np.zeros(1), np.append(state, work)[None], self._mechanism.parameters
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
        if written := _WITH_UNIT.fullmatch(str(self._table["parameters"][key])):
            return Constant(name, float(written[1]), False, "", written[2])
        return Constant(name, float(f"{self._mechanism.parameters[name]:.7g}"), False, "")
