"""Ends a process whose program is stuck, and finds out where.

The timer is faulthandler's, which runs outside the interpreter. So it also ends a `sleep`, a long
call into C and a loop that catches every exception, on every system and with no signals. But it
can lose its place in a stack that is changing, so a thread reports first if it gets a turn.
"""

import faulthandler
import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_POLL_S = 0.1
_GRACE_S = 0.4  # the timer waits this much longer, so that the thread reports first


class Watchdog:
    def __init__(self, report: Path, progress: Callable[[], object]) -> None:
        self._report = report.open("wb")
        self._progress = progress
        self._limit_s: float | None = None
        self._deadline = math.inf
        self._lock = threading.Lock()
        faulthandler.enable(self._report)
        threading.Thread(target=self._poll, daemon=True).start()

    @contextmanager
    def limit(self, seconds: float | None) -> Iterator[None]:
        """End the process if it makes no progress for this long. None lifts the limit."""
        outer, self._limit_s = self._limit_s, seconds
        self._restart()
        try:
            yield
        finally:
            self._limit_s = outer
            self._restart()

    def _restart(self) -> None:
        with self._lock:
            self._deadline = time.monotonic() + (self._limit_s or math.inf)
            if self._limit_s is None:
                faulthandler.cancel_dump_traceback_later()
            else:
                faulthandler.dump_traceback_later(
                    self._limit_s + _GRACE_S, file=self._report, exit=True
                )

    def _poll(self) -> None:
        seen = None
        while True:
            time.sleep(_POLL_S)
            if (progress := self._progress()) != seen:
                seen = progress
                self._restart()
            with self._lock:
                if self._limit_s and time.monotonic() > self._deadline:
                    self._end(self._limit_s)

    def _end(self, limit_s: float) -> None:
        """End the process, with a report like the timer's."""
        os.write(self._report.fileno(), f"Timeout (0:00:{limit_s + _GRACE_S:f})!\n".encode())
        faulthandler.dump_traceback(self._report)
        os._exit(1)


@dataclass(frozen=True)
class WorkerExit:
    """How a worker ended, with the file and line of each call it was in, the innermost first."""

    limit_s: float | None  # the one that it overran, if it did
    frames: list[tuple[str, int]]


def read_report(report: Path) -> WorkerExit:
    text = report.read_text("ascii", errors="replace") if report.exists() else ""
    frames = re.findall(r'^  File "(.*)", line (\d+)', text, re.MULTILINE)
    limit_s = None
    if timeout := re.match(r"Timeout \((\d+):(\d+):([\d.]+)\)", text):
        limit_s = round(
            3600 * int(timeout[1]) + 60 * int(timeout[2]) + float(timeout[3]) - _GRACE_S, 3
        )
    return WorkerExit(limit_s, [(file, int(line)) for file, line in frames])


def as_reported(file: str) -> str:
    """A file's name as a report spells it."""
    return file.encode("ascii", "backslashreplace").decode()
