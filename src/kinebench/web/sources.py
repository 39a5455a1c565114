"""The user's files that a job has read, and whether they are still as it found them."""

import os
from collections.abc import Collection
from contextvars import Context
from functools import lru_cache
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Inputs, current_inputs
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.files.text import EditorView, read_text
from kinebench.soccer.programs.source import MAX_BYTES
from kinebench.web.store import digest

Stamp = tuple[int, int, int] | None


class Sources(Inputs):
    """It watches the files in `folder`, apart from those in `ignored`."""

    def __init__(self, folder: Path, view: EditorView, ignored: Collection[Path]) -> None:
        super().__init__()
        self._folder, self._view, self._ignored = folder, view, ignored
        self._versions: dict[Path, object] = {}
        self._snapshots: set[Snapshot] = set()  # only they know what the programs have written

    def note(self, path: Path) -> None:
        if isinstance(inner := current_inputs(), Snapshot):
            self._snapshots.add(inner)
        if path in self.paths:
            return
        self.paths[path] = None
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self._folder) and real not in self._ignored:
            self._versions.setdefault(real, _version(real, self._view))

    def are_as_in(self, view: EditorView) -> bool:
        """A file that a program writes itself does not count."""
        written = {path.resolve() for each in [*self._snapshots] for path in each.rewritten}
        return all(
            path in written or _version(path, view) == version
            for path, version in self._versions.copy().items()
        )


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _version(path: Path, view: EditorView) -> object:
    return digest(view.texts[path]) if path in view.texts else _saved_version(path, stamp_of(path))


@lru_cache(maxsize=4096)
def _saved_version(path: Path, stamp: Stamp) -> object:
    """A text that is saved unchanged stays the same. Any other file goes by its stamp."""
    try:
        return digest(Context().run(read_text, path, MAX_BYTES))  # no part of the job's reading
    except InputError:
        return stamp
