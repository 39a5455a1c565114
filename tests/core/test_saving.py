"""A full disk, a kill or a locked file during a write loses nothing that was saved before."""

import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from tests.support import command_here, disk_full_after

RECORDING = Path(__file__).parent.parent / "samples" / "recording-1.mcap"
# The command stops just before it would put its finished file in place.
WRITER = """
import runpy, sys

def pause(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("run.csv"):
        print(flush=True)
        input()

sys.addaudithook(pause)
runpy.run_module("kinebench", run_name="__main__")
"""


def export(name):
    return command_here("export", RECORDING, "--out", name)


def contents(folder):
    return {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("suffix", [".mcap", ".csv", ".html", ".png", ".gif", ".mp4"])
def test_a_full_disk_leaves_the_old_export_and_no_litter(folder, suffix):
    (path := folder / f"run{suffix}").write_text("old")
    with disk_full_after(2000):
        done = export(path)
    assert (done.returncode, f"run{suffix} cannot be written" in done.stderr) == (1, True)
    assert contents(folder) == {path.name: "old"}


def test_new_writes_all_of_its_files_or_none(folder):
    with disk_full_after(2000):
        assert "ino cannot be written" in command_here("new", "calibrate-sketch", folder).stderr
    assert contents(folder) == {}


def test_a_temporary_file_is_removed_once_its_writer_is_killed_and_not_before(folder):
    before = {".kinebench-999999.txt": "mine", "run.csv": "old"}
    for name, text in before.items():
        (folder / name).write_text(text)
    line = [sys.executable, "-c", WRITER, "export", RECORDING, "--out", "run.csv"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        export("other.csv")
        table = (folder / "other.csv").read_text()
        assert sorted(contents(folder).values()) == ["mine", "old", table, table]
        writer.kill()
    export("other.csv")
    assert contents(folder) == before | {"other.csv": table}


def test_a_file_that_is_open_in_another_program_is_kept(folder, monkeypatch):
    (folder / "run.csv").write_text("old")
    monkeypatch.setattr(
        Path, "replace", mock.Mock(side_effect=PermissionError(13, "Access is denied"))
    )
    assert "access is denied. If another program has it open" in export("run.csv").stderr
    assert contents(folder) == {"run.csv": "old"}


def test_a_file_that_is_replaced_keeps_its_permissions(folder):
    (path := folder / "run.csv").touch(0o600)
    before = path.stat().st_mode
    assert export(path).returncode == 0
    assert path.stat().st_mode == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_only_a_file_is_replaced(folder):
    os.mkfifo("pipe.csv")
    assert "not a file" in export("pipe.csv").stderr
    assert (folder / "pipe.csv").is_fifo()
