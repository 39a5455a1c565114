"""A full disk, a kill or a locked file during a write loses nothing that was saved before."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from kinebench import InputError
from kinebench.cli.new import new
from kinebench.core.files import atomic, temporary
from kinebench.core.files.atomic import replacing, write_bytes
from kinebench.core.jit import kernels
from kinebench.core.worker.row_file import RowFile
from kinebench.export import save
from kinebench.export.mcap_file import read_mcap

RECORDING = Path(__file__).parent.parent / "samples" / "recording-1.mcap"
WRITER = """
import pathlib
from kinebench.core.files import atomic, temporary
with atomic.replacing(pathlib.Path("run.csv")) as draft:
    draft.write_text("half")
    (temporary.scratch_folder() / "buffer").touch()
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


def test_a_spool_keeps_every_row_when_the_disk_fills_up():
    spool, rows = RowFile(), np.arange(600.0)
    with disk_full_after(2000):
        for block in np.split(rows[:500], 5):
            spool.add(block[None])
    spool.add(rows[None, 500:])
    assert spool.read(["x"])["x"].tolist() == rows.tolist()
    spool.close()


def test_drafts_are_removed_once_their_writer_is_killed_and_not_before(folder, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    write_bytes(folder / "run.csv", b"old")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], **pipes) as writer:
        writer.stdout.readline()
        write_bytes(folder / "other.csv", b"1")
        assert sorted(contents(folder).values()) == ["", "1", "half", "old"]
        writer.kill()
    write_bytes(folder / "other.csv", b"2")
    assert contents(folder) == {"run.csv": "old", "other.csv": "2"}
    assert len(list(folder.iterdir())) == 2


def test_another_computers_draft_stays_for_a_week_and_a_users_file_for_ever(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(temporary, "_COMPUTER", "0" * 8)
        patch.setattr(os, "getpid", lambda: 999_999_999)
        fresh, old = temporary.new_draft(folder), temporary.new_draft(folder)
    own = folder / ".kinebench-notes"
    for path in (fresh, old, own):
        path.touch()
    for path in (old, own):
        os.utime(path, (1e9, 1e9))
    temporary.new_draft(folder)
    assert set(folder.iterdir()) == {fresh, own}


@pytest.fixture
def locks(monkeypatch):
    """As on Windows, each of these fails one try at replacing a file."""
    errors, replace = [], Path.replace

    def replace_unless_locked(draft, target):
        if errors:
            raise errors.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    monkeypatch.setattr(atomic.time, "sleep", lambda seconds: None)
    return errors


def test_a_file_that_is_held_for_a_moment_is_replaced(folder, locks):
    locks += [PermissionError(13, "Access is denied")] * 2
    write_bytes(folder / "run.csv", b"new")
    assert contents(folder) == {"run.csv": "new"}


def test_a_file_that_stays_open_in_another_program_is_kept(folder, locks):
    (folder / "run.csv").write_text("old")
    locks += [PermissionError(13, "Access is denied")] * 99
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
