"""Independent tasks on all cores. Threads will do, since the solver releases the GIL."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

from kinebench.core.config.values import checked_count
from kinebench.core.processors import core_count
from kinebench.mechanics.analyses.analysis import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")
MAX_JOBS = 1024
_REPORT_EVERY_S = 0.05


class _AbandonedError(Exception):
    """Ends a task whose result nobody waits for."""


def in_parallel(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    progress: Progress,
    jobs: int | None,
) -> list[Result]:
    """`work` must tell its own share done often, for that is where it can be stopped."""
    threads = core_count() if jobs is None else checked_count("jobs", jobs, 1, MAX_JOBS)
    shares, is_abandoned = [0.0] * len(tasks), threading.Event()

    def perform(index: int) -> Result:
        def report(share: float) -> None:
            if is_abandoned.is_set():
                raise _AbandonedError
            shares[index] = share

        result = work(tasks[index], report)
        report(1.0)
        return result

    pool = ThreadPoolExecutor(threads, thread_name_prefix="analysis")
    try:
        futures = [pool.submit(perform, index) for index in range(len(tasks))]
        pending = set(futures)
        while pending:
            finished, pending = wait(pending, _REPORT_EVERY_S, FIRST_EXCEPTION)
            for each in finished:
                each.result()  # raises what the task raised
            progress(sum(shares) / len(shares))
        return [each.result() for each in futures]
    finally:
        is_abandoned.set()
        pool.shutdown(cancel_futures=True)
