"""Temporary folders that do not outlast a worker which is killed."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_within: Path | None = None


def keep_scratch_within(folder: Path) -> None:
    """A worker names its own folder, which its parent removes."""
    global _within
    _within = folder


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder under its real name, by which a compiler knows it on every system."""
    with tempfile.TemporaryDirectory(
        prefix="kinebench-", dir=_within, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder).resolve()
