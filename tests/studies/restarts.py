"""A study that is stopped and started again."""

import time
from pathlib import Path

import pytest

import kinebench

# It notes each trial that is really played, in a file whose name is not in its text.
TALLYING = """from helper import GO
open("played" + ".log", "a").write("x")
def control(s, memory, api):
    return [GO, 0, -GO]
"""
STUDY = {"controller": "robot.py", "trials": 30, "seconds": 0.5, "score": "path_m"}


def write_tallying_program():
    Path("robot.py").write_text(TALLYING)
    Path("helper.py").write_text("GO = 0.5\n")
    Path("played.log").touch()


def played():
    return Path("played.log").stat().st_size


def stop(study=kinebench.compare, *, is_early=False, **options):
    """Stop it once 15 trials are done. It may have finished more by the time that it says so."""

    def progress(at):
        if at.done >= 15:
            raise KeyboardInterrupt
        if is_early:
            time.sleep(0.1)  # it reports ten times a second, and so now at each step

    with pytest.raises(KeyboardInterrupt):
        study(**STUDY | options, progress=progress, jobs=1)


def finish(study=kinebench.compare, **options):
    """Its summary, and how many of its trials it took from an earlier start."""
    seen = []
    summary = study(**STUDY | options, progress=seen.append).summary
    assert seen[-1].done == seen[-1].total
    return summary, seen[-1].resumed
