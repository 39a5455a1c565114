"""Run a trial or a game, here or in a worker, and keep what happened however it ends."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import INTERRUPTED, Failure
from kinebench.core.files.inputs import Files
from kinebench.core.recording import Event, Outcome, Trace
from kinebench.core.scene import Scene
from kinebench.core.terminal import print_program_text, prints_to
from kinebench.core.worker import process
from kinebench.core.worker.row_buffer import RowBuffer, Sink, TraceSink
from kinebench.core.worker.watchdog import Watchdog, WorkerExit
from kinebench.soccer import WARM_UP
from kinebench.soccer.spec.scenario import Scenario

Job = Callable[[Sink, Watchdog, Files], Failure | None]
T = TypeVar("T")


class Play(Protocol):
    """A lone trial or a game, with its seed and its programs' texts."""

    @property
    def scenario(self) -> Scenario: ...
    @property
    def event_kinds(self) -> Sequence[str]: ...
    @property
    def needs_this_process(self) -> bool: ...

    def job(self, until: float) -> Job:
        """For a worker, which at `until` asks for orders."""

    def play_here(
        self, sink: Sink, files: Files
    ) -> tuple[Failure | None, BaseException | None]: ...

    def blame(self, worker_exit: WorkerExit, turn: int, time: float) -> Failure | None:
        """Why the worker ended, or None if another try will get further."""

    def scene(self, columns: Sequence[str]) -> Scene: ...

    def outcome(
        self,
        trace: Trace,
        events: list[Event],
        failure: Failure | None,
        cause: BaseException | None = None,
    ) -> Outcome: ...


class Keeper(Sink, Protocol):
    """A sink that can be moved from one worker's buffer to the next."""

    def attach(self, helper: process.Worker) -> bool:
        """False if the run is not wanted any more."""

    def detach(self) -> None:
        """Take the last rows and let go of the buffer."""


def run(play: Play, files: Files) -> Outcome:
    # Nothing on a buffer is read before it is written, so it need not be zeroed.
    log, cause = _Logbook(np.empty(1, RowBuffer.dtype), play.scenario.rows, play.event_kinds), None
    if play.needs_this_process:
        try:
            failure, cause = play.play_here(log, files)
        except KeyboardInterrupt:
            failure = INTERRUPTED
        log.close()
    else:
        failure = supervise(play, play.scenario.duration, log, files)
    if log.rows == 0:
        if failure is INTERRUPTED:
            raise KeyboardInterrupt
        raise OSError("the worker process ended before the run began")
    return play.outcome(log.trace, log.events, failure, cause)


def run_in_a_row(plays: Sequence[Play], keep: Callable[[Outcome], T], files: Files) -> list[T]:
    """What `keep` makes of each, all within one worker, which so never waits for this process.

    The list stops before a play that ends the worker. `run` can tell why it does.
    """
    jobs = [partial(_run_whole, play, keep) for play in plays]
    with process.borrow(WARM_UP) as helper:
        endings = helper.run_all(jobs, _Logbook(helper.buffer, 0, ()), files)
    return [each for each in endings if not isinstance(each, WorkerExit)]


def _run_whole(
    play: Play, keep: Callable[[Outcome], T], parent: Sink, watchdog: Watchdog, files: Files
) -> T:
    log = _Logbook(parent.buffer, play.scenario.rows, play.event_kinds)
    with prints_to(parent.print):
        failure = play.job(play.scenario.duration)(log, watchdog, files)
    log.close()
    return keep(play.outcome(log.trace, log.events, failure))


def supervise(play: Play, until: float, keeper: Keeper, files: Files) -> Failure | None:
    """Play in a worker, and again in a new one for as long as that promises to get further."""
    retold = _Retold(keeper)
    while True:
        with process.borrow(WARM_UP) as helper:
            is_wanted, is_retried = keeper.attach(helper), False
            try:
                if not is_wanted:
                    return None
                retold.begin()
                ending = helper.run(play.job(until), retold, files)
                if isinstance(ending, WorkerExit):
                    turn, rows = int(helper.buffer["turn"][0]), int(helper.buffer["rows"][0])
                    time = float(helper.buffer["values"][0, 0, rows - 1]) if rows else retold.time
                    ending = play.blame(ending, turn, time)
                    is_retried = ending is None
            except KeyboardInterrupt:
                ending = INTERRUPTED
            finally:
                vars(retold).pop("buffer", None)  # a mapped file cannot be closed while in use
                if is_retried:
                    del keeper.buffer
                else:
                    keeper.detach()
            if not is_retried:
                return ending  # type: ignore[no-any-return]


class _Logbook(TraceSink):
    def print(self, text: str) -> None:
        print_program_text(text)

    def attach(self, helper: process.Worker) -> bool:
        self.buffer = helper.buffer
        return True

    def detach(self) -> None:
        self.close()


class _Retold:
    """Passes on only what an earlier try has not. The same seed and orders give the same run."""

    def __init__(self, sink: Sink) -> None:
        self.time = 0.0  # of the last row passed on
        self._sink = sink
        self._orders: list[object] = []
        self._passed_on: Counter[str] = Counter()
        self._heard: Counter[str] = Counter()

    def begin(self) -> None:
        self.buffer: NDArray[Any] = self._sink.buffer
        self._heard.clear()
        self.buffer["rows"] = self.buffer["event_count"] = 0

    def add_columns(self, names: Sequence[str]) -> None:
        if self._is_new("columns"):
            self._sink.add_columns(names)

    def add_event(self, event: Event) -> None:
        if self._is_new("event"):
            self._sink.add_event(event)

    def print(self, text: str) -> None:
        if self._is_new("print"):
            self._sink.print(text)

    def drain(self) -> object:
        if self._is_new("drain"):
            self.time = float(self.buffer["values"][0, 0, self.buffer["rows"][0] - 1])
            self._orders.append(self._sink.drain())
        self.buffer["rows"] = self.buffer["event_count"] = 0
        return self._orders[self._heard["drain"] - 1]

    def _is_new(self, kind: str) -> bool:
        self._heard[kind] += 1
        is_new = self._heard[kind] > self._passed_on[kind]
        self._passed_on[kind] += is_new
        return is_new
