"""Which files a command may replace: none that it reads, and none of a person's own work."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.atomic import require_writable
from kinebench.core.files.inputs import Files

# Pictures, tables, reports and recordings, which a command can make again.
_RESULTS = (".mcap", ".csv", ".html", ".png", ".gif", ".mp4", ".txt")
_MARK = re.compile(rb"^[#%] Written by Kinebench, checksum (\w+)\n", re.MULTILINE)
_MAX_MARKED_BYTES = 100_000_000
_MEND = "Name a new file, or replace it with --force (force=True in Python)."


def require_replaceable(
    path: Path, inputs: Iterable[Path] = (), *, force: bool = False, suffixes: Collection[str] = ()
) -> None:
    require_writable(path, suffixes)
    if force or not path.exists():
        return
    if any(_is_same(path, each) for each in inputs):
        raise InputError(_as_input(path))
    if path.suffix.lower() not in _RESULTS and not _is_as_written(path):
        why = "was not written by Kinebench, or has been changed since"
        raise InputError(f"{path} {why}, so it stays as it is. {_MEND}")


def marked(path: Path, data: bytes, comment: str = "#") -> bytes:
    """A file that people edit ends in a comment with its checksum, which shows if they have."""
    if path.suffix.lower() not in _RESULTS:
        data = _MARK.sub(b"", data).rstrip(b"\n") + b"\n"
        data += f"{comment} Written by Kinebench, checksum {_checksum(data)}\n".encode()
    return data


class OutputIsInputError(Exception):
    """This is no InputError, since a reader would take that for a fault of the file."""


class GuardedFiles(Files):
    """Refuses a command at once if it may not write its outputs, or else when it reads one."""

    def __init__(self, outputs: Sequence[Path], *, force: bool) -> None:
        super().__init__()
        for path in outputs:
            require_replaceable(path, force=force)
        self._outputs = [] if force else [path for path in outputs if path.exists()]

    def note(self, path: Path) -> None:
        for output in self._outputs:
            if _is_same(output, path):
                raise OutputIsInputError(_as_input(output))
        super().note(path)


def _as_input(path: Path) -> str:
    return f"{path} is an input here, so it stays as it is. {_MEND}"


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return os.path.samefile(one, other)  # noqa: PTH121
    return False


def _is_as_written(path: Path) -> bool:
    """Line ends do not count, since Git and editors change them."""
    with path.open("rb") as file:
        data = file.read(_MAX_MARKED_BYTES).replace(b"\r\n", b"\n")
    mark = _MARK.search(data)
    return mark is not None and mark[1].decode() == _checksum(_MARK.sub(b"", data))


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
