"""A Python program's use of files, passed by the job's inputs, which may answer with a copy."""

# These stand in for functions that take names as text, and pathlib is one of their callers.
# ruff: noqa: PTH114, PTH116, PTH118, PTH123
import builtins
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from kinebench.core.inputs import Inputs, Request, Use
from kinebench.soccer.programs.environment.installed import is_installed

Original = Callable[..., Any]
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CACHED_MODULES = 200


class FileAccess:
    """What the program has written in this trial, it finds on the disk."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._written: set[str] = set()

    def open(self, original: Original, file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        use: Use = "read" if set(mode) <= set("rbt") else "write"
        return original(self._ask(use, file) or file, mode, *rest, **named)

    def open_code(self, original: Original, path: Any) -> Any:
        return original(os.fspath(self._ask("read", path) or path))

    def open_descriptor(
        self, original: Original, path: Any, flags: int, *rest: Any, **named: Any
    ) -> Any:
        if named.get("dir_fd") is None:
            path = self._ask("write" if flags & _WRITING_FLAGS else "read", path) or path
        return original(path, flags, *rest, **named)

    def change(self, original: Original, /, *arguments: Any, **named: Any) -> Any:
        for each in arguments:
            self._ask("write", each)
        return original(*arguments, **named)

    def stat(self, original: Original, path: Any, **named: Any) -> Any:
        is_plain = named.get("dir_fd") is None and named.get("follow_symlinks", True)
        return (is_plain and self._ask("stat", path)) or original(path, **named)

    def test(self, original: Original, path: Any) -> bool:
        """`os.path.exists` and its like, which on Windows do not call `os.stat`."""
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
        """From the file's text, as cached bytecode can miss an edit within the same second."""
        path = os.fspath(loader.path)
        if is_installed(path):
            return original(loader, name)
        with open(self._ask("read", path) or path, "rb") as file:
            return _compile(file.read(), path)

    def variable(self, original: Original, variables: object, name: str) -> Any:
        if isinstance(name, str):
            self._inputs.answer(Request("variable", name))
        return original(variables, name)

    def _ask(self, use: Use, path: object) -> Any:
        """The answer for a file of the user's, or None to go to the disk."""
        if not isinstance(path, str | os.PathLike) or not isinstance(name := os.fspath(path), str):
            return None
        if not name or "\0" in name:
            return None
        # Only after a link does ".." lead elsewhere than its text says.
        full = (os.path.realpath if os.pardir in name else os.path.abspath)(name)
        if is_installed(full) or self._is_own(use, full):
            return None
        if use == "write":
            self._written.add(full)
        answer = self._inputs.answer(Request(use, full))
        if isinstance(answer, int):
            raise OSError(answer, os.strerror(answer), name)
        return answer

    def _is_own(self, use: Use, full: str) -> bool:
        is_changed_folder = use == "list" and full in map(os.path.dirname, self._written)
        return full in self._written or is_changed_folder


@dataclass(frozen=True)
class _Entry:
    """As `os.DirEntry`."""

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
    """As what `os.scandir` gives."""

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
    (os, "stat", FileAccess.stat),
    *((os.path, name, FileAccess.test) for name in ("exists", "isfile", "isdir")),
    (os, "listdir", FileAccess.list_names),
    (os, "scandir", FileAccess.list_entries),
    (SourceFileLoader, "get_code", FileAccess.module_code),
    (type(os.environ), "__getitem__", FileAccess.variable),
]
