"""A program's own threads, which take turns in simulated time whenever they sleep."""

import heapq
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any

_TIMEOUT_S, _POLL_S = 0.2, 0.0002
_OUT_OF_STEP = (
    "A thread of the program waits for something other than time.sleep, so it does not keep step "
    "with simulated time, and the run may not repeat."
)


class Threads:
    """Its methods are called by the program's main thread, unless they say otherwise."""

    def __init__(
        self, now: Callable[[], float], sleep: Callable[[float], None], warn: Callable[[str], None]
    ) -> None:
        self.started: list[threading.Thread] = []
        self.adopt: Callable[[Callable[..., Any]], Callable[..., Any]] = lambda function: function
        self._now, self._sleep, self._warn = now, sleep, warn
        self._sleepers: list[tuple[float, int, threading.Thread, threading.Event]] = []
        self._running: dict[threading.Thread, float] = {}  # each with its own time
        self._ranks: dict[threading.Thread, int] = {}
        self._out_of_step: set[threading.Thread] = set()
        self._change = threading.Condition()
        self._has_stopped = False

    def own_time(self) -> float | None:
        """The calling thread's time, if it has its turn."""
        return self._running.get(threading.current_thread())

    def start(self, original: Callable[..., None], thread: threading.Thread) -> None:
        """Any thread may call this."""
        thread.run = self.adopt(thread.run)  # type: ignore[method-assign]
        with self._change:
            self._running[thread], self._ranks[thread] = self._now(), len(self._ranks)
            self.started.append(thread)
        original(thread)

    def sleep_until(self, moment: float) -> None:
        """The thread that sleeps calls this, and ends here if the trial does."""
        thread, turn = threading.current_thread(), threading.Event()
        with self._change:
            rank = self._ranks.setdefault(thread, len(self._ranks))
            heapq.heappush(self._sleepers, (moment, rank, thread, turn))
            self._running.pop(thread, None)
            self._change.notify_all()
        if not self._has_stopped:
            turn.wait()
        if self._has_stopped:
            raise SystemExit

    def run_until(self, end: float, on_wake: Callable[[float], None]) -> None:
        """Give each sleeper its turn, in the order of their times."""
        with self._change:
            self._await_running()
            while self._sleepers and self._sleepers[0][0] <= end + 1e-9:
                moment, _, thread, turn = heapq.heappop(self._sleepers)
                on_wake(moment)
                if thread not in self._out_of_step:
                    self._running[thread] = moment
                turn.set()
                if self._await_running():
                    self._warn(_OUT_OF_STEP)
            self.started[:] = [each for each in self.started if each.is_alive()]

    def join(
        self, original: Callable[..., None], thread: threading.Thread, timeout: float | None = None
    ) -> None:
        """Any thread may call this. To wait for a thread that sleeps is to sleep as long."""
        end = self._now() + (float("inf") if timeout is None else timeout)
        while self.own_time() is None and (wakes_at := self._wake_of(thread)) is not None:
            self._sleep(max(min(wakes_at, end) - self._now(), 0))
            if wakes_at > end:
                return
        original(thread, timeout)

    def run_timer(self, original: Callable[..., None], timer: threading.Timer) -> None:
        """The timer's own thread calls this."""
        self._sleep(max(timer.interval, 0))
        timer.interval = 0
        original(timer)

    def stop(self) -> None:
        with self._change:
            self._has_stopped = True
            for *_, turn in self._sleepers:
                turn.set()

    def _wake_of(self, thread: threading.Thread) -> float | None:
        with self._change:
            self._await_running(thread)
            return next((x[0] for x in self._sleepers if x[2] is thread), None)

    def _await_running(self, only: threading.Thread | None = None) -> bool:
        """Wait until each thread ends or sleeps. True means that one did neither in time."""
        deadline = monotonic() + _TIMEOUT_S
        while busy := [x for x in self._running if x.is_alive() and only in (None, x)]:
            if monotonic() > deadline:
                self._out_of_step.update(busy)
                break
            self._change.wait(_POLL_S)
        for thread in [x for x in self._running if only in (None, x)]:
            del self._running[thread]
        return bool(busy)


REPLACED: list[tuple[object, str, Callable[..., Any]]] = [
    (threading.Thread, "start", Threads.start),
    (threading.Thread, "join", Threads.join),
    (threading.Timer, "run", Threads.run_timer),
]
