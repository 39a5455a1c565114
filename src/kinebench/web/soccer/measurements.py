"""Measuring a robot: the program that makes logs, and the stopwatch form as a file for a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kinebench.core.config import catalog
from kinebench.core.config.document import FORMAT, Document, toml_value
from kinebench.core.config.values import Number
from kinebench.core.errors import BadValueError, InputError
from kinebench.core.units import split_number
from kinebench.soccer.programs.languages import language_of
from kinebench.soccer.spec.scenario import Scenario
from kinebench.web.files.listing import LOGS
from kinebench.web.handlers.jobs import JobHandler
from kinebench.web.requests import request

_PROCEDURES = {"sketch": "sketches/calibrate/calibrate.ino", "python": "programs/calibrate.py"}
_PLAIN = {"power": Number(-100, 100), "turns": Number(0.1, 10_000)}


@dataclass(frozen=True)
class StopwatchEntry:
    kind: Literal["spin", "drive", "turn", "roll", "bounce"]
    cells: dict[str, str]  # as typed; `power` is in per cent, and lengths in cm unless they say
    way: Literal["forward", "left"] = "forward"


@dataclass(frozen=True)
class SavedForm:
    name: str
    readings: list[StopwatchEntry]


class Measurements(JobHandler):
    @request()
    def copy_procedure(self, language: Literal["sketch", "python"]) -> str:
        source = catalog.ROOT / _PROCEDURES[language]
        name, data = source.name, source.read_bytes()
        if suffix := language_of(source).folder_suffix:
            is_there = self._files.holds(f"{source.stem}/{name}", data)
            folder = source.stem if is_there else self._files.free_name(source.stem)
            name = f"{folder}/{folder}{suffix}"
        return self._files.add(name, data)

    @request(changes=True)
    def write_form(self, readings: list[StopwatchEntry], earlier: SavedForm | None) -> str:
        """A form that is filled in again replaces the last, unless that was edited since."""
        data = form_text(readings).encode()
        if earlier and self._files.holds(earlier.name, form_text(earlier.readings).encode()):
            self._files.put(earlier.name, data)
            return earlier.name
        return self._files.add(f"{LOGS}/stopwatch.toml", data)


def form_text(readings: Sequence[StopwatchEntry]) -> str:
    """A refusal's key is the reading's place in the list, and its cell if one is at fault."""
    from kinebench.calibration.soccer.form import read_entry

    if not readings:
        raise InputError("The form is empty. Fill in at least one row.")
    lines = [f"format = {FORMAT}"]
    for row, reading in enumerate(readings):
        try:
            values = dict(_value(reading, key) for key in reading.cells if key.isidentifier())
            read_entry(reading.kind, Document("", values), Scenario())  # no wheel is named
        except InputError as error:
            cell = "power" if error.key in ("command", reading.way) else error.key
            raise InputError(error.text, key=f"{row}.{cell}") from None
        lines += ["", f"[[{reading.kind}]]", *(f"{k} = {toml_value(x)}" for k, x in values.items())]
    return "\n".join(lines) + "\n"


def _value(reading: StopwatchEntry, key: str) -> tuple[str, object]:
    try:
        number, unit = split_number(reading.cells[key])
        if key in _PLAIN:
            number = _PLAIN[key].read(reading.cells[key].rstrip("% "), Document("", {}))
    except BadValueError as error:
        raise InputError(f"{key} {error}", key=key) from None
    if key == "turns":
        return key, number
    if key != "power":
        return key, f"{number:g} {unit or ('s' if key == 'time' else 'cm')}"
    # The form keeps the move and not each motor's command, which would go with the wheels' order.
    return reading.way if reading.kind == "drive" else "command", number / 100
