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
from types import ModuleType
from typing import Any

_FIRST_DAY = 946_684_800  # 2000-01-01, since Windows has no local times near 0
_THREAD_POLL_S = 0.0005
_THREAD_WARNING = (
    "A thread of the program sleeps. Threads do not keep step with simulated time, so the run "
    "may not repeat. Do that work in control."
)


class Clock:
    def __init__(
        self, world_time: Callable[[], float], step: float, end: float, warn: Callable[[str], None]
    ) -> None:
        """`step` is the time between two calls, and nothing happens after `end`."""
        # What the program has done ahead of the world, each with its time. None only waits.
        self.pending: deque[tuple[float, Callable[[], object] | None]] = deque()
        self._world_time, self._step, self._end, self._warn = world_time, step, end, warn
        self._awake_at = 0.0
        self._thread = threading.get_ident()
        self._has_stopped = threading.Event()

    def now(self) -> float:
        return max(self._world_time(), self._awake_at)

    def sleep(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"time.sleep takes a number of seconds from 0 up, not {seconds}")
        awake_at = self.now() + float(seconds)
        if threading.get_ident() != self._thread:
            self._wait_in_thread(awake_at)
            return
        self._awake_at = awake_at
        self.hold_until(awake_at)

    def hold_until(self, moment: float) -> None:
        if self.pending and self.pending[-1][1] is None:
            self.pending.pop()
        if not self._is_due(moment):
            self.pending.append((moment, None))

    def do(self, action: Callable[[], object]) -> None:
        """Now, or after a sleep, when the world has reached the program's time."""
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

    def stop(self) -> None:
        self._has_stopped.set()

    def _is_due(self, moment: float) -> bool:
        """Things happen at the call that is nearest to their time."""
        return moment < self._world_time() + self._step / 2

    def _wait_in_thread(self, moment: float) -> None:
        self._warn(_THREAD_WARNING)
        while self._world_time() < moment:
            if self._has_stopped.wait(_THREAD_POLL_S):
                raise SystemExit


def datetime_module(now: Callable[[], float]) -> ModuleType:
    """A stand-in, since the real one reads the system's clock from C."""

    class AnyDatetime(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, datetime.datetime)

    class SimulatedDatetime(datetime.datetime, metaclass=AnyDatetime):
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            moment = datetime.datetime.fromtimestamp(_FIRST_DAY + now(), tz or datetime.UTC)
            return moment.replace(tzinfo=tz)

        utcnow = today = now

    module = ModuleType("datetime")
    vars(module).update(vars(datetime), datetime=SimulatedDatetime)
    return module


_CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
# Each function's owner and name, and what a program's call does, given its clock and the original.
REPLACED: list[tuple[object, str, Callable[..., Any]]] = [
    *((time, name, lambda clock, _: clock.now()) for name in _CLOCKS),
    *((time, f"{name}_ns", lambda clock, _: round(1e9 * clock.now())) for name in _CLOCKS),
    (time, "sleep", lambda clock, _, seconds: clock.sleep(seconds)),
]
