"""A study that is stopped or killed goes on from where it was, and never from stale results."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import kinebench
from kinebench.cli.app import app
from kinebench.core.files.inputs import Files
from kinebench.core.files.snapshot import Snapshot
from kinebench.studies.execution import executor, journal
from tests.support import command

# It notes each trial that is really played, in a file whose name is not in its text.
TALLYING = """from helper import GO
open("played" + ".log", "a").write("x")
def control(s, memory, api):
    return [GO, 0, -GO]
"""
STUDY = {"controller": "robot.py", "trials": 30, "seconds": 0.5, "score": "path_m"}


@pytest.fixture(autouse=True)
def program(folder, monkeypatch):
    monkeypatch.setattr(executor, "_REPORT_EVERY_S", 0.001)
    Path("robot.py").write_text(TALLYING)
    Path("helper.py").write_text("GO = 0.5\n")
    Path("played.log").touch()


def played():
    return Path("played.log").stat().st_size


def stop_part_way(study=kinebench.compare, **options):
    def progress(at):
        if at.done >= 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(**STUDY | options, progress=progress, jobs=1)


def finish(study=kinebench.compare, **options):
    """Its summary, and how many of its trials it took from an earlier start."""
    seen = []
    summary = study(**STUDY | options, progress=seen.append).summary
    assert seen[-1].done == seen[-1].total
    return summary, seen[-1].resumed


@pytest.mark.parametrize(
    "options", [{}, {"study": kinebench.tune, "params": {"GO": (0, 1)}, "trials": 12, "seeds": 2}]
)
def test_a_stopped_study_resumes_and_a_finished_one_plays_anew(options, journals):
    stop_part_way(**options)
    resumed, taken = finish(**options)
    assert taken >= 15
    assert not list(journals.iterdir())
    assert finish(**options) == (resumed, 0)


def test_an_edited_file_or_another_kinebench_resumes_nothing(monkeypatch):
    stop_part_way()
    Path("helper.py").write_text("GO = 0.9\n")
    assert finish()[1] == 0
    Path("helper.py").write_text("GO = 0.5\n")
    monkeypatch.setattr(executor, "source_digest", lambda: "another")
    assert finish()[1] == 0


@pytest.mark.parametrize("size", [1, 20_000_001])
def test_a_changed_data_file_of_any_size_resumes_nothing(size):
    Path("helper.py").write_text("GO = 0.5\nTABLE = 'table.bin'\n")
    Path("table.bin").write_bytes(bytes(size))
    os.utime("table.bin", (0, 1e9))
    stop_part_way()
    Path("table.bin").write_bytes(b"x" * size)
    assert finish()[1] == 0


def test_an_edit_during_a_study_does_not_reach_it():
    expected = finish()[0]
    edit = lambda at: at.done and Path("helper.py").write_text("GO = 0.9\n")  # noqa: E731
    assert kinebench.compare(**STUDY, progress=edit).summary == expected


def test_a_damaged_journal_gives_what_is_whole_in_it(journals):
    stop_part_way()
    [path] = journals.iterdir()
    garbled = path.read_bytes().replace(b'"path_m":0', b'"path_m":9', 1)
    assert garbled != path.read_bytes()
    path.write_bytes(b"\xff\x00 junk\n" + garbled[:-40])
    resumed, taken = finish()
    assert taken >= 13
    assert resumed == finish()[0]


def test_old_journals_make_room_for_a_new_one(journals):
    for number in range(5):
        with (journals / f"{number}.journal1").open("wb") as file:
            file.truncate(50_000_000)
        os.utime(file.name, (0, time.time() - number))
    journal.Journal("new", Snapshot(Files())).add([("key", "[1]")])
    assert {each.stem for each in journals.iterdir()} == {"new", "0", "1", "2"}


def test_a_full_disk_neither_stops_a_study_nor_costs_its_earlier_trials(monkeypatch):
    stop_part_way()
    opened = Path.open

    def open_on_a_full_disk(path, mode="r", *others, **named):
        if ".journal" in path.name and "r" not in mode:
            raise OSError(errno.ENOSPC, "No space left on device")
        return opened(path, mode, *others, **named)

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    stop_part_way()
    resumed, taken = finish()
    assert taken >= 15
    assert resumed == finish()[0]


def test_the_trials_are_kept_until_the_report_is_written(monkeypatch, capsys, journals):
    def fill_the_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    line = ["compare", "--controller", "robot.py", "--trials", "6", "--seconds", "0.1"]
    line += ["--out", "trials.csv", "--json"]
    Path("trials.csv").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_the_disk)
        assert app(line, standalone_mode=False) == 1
    assert "trials.csv cannot be written: no space" in capsys.readouterr().err
    assert Path("trials.csv").read_text() == "earlier"
    assert not app(line, standalone_mode=False)
    assert (played(), Path("trials.csv").read_text().count("\n")) == (6, 7)
    assert not list(journals.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_shows_the_results_so_far_and_even_a_killed_command_resumes():
    arguments = [
        "compare",
        "--controller",
        "robot.py",
        "--trials",
        "300",
        "--seconds",
        "2",
        "--json",
    ]

    def start_until(count):
        line = [sys.executable, "-m", "kinebench", *arguments, "--jobs", "1"]
        process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        while played() < count and process.poll() is None:
            time.sleep(0.002)
        return process

    with start_until(40) as process:
        process.send_signal(signal.SIGINT)
        partial = json.loads(process.stdout.read())
    assert (process.returncode, partial["error"]) == (1, "Stopped by Ctrl-C.")
    assert 0 < partial["rows"][0]["trials"] < 300
    with start_until(140) as process:
        process.kill()
    done = command(*arguments)
    assert "Resumed: " in done.stderr
    assert played() < 400
    assert (
        json.loads(done.stdout)
        == kinebench.compare(controller="robot.py", trials=300, seconds=2).summary
    )


def test_stopping_ends_a_trial_that_is_being_played():
    Path("robot.py").write_text(TALLYING.replace("return", "while True: pass\n    return"))
    earlier = set(threading.enumerate())
    crew = []

    def progress(_):
        if played():
            crew.extend(set(threading.enumerate()) - earlier)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kinebench.compare(**STUDY, set={"call_limit": "10 min"}, progress=progress, jobs=1)
    (thread,) = crew
    thread.join(30)
    assert not thread.is_alive()
