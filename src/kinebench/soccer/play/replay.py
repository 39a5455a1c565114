"""Going back in time: a run is played again from its seed and its orders, to answer a question.

Nothing of a program's inside is kept while it runs, so a run that nobody asks about costs no more.
"""

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import INTERRUPTED, InputError
from kinebench.core.files.inputs import Files
from kinebench.core.inspection import SAME_S, Moment, Question, Watched
from kinebench.core.live import Orders, Picture
from kinebench.core.recording import WARNING, Event, LogEntry
from kinebench.core.worker import process
from kinebench.soccer.play.runner import Simulation, supervise

OnProgress = Callable[[float], None]

NO_REPLAY = "A function cannot be played again. Put it in a file, and name that."
_CHECK_S = 1.0  # of simulated time, between two reports of progress and between two checkpoints
_DIFFERS = (
    "By {:g} s the replay differs from the run, so these values may too. The program depends on "
    "something besides its seed, such as a file that it has changed or the real clock."
)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A row at which a live run took orders."""

    time: float
    orders: Orders
    digest: int  # of the row


class Journal:
    """The orders that have changed a live run, and enough of its rows to check a replay by."""

    def __init__(self) -> None:
        self.checkpoints: list[Checkpoint] = []

    def note(self, row: NDArray[np.float64], orders: Orders) -> None:
        """`row` has the world's own columns, the time first."""
        last = self.checkpoints[-1] if self.checkpoints else Checkpoint(-math.inf, Orders(), 0)
        is_news = replace(orders, until=0.0, stop=False) != _continued(last.orders)
        if is_news or row[0] >= last.time + _CHECK_S:
            self.checkpoints.append(Checkpoint(float(row[0]), orders, _digest(row)))


def inspect(
    simulation: Simulation,
    question: Question,
    files: Files,
    checkpoints: Sequence[Checkpoint] = (),
    on_progress: OnProgress = lambda share: None,
) -> Moment:
    """What `on_progress` raises ends the replay.

    Only the last step is followed closely. So where a stop, a failure or a goal comes before the
    time that was asked for, a first replay finds the step, and a second one looks into it.
    """
    if simulation.needs_this_process:
        raise InputError(NO_REPLAY)

    def play(asked: Question) -> Moment:
        sink = _ReplaySink(min(asked.at, simulation.scenario.duration), checkpoints, on_progress)
        failure = supervise(simulation.asked(asked), 0.0, sink, files)
        if sink.cancellation:
            raise sink.cancellation
        if failure is INTERRUPTED:
            raise KeyboardInterrupt
        return replace(sink.moment(), failure=failure)

    first = play(question)
    if first.has_stopped or (first.failure and first.values):
        return play(replace(question, stepped_at=first.time_s))
    if 0 < first.time_s < min(question.at, simulation.scenario.duration) - SAME_S:
        return replace(play(replace(question, at=first.time_s)), failure=first.failure)
    return first


class _ReplaySink:
    """It gives the run's orders again, and keeps only the answer and the watched columns."""

    def __init__(
        self, end: float, checkpoints: Sequence[Checkpoint], on_progress: OnProgress
    ) -> None:
        self.buffer: NDArray[Any]
        self.cancellation: Exception | None = None
        self._end, self._on_progress = end, on_progress
        self._ahead = [*reversed(checkpoints)]
        self._orders = Orders()
        self._watched: dict[str, Watched] = {}
        self._columns: list[str] = []
        self._own_count = 0  # of the world's own columns
        self._history = {"time_s": array("d")}
        self._time = 0.0
        self._answer: Moment | None = None
        self._warnings: list[str] = []
        self._is_faithful = True

    def moment(self) -> Moment:
        """A worker that has hung or crashed gives no answer."""
        history = {name: np.array(x) for name, x in self._history.items() if self._watched}
        moment = self._answer or Moment(self._time)
        return replace(moment, history=history, watched=self._watched, warnings=self._warnings)

    def add_columns(self, names: Sequence[str]) -> None:
        self._columns += names
        self._own_count = self._own_count or len(names)

    def add_event(self, event: Event) -> None:
        """The run itself has given its warnings, but for those about what is watched now."""
        if event.kind == WARNING and event.text.startswith("watch"):
            self._warnings.append(event.text)

    def add_to_log(self, entry: LogEntry) -> None:
        if isinstance(entry, Moment):
            self._answer = entry
        elif isinstance(entry, Watched):
            self._watched[entry.name] = entry

    def print(self, text: str) -> None:
        """The run itself has shown it."""

    def show(self, picture: Picture) -> None:
        """Likewise."""

    def drain(self) -> Orders:
        row = self._take()
        orders, ahead = _continued(self._orders), self._ahead
        if ahead and ahead[-1].time <= self._time + SAME_S:
            checkpoint = ahead.pop()
            orders = self._orders = checkpoint.orders
            if self._is_faithful and checkpoint.digest != _digest(row):
                self._is_faithful = False
                self._warnings.append(_DIFFERS.format(self._time))
        try:
            self._on_progress(min(self._time / self._end, 1.0) if self._end > 0 else 1.0)
        except Exception as error:  # raised from here, it would cost the worker
            self.cancellation = error
        if self.cancellation or self._time >= self._end - SAME_S:
            return Orders(stop=True)
        until = min(self._end, ahead[-1].time if ahead else self._time + _CHECK_S)
        return replace(orders, until=until, stop=False)

    def attach(self, worker: process.Worker) -> bool:
        self.buffer = worker.buffer
        return True

    def detach(self) -> None:
        self._take()
        del self.buffer

    def _take(self) -> NDArray[np.float64]:
        """Gives the last row."""
        block = self.buffer["values"][0, : len(self._columns), : self.buffer["rows"][0]]
        self.buffer["rows"] = self.buffer["event_count"] = 0
        if not block.size:
            return np.empty(0)
        self._time, earlier = float(block[0, -1]), len(self._history["time_s"])
        for name in ("time_s", *(each.column for each in self._watched.values())):
            if name not in self._history:
                self._history[name] = array("d", [math.nan]) * earlier
            self._history[name].frombytes(block[self._columns.index(name)].tobytes())
        return block[: self._own_count, -1].copy()


def _continued(orders: Orders) -> Orders:
    """The orders that leave all as these have left it."""
    return Orders(holds_ball=orders.holds_ball, steering=orders.steering)


def _digest(row: NDArray[np.float64]) -> int:
    return hash(row.tobytes())
