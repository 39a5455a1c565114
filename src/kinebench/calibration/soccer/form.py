"""A form of times and distances, for a team with a stopwatch and a tape."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from kinebench.calibration.experiment import Experiment, Floats, LoggedSignal
from kinebench.calibration.soccer.entries import Bounce, Drive, FormEntry, Roll, Spin, Tools, Turn
from kinebench.calibration.soccer.keys import subject_of
from kinebench.core.config.document import Document, Key, read_document
from kinebench.core.config.layers import apply
from kinebench.core.errors import InputError, suggest
from kinebench.core.files.inputs import Files
from kinebench.core.rig import Spec
from kinebench.soccer.spec.scenario import Scenario

MAX_ENTRIES = 200
_KINDS: dict[str, type[FormEntry]] = {
    x.__name__.lower(): x for x in (Spin, Drive, Turn, Roll, Bounce)
}


class FormEntries(Experiment):
    """A row for each entry of one kind. Their numbers stand in for the time."""

    stride = 1.0

    def __init__(self, path: Path, kind: str, entries: list[FormEntry], tools: Tools) -> None:
        self.name, self._entries = path.name, entries
        self.signals = [LoggedSignal(kind, entries[0].measure)]
        readings = np.array([each.reading(tools) for each in entries])
        self.measured, self.stated_errors = readings[:, :1], readings[:, 1:]
        self.runs = self.windows = np.arange(len(entries))
        self.time = np.arange(1.0, len(entries) + 1)
        self.starts, self.nudges = np.zeros((len(entries), 0)), np.zeros(0)

    def depends_on(self, key: Key) -> bool:
        return isinstance(self._entries[0], Roll | Bounce) == (subject_of(key) == "ball")

    def simulate(self, spec: Spec, starts: Floats) -> Floats:
        assert isinstance(spec, Scenario)
        return np.array([[each.predicted(spec)] for each in self._entries])


def read_form(path: Path, scenario: Scenario) -> list[FormEntries]:
    document = read_document(path, files := Files())
    known = ["format", "about", "notes", *(each.name for each in fields(Tools)), *_KINDS]
    for key in document.table:
        if key not in known:
            raise document.refusal((key,), f"is not a key of a form. {suggest(key, known[3:])}")
    own = {key: x for key, x in document.table.items() if key not in _KINDS}
    tools = apply(Tools(), Document(document.name, own, document.folder, document.text), files)
    kinds = {kind: list(_entries(document, kind, scenario)) for kind in _KINDS}
    if not any(kinds.values()):
        raise InputError(f"{path} has no measurements. Add a [[drive]] table, as the manual shows.")
    return [FormEntries(path, kind, entries, tools) for kind, entries in kinds.items() if entries]


def _entries(document: Document, kind: str, scenario: Scenario) -> Iterator[FormEntry]:
    given = document.table.get(kind, [])
    tables: list[Any] = given if isinstance(given, list) else [given]
    if len(tables) > MAX_ENTRIES or not all(isinstance(each, Mapping) for each in tables):
        raise document.refusal(
            (kind,), f"must be up to {MAX_ENTRIES} tables, each under [[{kind}]]."
        )
    for count, table in enumerate(tables, start=1):
        place = f"{document.name}, [[{kind}]] number {count}"
        yield read_entry(kind, Document(place, table), scenario)


def read_entry(kind: str, table: Document, scenario: Scenario) -> FormEntry:
    entry = apply(_KINDS[kind](), table, Files())
    if fault := _fault(entry, scenario.robot.wheel_count):
        raise InputError(fault, source=table.name)
    for key in ("command", "commands", "forward", "left"):
        if (power := getattr(entry, key, None)) is not None and not np.any(power):
            fault = "With a power of 0 nothing moves. Give the power that you used."
            raise InputError(fault, source=table.name, key=key, mend=f"Its key is {key}.")
    if isinstance(entry, Bounce) and entry.to_wall >= entry.free_roll:
        fault = "The wall is not within the free roll, so the ball never gets there. Check both."
        mend = "to_wall must be shorter than free_roll."
        raise InputError(fault, source=table.name, key="to_wall", mend=mend)
    return entry


def _fault(entry: FormEntry, wheels: int) -> str:
    missing = [each.name for each in fields(entry) if getattr(entry, each.name) is None]
    if needed := [name for name in missing if not any(name in x for x in entry.one_of)]:
        return f"it has no {' and no '.join(needed)}. Add what you measured."
    for group in entry.one_of:
        if len(set(group) - set(missing)) != 1:
            return f"give either {' or '.join(group)}."
    if (
        isinstance(entry, Drive | Turn)
        and entry.commands is not None
        and len(entry.commands) != wheels
    ):
        return f"commands has {len(entry.commands)} values. Give {wheels}, one for each motor."
    return ""
