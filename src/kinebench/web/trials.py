"""The table of results: a row for each trial played in the page, the latest first."""

import threading
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kinebench.core.files.spreadsheet import text_row
from kinebench.web.requests import Tell, request
from kinebench.web.store import JsonFolder, new_name

_MAX_SHOWN = 300
_CSV_COLUMNS = (
    *("controller", "scenario", "wheels", "motors", "seed", "simulated_s", "goals", "own_goals"),
    *("first_contact_s", "contacts", "path_m", "mean_slip_mps", "wall_hits", "error"),
)


@dataclass(frozen=True)
class Conditions:
    """What a trial began with: settings, constants, the seed and the code's version, as text."""

    values: dict[str, str] = field(default_factory=dict)
    implied: list[str] = field(default_factory=list)  # keys whose values follow from a preset


@dataclass(frozen=True)
class TrialRow:
    played_at: str
    summary: dict[str, Any]
    was_steered: bool  # the ball was dragged or a slider moved, so the seed does not repeat it
    path: list[list[float]]
    conditions: Conditions = field(default_factory=Conditions)
    number: int = 0  # given when it is stored

    @property
    def values(self) -> dict[str, str]:
        """A row of the first release has only what its summary says."""
        told = (key for key in ("wheels", "motors", "seed") if key in self.summary)
        return self.conditions.values or {key: str(self.summary[key]) for key in told}


class TrialStore:
    """A row keeps its number for good, and the number of a deleted one is not given again."""

    def __init__(self, folder: Path) -> None:
        self.rows, self._counts = JsonFolder(folder, TrialRow), JsonFolder(folder / "count", int)
        self._lock = threading.RLock()

    def add(self, row: TrialRow, name: str | None = None) -> TrialRow:
        with self._lock:
            row = replace(row, number=(self._counts.get("last") or 0) + 1)
            self._counts.put("last", row.number)
            self.rows.put(name or new_name(), row)
        return row

    def read(self, names: list[str]) -> dict[str, TrialRow]:
        """Without their paths. The first release gave rows no numbers, so they get them here."""
        with self._lock:
            rows = {name: row for name in names if (row := self.rows.get(name))}
            if not all(row.number for row in rows.values()):
                for name in self.rows.names():
                    if (row := self.rows.get(name)) and not row.number:
                        rows[name] = self.add(row, name)
        return {name: replace(rows[name], path=[]) for name in names if name in rows}

    def as_csv(self) -> bytes:
        rows = [*self.read(self.rows.names()[::-1]).values()]
        keys = [key for key in differing_keys(rows) if key not in _CSV_COLUMNS]
        lines = [text_row(["played_at", *_CSV_COLUMNS, "steered", "number", *keys])]
        for row in rows:
            cells = [row.played_at, *map(row.summary.get, _CSV_COLUMNS), int(row.was_steered)]
            lines.append(text_row([*cells, row.number, *(_cell(row.values.get(x)) for x in keys)]))
        return "".join(lines).encode("utf-8-sig")


class TrialTable:
    """One tab's view of the trials that all tabs share."""

    def __init__(self, store: TrialStore, tell: Tell) -> None:
        self._store, self._tell = store, tell
        self._names: list[str] | None = None
        self._rows: dict[str, TrialRow] = {}

    def add(self, row: TrialRow) -> None:
        self._store.add(row)
        self.refresh()

    def refresh(self) -> None:
        if (names := self._store.rows.names()[::-1][:_MAX_SHOWN]) == self._names:
            return
        fresh = self._store.read([name for name in names if name not in self._rows])
        known = self._rows | fresh
        self._names, self._rows = names, {name: known[name] for name in names if name in known}
        keys = differing_keys(self._rows.values())
        keys.sort(key=lambda key: not key.endswith("preset"))  # each stands for many values
        # A preset's value is shown only where some row has set that key itself.
        own = {key for x in self._rows.values() for key in x.values.keys() - x.conditions.implied}
        keys = [key for key in keys if key in own]
        scenarios = {name: row.summary.get("scenario") for name, row in self._rows.items()}
        has_several = len(set(scenarios.values())) > 1
        order = [
            (name, [("scenario", str(scenarios[name]))] * has_several + _differences(row, keys))
            for name, row in self._rows.items()
        ]
        brief = {name: replace(row, conditions=Conditions()) for name, row in fresh.items()}
        self._tell("trials", order=order, fresh=brief)

    @request()
    def path_of_trial(self, name: str) -> list[list[float]]:
        row = self._store.rows.get(name)
        return row.path if row else []

    @request()
    def delete_trials(self, names: list[str]) -> None:
        for name in names:
            self._store.rows.remove(name)
        self.refresh()


def differing_keys(rows: Collection[TrialRow]) -> list[str]:
    seen = defaultdict(set)
    for row in rows:
        for key, value in row.values.items():
            seen[key].add(value)
    return [key for key, values in seen.items() if len(values) > 1]


def _differences(row: TrialRow, keys: list[str]) -> list[tuple[str, str]]:
    return [(key, row.values[key]) for key in keys if key in row.values]


def _cell(text: str | None) -> object:
    """A negative number must reach a spreadsheet as a number, and not as quoted text."""
    try:
        return float(text) if text and text.startswith("-") else text
    except ValueError:
        return text
