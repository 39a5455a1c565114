"""The fixed buffer that a kernel records into, and the log that it is emptied into.

The tape can be shared between processes, so the last rows outlive a worker that is killed.
"""

from collections.abc import Sequence
from dataclasses import replace
from mmap import mmap
from operator import attrgetter
from typing import Annotated, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.recording import WARNING, Event, Trace
from kinebench.core.terminal import show_print

MAX_COLUMNS = 400
ROWS = 1000
_MAX_EVENTS = 4096
_TIME = attrgetter("time_s")


class Mark(Struct):
    time: float
    kind: int


class Tape(Struct):
    rows: int
    turn: int  # whose code is running, for a run that must go on if that hangs
    mark_count: int
    marks: Annotated[Array[Mark], _MAX_EVENTS]
    values: Annotated[Array[float], (MAX_COLUMNS, ROWS)]


@kernel
def mark(tape: Tape, time: float, kind: int) -> None:
    if tape.mark_count < _MAX_EVENTS:
        tape.marks[tape.mark_count].time = time
        tape.marks[tape.mark_count].kind = kind
        tape.mark_count += 1


@kernel
def is_full(tape: Tape) -> bool:
    return tape.rows == ROWS or tape.mark_count > _MAX_EVENTS // 2


def tape_in(memory: mmap) -> NDArray[Any]:
    return np.frombuffer(memory, Tape.dtype)


class Sink(Protocol):
    """Where a run's output goes."""

    tape: NDArray[Any]

    def add_columns(self, names: Sequence[str]) -> None:
        """Name the tape's next columns."""

    def add_event(self, event: Event) -> None:
        """Keep an event that no kernel has marked."""

    def drain(self) -> Any:
        """Take what is on the tape, and leave it empty. A live run gets its next orders back."""

    def print(self, text: str) -> None:
        """Show what a worker printed."""


def marked_events(tape: NDArray[Any], kinds: Sequence[str]) -> list[Event]:
    """With no `kinds`, the marks are not wanted."""
    marks = tape["marks"][0, : tape["mark_count"][0]].tolist() if kinds else []
    return [Event(time, kinds[kind]) for time, kind in sorted(marks)]


def events_until(events: Sequence[Event], end: float) -> list[Event]:
    """In order. A warning holds for the whole run, so it stays, at the end if it came later."""
    kept = [x for x in events if x.time_s <= end or x.kind == WARNING]
    return sorted((replace(x, time_s=end) if x.time_s > end else x for x in kept), key=_TIME)


class Log:
    """A sink that keeps everything, in room set aside for at most `max_rows`."""

    def __init__(self, tape: NDArray[Any], max_rows: int, event_kinds: Sequence[str]) -> None:
        self.tape = tape
        self.rows = 0
        self.events: list[Event] = []
        self._max_rows = max_rows
        self._event_kinds = event_kinds
        self._columns: Trace = {}
        tape["rows"] = tape["mark_count"] = 0

    def add_columns(self, names: Sequence[str]) -> None:
        for name in names:
            self._columns[name] = np.empty(self._max_rows)
            self._columns[name][: self.rows] = np.nan

    def add_event(self, event: Event) -> None:
        self.events.append(event)

    def drain(self) -> None:
        count = int(self.tape["rows"][0])
        for column, values in zip(self._columns.values(), self.tape["values"][0], strict=False):
            column[self.rows : self.rows + count] = values[:count]
        events = marked_events(self.tape, self._event_kinds)
        # No calls from here on, so Ctrl-C cannot strike between these lines.
        self.tape["rows"] = self.tape["mark_count"] = 0
        self.rows += count
        self.events += events

    def print(self, text: str) -> None:
        show_print(text)

    def close(self) -> None:
        """Take the last rows, and let go of the tape, which may be mapped from a file."""
        self.drain()
        del self.tape
        end = self.trace["time_s"][-1] if self.rows else 0.0
        self.events = events_until(self.events, end)

    @property
    def trace(self) -> Trace:
        return {name: column[: self.rows] for name, column in self._columns.items()}
