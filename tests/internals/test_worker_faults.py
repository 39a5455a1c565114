"""A race and a full disk, which can be made to strike a worker's parts only from inside."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kinebench.core.worker import process
from kinebench.core.worker.row_file import RowFile
from tests.support import disk_full_after


def test_a_live_runs_rows_can_be_read_after_the_disk_has_filled_up():
    file, rows = RowFile(), np.arange(600.0)
    with disk_full_after(2000), pytest.raises(OSError, match="too large"):
        for block in np.split(rows, 6):
            file.add(block[None])
    assert file.read(["x"])["x"].tolist() == rows[:200].tolist()
    file.close()


def test_two_threads_may_close_a_worker_at_once():
    """At exit after Ctrl-C, both its borrower and `atexit` do."""
    helper = process.Worker()
    assert len(helper.buffer) == 1
    with ThreadPoolExecutor() as pool:
        closings = [pool.submit(helper.close) for _ in range(4)]
    assert [each.exception() for each in closings] == [None] * 4
