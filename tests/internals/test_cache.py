"""Damaged entries of the cache are made again, and a read-only cache is used as it is.

A tiny kernel and made-up entries stand in for the physics, which is slow to compile.
"""

import os
import subprocess
import sys

import pytest

from kinebench.core.files.cache import Store, trim

DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[:-1],
    "zeroed": lambda data: bytes(len(data)),
    "garbled": lambda data: data[: len(data) // 2] + b"?" * 9 + data[len(data) // 2 + 9 :],
}
# One kernel of each sort. It prints 2·1.5 + 1.
PROGRAM = """
from kinebench.core.jit.kernels import compiled, linked_kernel
from kinebench.core.jit.structs import Struct, allocate

class Box(Struct):
    value: float

@linked_kernel
def put_double(box: Box, x: float):
    box.value = 2 * x

def work(boxes, x) -> float:
    put_double(boxes[0], x)
    return boxes[0].value + 1

def main():
    print(compiled(work, Box, float)(allocate(Box), 1.5))
"""
# Permissions do not bind root, so the disk itself refuses.
READ_ONLY = """
import errno, os, sys

def refuse(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.utime", "os.mkdir", "os.remove", "os.rename"):
        if str(arguments[0]).startswith(os.environ["KINEBENCH_CACHE"]):
            raise OSError(errno.EROFS, "Read-only file system")

sys.addaudithook(refuse)
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KINEBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def compiles(cache, *, prelude=""):
    """Whether the program had to, in a process of its own."""
    (cache.parent / "program.py").write_text(PROGRAM)
    code = f"{prelude}\nimport sys, program; program.main(); assert 'numba' not in sys.modules"
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=120, cwd=cache.parent
    )
    assert (done.returncode, done.stdout) == (0, "4.0\n"), done.stderr
    return "Compiling" in done.stderr


def test_damaged_kernels_are_compiled_again_once(cache):
    assert compiles(cache)
    for path, damage in zip((cache / "kernels").iterdir(), ("emptied", "garbled"), strict=True):
        path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert compiles(cache)
    assert not compiles(cache)


def test_of_two_processes_that_begin_alike_one_compiles(cache):
    (cache.parent / "program.py").write_text(PROGRAM)
    prelude = "import sys; sys.addaudithook(lambda e, _: e == 'subprocess.Popen' and print('own'))"
    line = [sys.executable, "-c", f"{prelude}; import program; program.main()"]
    both = [subprocess.Popen(line, cwd=cache.parent, stdout=subprocess.PIPE) for _ in range(2)]
    printed = sorted(each.communicate(timeout=120)[0].split() for each in both)
    assert printed[0] == [b"4.0"] and printed[1][0] == b"own" and printed[1][-1] == b"4.0"


def test_kernels_in_a_read_only_cache_are_used(cache):
    assert compiles(cache, prelude=READ_ONLY)
    assert not cache.exists()
    assert compiles(cache)
    assert not compiles(cache, prelude=READ_ONLY)


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_made_again(cache, damage):
    store, first = Store("things"), b"first" * 10
    assert store.kept("a", lambda: first) == store.kept("a", lambda: b"second") == first
    (cache / "things/a").write_bytes(DAMAGES[damage]((cache / "things/a").read_bytes()))
    assert store.kept("a", lambda: b"third") == store.fetch("a") == b"third"


def test_trimming_drops_what_was_used_longest_ago(cache):
    store = Store("things")
    for age, name in enumerate("abc"):
        store.keep(name, b"0123456789")
        os.utime(cache / "things" / name, (age, age))
    store.fetch("a")
    trim(cache / "things", max_bytes=30)
    assert [name for name in "abc" if store.fetch(name)] == ["a", "c"]


def test_a_kernel_runs_though_its_code_cannot_be_cached(cache, monkeypatch):
    pytest.importorskip("resource")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the start of a .pyc would pass for it
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"
    assert compiles(cache, prelude=full_disk)
    assert not any((cache / "kernels").iterdir())
