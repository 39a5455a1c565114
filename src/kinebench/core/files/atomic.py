"""Writing files whole or not at all."""

import errno
import os
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kinebench.core.errors import InputError, reason


def require_writable(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse now what would fail after a long run. `suffixes` are those of the formats on offer."""
    with _temporary_beside(path) as (temporary, _):
        if suffixes and path.suffix.lower() not in suffixes:
            mend = f"End its name with {', '.join(suffixes)}."
            raise InputError(f"{path} has no known format. {mend}")
        temporary.touch()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` only once it is complete."""
    with _temporary_beside(path) as (temporary, target):
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no file yet, or a memory stick keeps no permissions
            shutil.copymode(target, temporary)
        temporary.replace(target)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(data)


@contextmanager
def _temporary_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """A hidden path that is removed afterwards, and the file that `path` leads to."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".kinebench-{os.getpid()}.{uuid.uuid4().hex}"
    try:
        _require_file_or_room(path, target)
        _remove_leftovers(target.parent)
        yield temporary, target
    except OSError as error:
        mend = _mend(error, target)
        raise InputError(f"{path} cannot be written: {reason(error)}. {mend}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _require_file_or_room(path: Path, target: Path) -> None:
    if target.is_file():
        target.open("r+b").close()
    elif target.exists():
        kind = "a folder" if target.is_dir() else "not a file"
        raise InputError(f"{path} is {kind}. Name a file to write.")
    elif not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: no folder {path.parent}. Make it first.")


def _remove_leftovers(folder: Path) -> None:
    """A process that is killed leaves its temporary file behind."""
    for path in folder.glob(".kinebench-*." + "[0-9a-f]" * 32):
        import psutil

        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(path.stem.removeprefix(".kinebench-"))):
                path.unlink()


def _mend(error: OSError, target: Path) -> str:
    if isinstance(error, PermissionError) and os.path.lexists(target):
        return "If another program has it open, close that. Or choose another name."
    if error.errno == errno.ENOSPC:
        return "Free some space, or choose another disk."
    return "Choose another place."
