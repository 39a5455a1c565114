"""The table of results: a row for each trial played in the page."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from kinebench.core.sheets import text_row
from kinebench.soccer.live import LiveRun
from kinebench.web.requests import Tell, request
from kinebench.web.store import Shelf, new_name

_MAX_SHOWN = 300
_PATH_STEP_S = 0.05
_PATH_SPAN_S = 180
_CSV_COLUMNS = (
    *("controller", "scenario", "wheels", "motors", "seed", "simulated_s", "goals", "own_goals"),
    *("first_contact_s", "contacts", "path_m", "mean_slip_mps", "wall_hits", "error"),
)


@dataclass(frozen=True)
class TrialRow:
    played_at: str
    summary: dict[str, Any]
    was_steered: bool  # the ball was dragged or a slider moved, so the seed does not repeat it
    path: list[list[float]]


class TrialTable:
    """One tab's view of the trials that all tabs share."""

    def __init__(self, shelf: Shelf[TrialRow], tell: Tell) -> None:
        self._shelf, self._tell = shelf, tell
        self._names: list[str] | None = None

    def add(self, row: TrialRow) -> None:
        self._shelf.put(new_name(), row)
        self.refresh()

    def refresh(self) -> None:
        if (names := self._shelf.names()) == self._names:
            return
        sent, self._names = set((self._names or [])[-_MAX_SHOWN:]), names
        shown = list(enumerate(names, start=1))[-_MAX_SHOWN:]
        rows = {name: self._shelf.get(name) for _, name in shown if name not in sent}
        fresh = {name: replace(row, path=[]) for name, row in rows.items() if row}
        self._tell("trials", order=shown, fresh=fresh)

    @request()
    def path_of_trial(self, name: str) -> list[list[float]]:
        row = self._shelf.get(name)
        return row.path if row else []

    @request()
    def delete_trials(self, names: list[str]) -> None:
        for name in names:
            self._shelf.remove(name)
        self.refresh()


def trial_row(run: LiveRun) -> TrialRow:
    step = run.play.scenario.control_step
    trace = run.trace(until_row=round(_PATH_SPAN_S / step) + 1)
    path = np.column_stack([trace["x_m"], trace["y_m"]])[:: max(1, round(_PATH_STEP_S / step))]
    played_at = datetime.now().isoformat(" ", "seconds")
    summary = run.outcome(whole=False).summary
    return TrialRow(played_at, summary, run.was_steered, path.round(3).tolist())


def as_csv(rows: Iterable[TrialRow]) -> bytes:
    lines = [text_row(["played_at", *_CSV_COLUMNS, "steered"])]
    for row in rows:
        cells = (row.summary.get(name) for name in _CSV_COLUMNS)
        lines.append(text_row([row.played_at, *cells, int(row.was_steered)]))
    return "".join(lines).encode("utf-8-sig")
