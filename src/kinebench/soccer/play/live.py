"""A live trial or game, played in a worker and watched from a thread of its own."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import Failure, InputError, reason
from kinebench.core.files.inputs import Files
from kinebench.core.inspection import Moment, Question, Watched
from kinebench.core.live import SHOWN_ROW_S, OnReport, Orders, Picture, Report
from kinebench.core.recording import (
    Event,
    Log,
    LogEntry,
    Outcome,
    Recording,
    Trace,
    Traffic,
)
from kinebench.core.worker import process
from kinebench.core.worker.row_buffer import buffered_events, events_until
from kinebench.core.worker.row_file import RowFile
from kinebench.soccer import WARM_UP
from kinebench.soccer.play.replay import Journal, OnProgress, inspect
from kinebench.soccer.play.runner import Simulation, supervise

_MAX_PRINTED = 10_000  # letters between two reports; older ones are dropped
_STOP_WAIT_S = 0.1


class LiveRun:
    def __init__(self, simulation: Simulation, files: Files, on_report: OnReport) -> None:
        self.simulation, self._files = simulation, files
        self.failure: Failure | None = None
        self.was_steered = False
        self.buffer: NDArray[Any]
        self._on_report = on_report
        self._columns: list[str] = []
        self._events: list[Event] = []
        self._fresh_events: list[Event] = []
        self._log, self._prints_reported = Log(), 0
        self._journal, self._own_count = Journal(), 0
        self._last_row: Trace = {}
        self._printed = ""
        self._pictures: list[Picture] = []
        self._traffic: list[Traffic] = []
        self._row_file = RowFile()
        self._orders: queue.SimpleQueue[Orders] = queue.SimpleQueue()
        self._worker: process.Worker | None = None
        self._is_stopping = False
        self._is_scene_stale = self._has_reported = False
        self._last_report = Report(0.0, [], np.empty((0, 0)), [], None, 0.0, is_last=True)
        self._resumed_at = time.perf_counter()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def order(self, orders: Orders) -> None:
        self.was_steered |= bool(orders.ball_at or orders.params or orders.steering or orders.typed)
        self._orders.put(orders)

    def close(self) -> None:
        """The worker is asked to stop, which keeps it. It is ended if its program is stuck."""
        self._is_stopping = True
        self._orders.put(Orders(stop=True))
        self._thread.join(_STOP_WAIT_S)
        # Before the first row the worker is still loading Numba, and a new one would be no faster.
        if (worker := self._worker) and self._columns:
            worker.stop()
        self._row_file.close()

    @property
    def time(self) -> float:
        return float(self._last_row["time_s"][0]) if self._last_row else 0.0

    def recording(self) -> Recording:
        return self.outcome(whole=True).recording

    def inspect(
        self,
        question: Question,
        on_progress: OnProgress = lambda share: None,
        *,
        looks_ahead: bool = False,
    ) -> Moment:
        """Look into the run so far, or further as it would go on if it were left alone.

        It has a worker of its own, so the run may go on.
        """
        asked = question if looks_ahead else replace(question, at=min(question.at, self.time))
        return inspect(
            self.simulation, asked, self._files, self._journal.checkpoints[:], on_progress
        )

    def outcome(self, *, whole: bool) -> Outcome:
        """The run so far. Its results need only the last row."""
        trace = self.trace() if whole else self._last_row
        events = events_until(self._events, trace["time_s"][-1])
        return self.simulation.outcome(trace, events, self._log.until(math.inf), self.failure)

    def trace(self, until_row: int | None = None) -> Trace:
        return self._row_file.read(list(self._columns), until_row)

    def add_columns(self, names: Sequence[str]) -> None:
        self._columns += names
        self._own_count = self._own_count or len(names)
        self._is_scene_stale = True

    def add_event(self, event: Event) -> None:
        self._fresh_events.append(event)

    def add_to_log(self, entry: LogEntry) -> None:
        self._log.add(entry)
        if isinstance(entry, Traffic):
            self._traffic.append(entry)
        self._is_scene_stale |= isinstance(entry, Watched)

    def print(self, text: str) -> None:
        self._printed = (self._printed + text)[-_MAX_PRINTED:]

    def show(self, picture: Picture) -> None:
        self._pictures.append(picture)

    def drain(self) -> Orders:
        self._on_report(self._take(is_last=False))
        orders = self._orders.get()
        self._journal.note(self._own_row, orders)
        self._resumed_at = time.perf_counter()
        return orders

    def attach(self, worker: process.Worker) -> bool:
        self._worker, self.buffer = worker, worker.buffer
        self.buffer["rows"] = self.buffer["event_count"] = 0
        return not self._is_stopping

    def detach(self) -> None:
        self._worker = None
        self._last_report = self._take(is_last=True)
        del self.buffer

    def _run(self) -> None:
        try:
            failure = supervise(self.simulation, 0.0, self, self._files)
        except InputError as error:
            failure = Failure(error.text, error.source, error.line, others=error.others)
        except OSError as error:
            failure = Failure(reason(error))
        process.start_early(WARM_UP)
        self.failure = None if self._is_stopping else failure
        self._on_report(replace(self._last_report, failure=self.failure))

    def _take(self, *, is_last: bool) -> Report:
        block = self.buffer["values"][0, : len(self._columns), : self.buffer["rows"][0]].copy()
        events = buffered_events(self.buffer, self.simulation.event_kinds) + self._fresh_events
        self._fresh_events = []
        self.buffer["rows"] = self.buffer["event_count"] = 0
        self._events += events
        if block.size:
            self._last_row = dict(zip(self._columns, block[:, -1:], strict=True))
            self._own_row = block[: self._own_count, -1]
            with contextlib.suppress(ValueError):  # closed, since nobody wants this run any more
                self._row_file.add(block)
        printed, self._printed = self._printed, ""
        pictures, self._pictures = tuple(self._pictures), []
        traffic, self._traffic = tuple(self._traffic), []
        took_s = time.perf_counter() - self._resumed_at
        columns, is_first = list(self._columns), not self._has_reported
        scene = self.simulation.scene(columns, self._log) if self._is_scene_stale else None
        self._is_scene_stale, self._has_reported = False, bool(columns)
        prints = tuple(self._log.prints[self._prints_reported :])
        self._prints_reported += len(prints)
        rows_per_shown = SHOWN_ROW_S / self.simulation.scenario.control_step
        stride = 1 if is_first else max(1, math.floor(rows_per_shown + 1e-6))
        shown = block[:, (block.shape[1] - 1) % stride :: stride]  # always with the last row
        return Report(
            self.time,
            columns,
            shown,
            events,
            scene,
            took_s,
            is_last,
            None,
            printed,
            pictures,
            prints,
            traffic,
        )
