"""What is compiling reaches those who show it, from this process and from a worker."""

import os
from pathlib import Path

import pytest

from kinebench.core import progress
from kinebench.core.files.inputs import Files
from kinebench.core.worker.process import Worker
from kinebench.core.worker.row_buffer import TraceSink

STEPS = 3000  # their messages are more than a pipe holds


def compile_slowly():
    with progress.compiling("the gearbox", once=True) as advance:
        for step in range(STEPS):
            advance(step / STEPS)


def crash_while_compiling(*_):
    with progress.compiling("the clutch"):
        os._exit(1)


@pytest.fixture
def heard():
    heard = []
    progress.listen(heard.append)
    yield heard
    progress.forget(heard.append)


def test_a_worker_tells_what_it_compiles_until_it_ends(heard, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    worker = Worker(f"{__name__}:compile_slowly")
    worker.run_all([crash_while_compiling, "x" * 10**6], TraceSink(worker.buffer, 0, ()), Files())
    worker.close()
    assert [each.share for [each] in heard[: STEPS + 1]] == [
        None,
        *(step / STEPS for step in range(STEPS)),
    ]
    assert heard[STEPS + 1 :] == [[], [("Compiling the clutch", False, None)], []]


def test_the_same_work_done_twice_at_once_is_shown_once(heard):
    with progress.compiling("a") as first, progress.compiling("b"), progress.compiling("a"):
        first(0.5)
        assert heard[-1] == [("Compiling a", False, 0.5), ("Compiling b", False, None)]
    assert heard[-1] == []


def test_with_no_listener_one_line_explains_a_wait_that_will_not_come_again(capsys):
    with progress.compiling("an edit"):
        compile_slowly()
        compile_slowly()
    told = "Compiling the gearbox for this computer. This happens once.\n"
    assert capsys.readouterr().err == told
