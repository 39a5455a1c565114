"""All that is kept of a run: what was asked for, what happened, and how to show it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import Failure
from kinebench.core.inspection import Moment, Watched
from kinebench.core.scene import Scene

Trace = dict[str, NDArray[np.float64]]
WARNING = "warning"
RAM = "ram"  # how much of its board's memory a sketch takes
UNTRUSTED = "untrusted"  # from this event on, a solution may be wrong; plots mark it


@dataclass(frozen=True)
class Event:
    time_s: float
    kind: str  # such as goal, contact, a referee's rule, WARNING or UNTRUSTED
    who: str = ""  # the side or the robot, in a game
    text: str = ""  # for a person, if it is worth listing

    @property
    def as_warning(self) -> str:
        return f"{self.who}: {self.text}" if self.who else self.text


@dataclass(frozen=True, slots=True)
class Print:
    """A line that a program printed, at the time when it began."""

    time_s: float
    board: str  # empty for the main board, and for a program that has none
    text: str

    def __reduce__(self) -> tuple[type["Print"], tuple[float, str, str]]:
        """A worker sends thousands, and a dataclass's own way takes three times as long."""
        return Print, (self.time_s, self.board, self.text)


@dataclass(frozen=True)
class Traffic:
    """From this time on, a link was in use. It goes by the device at its far end."""

    time_s: float
    device: str
    is_inward: bool  # towards the main board


LogEntry = list[Print] | Watched | Moment | Traffic


@dataclass
class Log:
    """What a run tells of the inside of its program."""

    prints: list[Print] = field(default_factory=list)
    watched: dict[str, dict[int, str]] = field(default_factory=dict)

    def add(self, entry: LogEntry) -> None:
        if isinstance(entry, list):
            self.prints += entry
        elif isinstance(entry, Watched):
            self.watched[entry.column] = entry.names

    def until(self, end: float) -> "Log":
        """A program that sleeps is ahead of the world, and may have printed after the end."""
        prints = sorted((x for x in self.prints if x.time_s <= end), key=lambda x: x.time_s)
        return Log(prints, dict(self.watched))


@dataclass(frozen=True)
class Recording:
    rig: str
    title: str
    scenario: str  # resolved, as TOML
    seed: int
    sources: dict[str, str]  # the program's files by name, for reading only
    scene: Scene
    trace: Trace  # `time_s` first; NaN where a signal has no value
    events: list[Event]
    summary: dict[str, Any]  # as `--json` prints it; has `error` if the run stopped early
    results: list[tuple[str, str]]  # the summary for a person: label and text
    frames: Trace | None = None  # what the scene follows, where the trace is not enough for that
    prints: list[Print] = field(default_factory=list)

    @property
    def shown(self) -> Trace:
        return self.frames or self.trace


class Outcome(Protocol):
    """What a rig gives for a run. Its recording may be made only when it is asked for."""

    @property
    def trace(self) -> Trace: ...
    @property
    def summary(self) -> dict[str, Any]: ...
    @property
    def recording(self) -> Recording: ...
    @property
    def failure(self) -> Failure | None: ...
    @property
    def cause(self) -> BaseException | None: ...


def row_blocks(trace: Trace, size: int = 2000) -> Iterator[NDArray[np.float64]]:
    """The rows, a few at a time, so that writing a long run needs no second copy of it."""
    for start in range(0, len(next(iter(trace.values()))), size):
        yield np.column_stack([column[start : start + size] for column in trace.values()])


def last_row(trace: Trace) -> dict[str, float | None]:
    row = {name: float(column[-1]) for name, column in trace.items()}
    return {name: value if math.isfinite(value) else None for name, value in row.items()}
