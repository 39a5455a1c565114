"""A Python program's use of files, passed by the job's inputs, which may answer with a copy."""

# These stand in for functions that take names as text, and pathlib is one of their callers.
# ruff: noqa: PTH100, PTH110, PTH114, PTH116, PTH118, PTH123
import builtins
import filecmp
import io
import math
import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from kinebench.core.files.inputs import Files, Request, Use
from kinebench.core.files.installed import is_installed

Original = Callable[..., Any]
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CACHED_MODULES = 200
_FILE_CLOCK_LAG_S = 0.016


class FileAccess:
    """What the program has written itself, it finds on the disk.

    A replay changes only copies, so the files of the run itself stay as that has left them.
    """

    def __init__(self, inputs: Files, *, is_replay: bool = False) -> None:
        self._scratch = tempfile.mkdtemp(prefix="kinebench-") if is_replay else None
        self._copies: dict[str, str] = {}
        self._inputs = inputs
        self._written: set[str] = set()
        self._updated: dict[str, tuple[int, int]] = {}  # opened with r+, each as it was then
        self._spawned_at = math.inf

    def close(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        for path, version in self._updated.items():
            with suppress(OSError):
                if _version(path) != version:
                    self._ask("write", path)

    def open(self, original: Original, file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        file = self._diverted(file, is_changed="r" not in mode or "+" in mode)
        if "r" not in mode:
            if "+" in mode and "a" in mode:
                with suppress(OSError):
                    self._ask("read", file)
            self._ask("write", file)
        elif copy := self._ask("read", file):
            if "+" in mode and os.path.exists(file) and filecmp.cmp(copy, file):
                self._updated.setdefault(os.path.abspath(file), _version(file))
            else:  # the opener keeps the file's own name
                named.setdefault("opener", partial(_open_copy, copy))
        return original(file, mode, *rest, **named)

    def spawn(self, original: Original, /, *arguments: Any, **named: Any) -> Any:
        """A file that changes after the program has started a process is taken for its work."""
        self._spawned_at = min(self._spawned_at, time.time() - _FILE_CLOCK_LAG_S)
        return original(*arguments, **named)

    def open_code(self, original: Original, path: Any) -> Any:
        return original(os.fspath(self._ask("read", path) or path))

    def open_descriptor(
        self, original: Original, path: Any, flags: int, *rest: Any, **named: Any
    ) -> Any:
        if named.get("dir_fd") is None:
            path = self._diverted(path, is_changed=bool(flags & _WRITING_FLAGS))
            path = self._ask("write" if flags & _WRITING_FLAGS else "read", path) or path
        return original(path, flags, *rest, **named)

    def change(self, original: Original, /, *arguments: Any, **named: Any) -> Any:
        arguments = tuple(self._diverted(each, is_changed=True) for each in arguments)
        for each in arguments:
            self._ask("write", each)
        return original(*arguments, **named)

    def stat(self, original: Original, path: Any, **named: Any) -> Any:
        path = self._diverted(path)
        is_plain = named.get("dir_fd") is None and named.get("follow_symlinks", True)
        return (is_plain and self._ask("stat", path)) or original(path, **named)

    def test(self, original: Original, path: Any) -> bool:
        """`os.path.exists` and its like, which on Windows do not call `os.stat`."""
        path = self._diverted(path)
        try:
            status = self._ask("stat", path)
        except OSError:
            return False
        if status is None:
            return bool(original(path))
        is_kind = {"isfile": stat.S_ISREG, "isdir": stat.S_ISDIR}
        return is_kind.get(original.__name__.removeprefix("_path_"), bool)(status.st_mode)

    def list_names(self, original: Original, path: Any = None) -> Any:
        listing = self._ask("list", path or os.curdir)
        return original(path) if listing is None else list(listing)

    def list_entries(self, original: Original, path: Any = None) -> Any:
        listing = self._ask("list", folder := path or os.curdir)
        if listing is None:
            return original(path)
        return _Entries(_Entry(x, os.path.join(folder, x), listing[x]) for x in listing)

    def module_code(self, original: Original, loader: SourceFileLoader, name: str) -> Any:
        """The text is compiled, as cached bytecode can miss an edit within the same second."""
        path = os.fspath(loader.path)
        if is_installed(path):
            return original(loader, name)
        with open(self._ask("read", path) or path, "rb") as file:
            return _compile(file.read(), path)

    def variable(self, original: Original, variables: object, name: str) -> Any:
        if isinstance(name, str):
            self._inputs.answer(Request("variable", name))
        return original(variables, name)

    def _diverted(self, path: Any, *, is_changed: bool = False) -> Any:
        """In a replay, the copy that stands in for a file from its first change on."""
        if not self._scratch or not isinstance(path, str | bytes | os.PathLike):
            return path
        full = os.path.abspath(os.fsdecode(path))
        if is_changed and full not in self._copies:
            copy = self._copies[full] = os.path.join(self._scratch, str(len(self._copies)))
            if Path(full).is_dir():
                Path(copy).mkdir()
            elif Path(full).is_file():
                shutil.copyfile(full, copy)
        return self._copies.get(full, path)

    def _ask(self, use: Use, path: object) -> Any:
        """The answer for a file of the user's, or None to go to the disk."""
        if not isinstance(path, str | os.PathLike) or not isinstance(name := os.fspath(path), str):
            return None
        if not name or "\0" in name:
            return None
        # Only after a link does ".." lead elsewhere than its text says.
        full = (os.path.realpath if os.pardir in name else os.path.abspath)(name)
        if (
            is_installed(full)
            or full in self._written
            or (use == "read" and self._has_updated(full))
        ):
            return None
        if use == "write" or (use != "list" and self._is_from_a_process(full)):
            use = "write"
            self._written.add(full)
        answer = self._inputs.answer(Request(use, full))
        if isinstance(answer, int):
            raise OSError(answer, os.strerror(answer), name)
        return answer

    def _has_updated(self, full: str) -> bool:
        return full in self._updated and _version(full) != self._updated[full]

    def _is_from_a_process(self, full: str) -> bool:
        with suppress(OSError):
            return self._spawned_at < math.inf and os.stat(full).st_mtime >= self._spawned_at
        return False


def _version(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns


def _open_copy(copy: Path, _: object, flags: int) -> int:
    """A copy that is to be updated is copied again, so the user's newer edit on the disk stays."""
    if flags & _WRITING_FLAGS:
        copy = Path(shutil.copy(copy, tempfile.mkdtemp(dir=copy.parent)))
    return os.open(copy, flags)


@dataclass(frozen=True)
class _Entry:
    """A stand-in for `os.DirEntry`."""

    name: str
    path: str
    _is_folder: bool

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is_folder and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self._is_folder and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return bool(getattr(os.lstat(self.path), "st_reparse_tag", 0)) and not self.is_symlink()

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)


class _Entries(Iterator[_Entry], AbstractContextManager["_Entries"]):
    """A stand-in for what `os.scandir` gives."""

    def __init__(self, entries: Iterator[_Entry]) -> None:
        self._entries = entries

    def __next__(self) -> _Entry:
        return next(self._entries)

    def close(self, *_: object) -> None:
        """It holds nothing."""

    __exit__ = close


@lru_cache(maxsize=_CACHED_MODULES)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


_CHANGES = ("mkdir", "rmdir", "remove", "unlink", "rename", "replace")
# Each function's owner and name, and the method that takes a program's call, with the original.
REPLACED: list[tuple[object, str, Callable[..., Any]]] = [
    (builtins, "open", FileAccess.open),
    (io, "open", FileAccess.open),
    (io, "open_code", FileAccess.open_code),
    (os, "open", FileAccess.open_descriptor),
    *((os, name, FileAccess.change) for name in _CHANGES),
    (os, "system", FileAccess.spawn),
    (subprocess.Popen, "__init__", FileAccess.spawn),
    (os, "stat", FileAccess.stat),
    *((os.path, name, FileAccess.test) for name in ("exists", "isfile", "isdir")),
    (os, "listdir", FileAccess.list_names),
    (os, "scandir", FileAccess.list_entries),
    (SourceFileLoader, "get_code", FileAccess.module_code),
    (type(os.environ), "__getitem__", FileAccess.variable),
]
