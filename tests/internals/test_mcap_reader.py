"""A property of the reader, over hundreds of cuts. A command for each would take too long."""

import os

import numpy as np
import pytest

import kinebench
from kinebench.export.mcap_file import read_mcap
from tests.export.toy import crossing, export


def test_a_later_cut_never_gives_fewer_rows(folder):
    run = crossing()  # a small scene leaves most of the file to the rows
    run.trace = {name: x[:80].tolist() for name, x in kinebench.run(seconds=2).trace.items()}
    path, counts = export(run, "cut.mcap"), []
    for size in range(path.stat().st_size, 0, -61):
        os.truncate(path, size)
        try:
            counts.append(len(read_mcap(path).trace["x_m"]))
        except kinebench.InputError as error:
            counts.append(0)
            refusal = str(error)
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], max(-np.diff(counts))) == (80, pytest.approx(30, abs=10))
    assert "only the start of one" in refusal
