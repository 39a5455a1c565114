"""Writing files whole or not at all."""

import errno
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kinebench.core.errors import InputError, reason
from kinebench.core.files.temporary import new_draft

# On Windows a virus scanner or a sync client holds a new file for a moment.
_PAUSES_S = (0.02, 0.1, 0.3, 0.6)


def require_writable(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse now what would fail after a long run. `suffixes` are those of the formats on offer."""
    with _drafting(path) as (draft, _):
        if suffixes and path.suffix.lower() not in suffixes:
            mend = f"End its name with {', '.join(suffixes)}."
            raise InputError(f"{path} has no known format. {mend}")
        draft.touch()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` only once it is complete."""
    with _drafting(path) as (draft, target):
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no file yet, or a memory stick keeps no permissions
            shutil.copymode(target, draft)
        _move(draft, target)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    """A draft that is gone afterwards, and the file that `path` leads to."""
    target = Path(os.path.realpath(path))
    try:
        _require_file_or_room(path, target)
        draft = new_draft(target.parent)
        try:
            yield draft, target
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        mend = _mend(error, target)
        raise InputError(f"{path} cannot be written: {reason(error)}. {mend}") from None


def _require_file_or_room(path: Path, target: Path) -> None:
    if target.is_file():
        target.open("r+b").close()
    elif target.exists():
        kind = "a folder" if target.is_dir() else "not a file"
        raise InputError(f"{path} is {kind}. Name a file to write.")
    elif not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: no folder {path.parent}. Make it first.")


def _move(draft: Path, target: Path) -> None:
    for pause in _PAUSES_S:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _mend(error: OSError, target: Path) -> str:
    if isinstance(error, PermissionError) and os.path.lexists(target):
        return "If another program has it open, close that. Or choose another name."
    if error.errno == errno.ENOSPC:
        return "Free some space, or choose another disk."
    return "Choose another place."
