"""Simulated time for a Python program, and sleeping in it.

A program senses nothing new during a call, so a sleep need not stop it. The sleep moves its clock
ahead, and what it does after that waits until the world has caught up.
"""

import copy
import datetime
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from kinebench.soccer.programs.python.environment.threads import Threads

# No two readings of a real clock are the same, and programs divide by their difference.
_TICK_S, _CALENDAR_TICK_S = 1e-9, 1e-6


class Clock:
    def __init__(
        self, world_time: Callable[[], float], step: float, end: float, warn: Callable[[str], None]
    ) -> None:
        """`step` is the time between two calls, and nothing happens after `end`."""
        # What the program has done ahead of the world, each with its time. None only waits.
        self.pending: deque[tuple[float, Callable[[], object] | None]] = deque()
        self._world_time, self._step, self._end = world_time, step, end
        self.on_sleep: Callable[[], None] = lambda: None
        self._awake_at = 0.0
        self._thread = threading.get_ident()
        self._readings: dict[str, float] = {}
        self._began = time.time()
        self.threads = Threads(self.now, self.sleep, warn)

    def now(self) -> float:
        own = self.threads.own_time() if self.threads.started else None
        return max(self._world_time(), self._awake_at) if own is None else own

    def read(self, name: str, tick: float = _TICK_S) -> float:
        """What the clock of this name shows."""
        now = self.now()
        if now <= (last := self._readings.get(name, -1.0)) < now + self._step / 2:
            now = last + tick
        self._readings[name] = now
        return now

    def date_and_time(self, kind: type[datetime.datetime], zone: Any = None) -> datetime.datetime:
        """It starts from the real date, so that a log which is named by it replaces no other."""
        elapsed = datetime.timedelta(seconds=self.read("calendar", _CALENDAR_TICK_S))
        return kind.fromtimestamp(self._began, zone) + elapsed

    def sleep(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"time.sleep takes a number of seconds from 0 up, not {seconds}")
        awake_at = self.now() + float(seconds)
        if threading.get_ident() != self._thread:
            self.threads.sleep_until(awake_at if seconds else awake_at + self._step)
            return
        if self.threads.started:
            self.threads.run_until(awake_at, self._move_to)
        self._move_to(awake_at)

    def run_threads(self) -> None:
        """This comes before each call of a program that has threads."""
        self.threads.run_until(self.now(), self._move_to)

    def _move_to(self, moment: float) -> None:
        self._awake_at = max(self._awake_at, moment)
        self.hold_until(self._awake_at)
        self.on_sleep()

    def hold_until(self, moment: float) -> None:
        if self.pending and self.pending[-1][1] is None:
            self.pending.pop()
        if not self._is_due(moment):
            self.pending.append((moment, None))

    def do(self, action: Callable[[], object]) -> None:
        """Do it now, or after a sleep, when the world has reached the program's time."""
        if not self.pending:
            action()
        elif self._awake_at <= self._end:
            self.pending.append((self._awake_at, action))

    def timed(self, function: Callable[..., None]) -> Callable[..., None]:
        """The function, with its effect at the program's time."""
        pending = self.pending

        def call(*arguments: Any, **named: Any) -> None:
            if not pending:
                return function(*arguments, **named)
            arguments, named = copy.deepcopy((arguments, named))
            return self.do(lambda: function(*arguments, **named))

        return call

    def fail(self, error: BaseException) -> None:
        """Raise the error at the program's time."""

        def raise_it() -> None:
            raise error

        self.do(raise_it)

    def catch_up(self) -> bool:
        """Do what has come due, and say whether the program is still asleep."""
        while self.pending and self._is_due(self.pending[0][0]):
            if action := self.pending.popleft()[1]:
                action()
        return bool(self.pending)

    def _is_due(self, moment: float) -> bool:
        """Things happen at the call that is nearest to their time."""
        return moment < self._world_time() + self._step / 2


def _seconds(clock: Clock, original: Callable[..., float], *_: object) -> float:
    return clock.read(original.__name__)


def _nanoseconds(clock: Clock, original: Callable[..., int], *_: object) -> int:
    return round(1e9 * clock.read(original.__name__))


def _today(clock: Clock, _: object, kind: type[datetime.date]) -> datetime.date:
    if issubclass(kind, datetime.datetime):
        return clock.date_and_time(kind)
    return kind.fromordinal(clock.date_and_time(datetime.datetime).toordinal())


def _utc(clock: Clock, _: object, kind: type[datetime.datetime]) -> datetime.datetime:
    return clock.date_and_time(kind, datetime.UTC).replace(tzinfo=None)


_NAMES = ("time", "monotonic", "perf_counter", "process_time", "clock_gettime")
_CLOCKS = [name for name in _NAMES if hasattr(time, name)]
# Each function's owner and name, and what a program's call does, given its clock and the original.
REPLACED: list[tuple[object, str, Callable[..., Any]]] = [
    *((time, name, _seconds) for name in _CLOCKS),
    *((time, f"{name}_ns", _nanoseconds) for name in _CLOCKS),
    (time, "sleep", lambda clock, _, seconds: clock.sleep(seconds)),
    (datetime.datetime, "now", lambda clock, _, kind, tz=None: clock.date_and_time(kind, tz)),
    (datetime.datetime, "utcnow", _utc),
    (datetime.date, "today", _today),
]
