"""The user's files that a job has read, and whether they are still as it found them."""

import os
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.text import read_text
from kinebench.soccer.programs.source import MAX_BYTES
from kinebench.web.editor_files import EditorFiles
from kinebench.web.store import digest

Stamp = tuple[int, int, int] | None


class Sources(EditorFiles):
    """It watches the files in the user's folder, apart from those in `ignored`."""

    def __init__(self, view: EditorFiles, ignored: Collection[Path]) -> None:
        super().__init__(view.folders, view.texts)
        self._ignored = ignored
        self._versions: dict[Path, object] = {}

    def note(self, path: Path) -> None:
        if path.absolute() in self.paths or "\0" in str(path):
            return
        super().note(path)
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self.folders[0]) and real not in self._ignored:
            self._versions.setdefault(real, _version(real, self))

    def are_as_in(self, view: EditorFiles) -> bool:
        """A file that a program writes itself does not count."""
        written = {Path(name).resolve() for name in self.written.copy()}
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


def _version(path: Path, view: EditorFiles) -> object:
    return digest(view.texts[path]) if path in view.texts else _saved_version(path, stamp_of(path))


@lru_cache(maxsize=4096)
def _saved_version(path: Path, stamp: Stamp) -> object:
    """A text that is saved unchanged stays the same. Any other file goes by its stamp."""
    try:
        return digest(read_text(path, MAX_BYTES))
    except InputError:
        return stamp
