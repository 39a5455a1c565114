"""Plays many trials on all cores or on a cluster, with progress, and resumes where it stopped."""

import itertools
import json
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from kinebench.core.config.values import checked_count, shown
from kinebench.core.errors import InputError
from kinebench.core.files.cache import digest
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.processors import core_count
from kinebench.core.rig import Play, Spec, rig_for
from kinebench.studies.execution.backends import Backend, LocalBackend
from kinebench.studies.execution.batches import Batch, Keep, has_function
from kinebench.studies.execution.digests import packages_digest, source_digest
from kinebench.studies.execution.journal import Journal
from kinebench.studies.statistics import intervals

MAX_JOBS = 256
_REPORT_EVERY_S = 0.1
_STEADY_AFTER_S = 0.5
_QUEUED_FOR_EACH = 2
# Handing a batch over takes a millisecond or a few, and a stop loses those that are being played.
_BATCH_S, _MOST_IN_BATCH = 0.25, 50


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    resumed: int  # of those done, how many an earlier start of the study had finished
    seconds_left: float | None


@dataclass(frozen=True)
class Execution:
    """Where a study runs. `on_progress` may raise KeyboardInterrupt to stop it."""

    jobs: int | None = None
    cluster: str | None = None
    on_progress: Callable[[Progress], object] | None = None
    on_finish: Callable[[Journal], object] = Journal.remove

    def __post_init__(self) -> None:
        if self.jobs is not None:
            checked_count("jobs", self.jobs, 1, MAX_JOBS)
        if not isinstance(self.cluster, str | None):
            raise InputError(f"cluster is {shown(self.cluster)}. Give a scheduler's address.")

    @property
    def cores(self) -> int:
        return self.jobs or core_count()


class Executor:
    """Use it in a `with`. Left by an exception, it keeps what was finished for the next start.

    `specs` are those whose files the trials need: the plays may be variations of them. `keep`
    can be pickled, and turns an Outcome into a little JSON. `total` is for the progress.
    """

    def __init__(
        self,
        specs: Sequence[Spec],
        keep: Keep,
        total: int,
        execution: Execution,
        snapshot: Snapshot,
    ) -> None:
        self._snapshot = snapshot
        self._meter, self._on_finish = (
            _ProgressMeter(total, execution.on_progress),
            execution.on_finish,
        )
        # A function may depend on anything in its process, so its results are never reused.
        self._has_functions = any(map(has_function, specs))
        texts = [rig_for(spec).read_ahead(spec, snapshot) for spec in specs]
        programs = Path.cwd(), {path: text for each in texts for path, text in each.items()}
        name = digest(source_digest(), packages_digest(), programs, specs, pickle.dumps(keep))
        self._journal = Journal(None if self._has_functions else name, snapshot)
        self._backend = self._open_backend(keep, execution)
        self._trial_s = _BATCH_S
        self._running: dict[Future[Batch], dict[int, str]] = {}  # each play's number and key
        self._ready: dict[int, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._backend.close()
        if kind is None:
            self._on_finish(self._journal)

    def results(self, plays: Iterable[Play], count: int) -> Iterator[Any]:
        """What is kept of each of so many plays, in their order. Few are taken ahead of need."""
        numbered, left = enumerate(plays), count
        for wanted in range(count):
            while wanted not in self._ready:
                places = _QUEUED_FOR_EACH * self._backend.size()
                if left and len(self._running) < places:
                    # Batches shrink towards the end, so that all cores finish together.
                    size = max(min(self._batch_size(), left // places), 1)
                    self._hand_out(itertools.islice(numbered, size))
                    left -= size
                else:
                    self._collect()
                self._meter.report()
            yield json.loads(self._ready.pop(wanted))[0]

    def _open_backend(self, keep: Keep, execution: Execution) -> Backend:
        if execution.cluster is None:
            return LocalBackend(self._snapshot, keep, execution.cores)
        if self._has_functions:
            mend = "For a cluster, put it in a file."
            raise InputError(f"A function runs in this process only. {mend}")
        from kinebench.studies.execution.cluster.client import ClusterBackend

        return ClusterBackend(self._snapshot, keep, execution.cluster)

    def _batch_size(self) -> int:
        """A function would keep the files in its batch from the other cores."""
        return 1 if self._has_functions else min(round(_BATCH_S / self._trial_s), _MOST_IN_BATCH)

    def _hand_out(self, numbered: Iterable[tuple[int, Play]]) -> None:
        plays, keys = [], {}
        for number, play in numbered:
            if (key := digest(play)) in self._journal.earlier:
                self._ready[number] = self._journal.earlier[key]
                self._meter.resumed += 1
            else:
                plays.append(play)
                keys[number] = key
        if plays:
            self._running[self._backend.submit(plays)] = keys

    def _collect(self) -> None:
        intervals.load_library()  # It loads while the workers are busy, so nobody waits.
        for future in wait(self._running, _REPORT_EVERY_S, FIRST_COMPLETED).done:
            keys, batch = self._running.pop(future), future.result()
            self._journal.add(zip(keys.values(), batch.results, strict=True))
            self._ready.update(zip(keys, batch.results, strict=True))
            self._meter.played += len(keys)
            self._trial_s = (self._trial_s + batch.seconds / len(keys)) / 2


class _ProgressMeter:
    def __init__(self, total: int, listener: Callable[[Progress], object] | None) -> None:
        self.played = self.resumed = 0
        self._total, self._listener = total, listener
        self._first: tuple[float, int] | None = None  # the time and the count after warming up
        self._reported_at = 0.0

    def report(self) -> None:
        now, done = time.monotonic(), self.played + self.resumed
        if self.played and not self._first:
            self._first = now, self.played
        if self._listener and (done == self._total or now - self._reported_at > _REPORT_EVERY_S):
            self._reported_at = now
            self._listener(Progress(done, self._total, self.resumed, self._seconds_left(now)))

    def _seconds_left(self, now: float) -> float | None:
        began, before = self._first or (now, 0)
        if self.played <= before or now - began < _STEADY_AFTER_S:
            return None
        return (now - began) / (self.played - before) * (self._total - self.played - self.resumed)
