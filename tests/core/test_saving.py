"""A full disk, a kill or a locked file during a write loses nothing that was saved before."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from kinebench import InputError
from kinebench.cli.new import new
from kinebench.core.files.atomic import replacing, write_bytes
from kinebench.core.jit import kernels
from kinebench.core.worker.row_file import RowFile
from kinebench.export import save
from kinebench.export.mcap_file import read_mcap

RECORDING = Path(__file__).parent.parent / "samples" / "recording-1.mcap"
WRITER = """
import pathlib
from kinebench.core.files import atomic
with atomic.replacing(pathlib.Path("run.csv")) as draft:
    draft.write_text("half")
    print(flush=True)
    input()
"""


@contextmanager
def disk_full_after(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Python would keep the start of a .pyc as if it were whole.
    with mock.patch.object(sys, "dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("suffix", [".mcap", ".csv", ".html", ".png", ".gif", ".mp4"])
def test_a_full_disk_leaves_the_old_export_and_no_litter(folder, suffix):
    (path := folder / f"run{suffix}").write_text("old")
    with pytest.raises(InputError, match=f"run{suffix} cannot be written"), disk_full_after(2000):
        save(read_mcap(RECORDING), path)
    assert contents(folder) == {path.name: "old"}


def test_new_writes_all_of_its_files_or_none(folder):
    with pytest.raises(InputError, match="ino cannot be written"), disk_full_after(2000):
        new("calibrate-sketch", folder)
    assert contents(folder) == {}


def test_a_kernel_runs_though_its_code_cannot_be_cached(folder, monkeypatch):
    def double(x):
        return 2 * x

    monkeypatch.setenv("KINEBENCH_CACHE", str(folder))
    monkeypatch.setattr(kernels, "_announce_compiling", lambda: None)
    with disk_full_after(10):
        assert kernels.compiled(double, float)(1.5) == 3


def test_a_live_runs_rows_can_be_read_after_the_disk_has_filled_up():
    file, rows = RowFile(), np.arange(600.0)
    with disk_full_after(2000), pytest.raises(OSError, match="too large"):
        for block in np.split(rows, 6):
            file.add(block[None])
    assert file.read(["x"])["x"].tolist() == rows[:200].tolist()
    file.close()


def test_a_temporary_file_is_removed_once_its_writer_is_killed_and_not_before(folder):
    (folder / ".kinebench-999999.txt").write_text("mine")
    write_bytes(folder / "run.csv", b"old")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], **pipes) as writer:
        writer.stdout.readline()
        write_bytes(folder / "other.csv", b"1")
        assert sorted(contents(folder).values()) == ["1", "half", "mine", "old"]
        writer.kill()
    write_bytes(folder / "other.csv", b"2")
    assert sorted(contents(folder).values()) == ["2", "mine", "old"]


def test_a_file_that_is_open_in_another_program_is_kept(folder, monkeypatch):
    (folder / "run.csv").write_text("old")
    monkeypatch.setattr(
        Path, "replace", mock.Mock(side_effect=PermissionError(13, "Access is denied"))
    )
    with pytest.raises(InputError, match=r"access is denied\. If another program has it open"):
        write_bytes(folder / "run.csv", b"new")
    assert contents(folder) == {"run.csv": "old"}


def test_a_file_that_is_replaced_keeps_its_permissions(folder):
    (path := folder / "run.csv").touch(0o600)
    before = path.stat().st_mode
    write_bytes(path, b"new")
    assert path.stat().st_mode == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_only_a_file_is_replaced(folder):
    os.mkfifo("pipe.csv")
    with pytest.raises(InputError, match="not a file"), replacing(folder / "pipe.csv"):
        pass
    assert (folder / "pipe.csv").is_fifo()
