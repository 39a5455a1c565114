"""Where a study's trials are played: this computer's cores here, and a cluster in `cluster/`."""

import queue
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextvars import copy_context
from typing import Protocol

from kinebench.core.files.snapshot import Snapshot
from kinebench.core.rig import Play
from kinebench.core.worker import process
from kinebench.studies.execution.batches import Batch, Keep, has_function, play_batch


class Backend(Protocol):
    def size(self) -> int:
        """How many batches it plays at once. Raises OSError if it can play no more."""

    def submit(self, plays: Sequence[Play]) -> Future[Batch]: ...

    def close(self) -> None:
        """Drop what is not finished, and do not wait."""


class LocalBackend:
    """Threads will do: each waits for a worker process, or for the solver, which frees the GIL.

    They are daemons, unlike those of `concurrent.futures`, so Ctrl-C waits for no long trial.
    """

    def __init__(self, snapshot: Snapshot, keep: Keep, jobs: int) -> None:
        self._snapshot, self._keep = snapshot, keep
        self._waiting = queue.SimpleQueue[tuple[Sequence[Play], Future[Batch]] | None]()
        self._is_closed = False
        self._threads = [
            threading.Thread(target=copy_context().run, args=[self._work], daemon=True)
            for _ in range(jobs)
        ]
        for thread in self._threads:
            thread.start()

    def size(self) -> int:
        return len(self._threads)

    def submit(self, plays: Sequence[Play]) -> Future[Batch]:
        """A function is played at once, in its caller's own thread."""
        future = Future[Batch]()
        if any(has_function(spec) for spec, _ in plays):
            future.set_result(play_batch(self._snapshot, self._keep, plays))
        else:
            self._waiting.put((plays, future))
        return future

    def close(self) -> None:
        self._is_closed = True
        for thread in self._threads:
            self._waiting.put(None)
            process.interrupt(thread)

    def _work(self) -> None:
        while (task := self._waiting.get()) and not self._is_closed:
            plays, future = task
            try:
                future.set_result(play_batch(self._snapshot, self._keep, plays))
            except BaseException as error:
                future.set_exception(error)
