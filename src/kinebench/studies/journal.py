"""The finished trials of an unfinished study, in the user's cache, so that it can resume."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kinebench.core.caching import cache_folder

FORMAT = 1
MAX_BYTES = 50_000_000
MAX_JOURNALS, MAX_BYTES_IN_ALL = 20, 200_000_000
MAX_AGE_S = 30 * 24 * 3600


class Journal:
    """A line for each trial: its key, and its result as JSON. A line cut short is passed over.

    With no name, or on a disk that takes nothing, the study goes on without one.
    """

    def __init__(self, name: str | None) -> None:
        self.earlier: dict[str, str] = {}
        self._path: Path | None = None
        if name is not None:
            with suppress(OSError):
                self._path = cache_folder("studies") / f"{name}.journal{FORMAT}"
                _prune(self._path)
                self.earlier = _read(self._path)

    def add(self, results: Iterable[tuple[str, str]]) -> None:
        if self._path:
            with suppress(OSError), self._path.open("ab") as file:
                if file.tell() < MAX_BYTES:
                    # The line's end comes first, as the last write may have been cut short.
                    file.write("".join(f"\n{key} {result}" for key, result in results).encode())

    def remove(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()


def _read(path: Path) -> dict[str, str]:
    results = {}
    with path.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            key, _, result = line.rstrip().partition(" ")
            with suppress(ValueError):
                # A number cut short would still be JSON. A list cut short is not.
                if isinstance(json.loads(result), list):
                    results[key] = result
    return results


def _prune(own: Path) -> None:
    """The newest of the others stay, as far as they leave room for this one."""
    others = []
    for path in set(own.parent.glob("*.journal*")) - {own}:
        with suppress(OSError):  # another study has just finished
            others.append((path.stat().st_mtime, path.stat().st_size, path))
    room = MAX_BYTES_IN_ALL - MAX_BYTES
    for rank, (written, size, path) in enumerate(sorted(others, reverse=True), start=2):
        room -= size
        if rank > MAX_JOURNALS or room < 0 or time.time() - written > MAX_AGE_S:
            with suppress(OSError):
                path.unlink()
