"""The files as the page's editor has them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files


class EditorFiles(Files):
    """Some have unsaved text, and none lies outside the editor's folders."""

    def __init__(self, folders: Sequence[Path], texts: Mapping[Path, str]) -> None:
        super().__init__()
        self.folders, self.texts = folders, texts
        self.read: list[Path] = []

    def admit(self, path: Path) -> Path:
        real = Path(os.path.realpath(path)) if "\0" not in str(path) else Path()
        if not any(real.is_relative_to(folder) for folder in self.folders):
            mend = "Move it there, or start the bench with a wider --folder."
            raise InputError(f"{path} is outside the folder {self.folders[0]}. {mend}")
        return real

    def require(self, path: Path) -> None:
        self.note(path)
        if self.admit(path) not in self.texts:
            super().require(path)

    def text(self, path: Path, max_bytes: int) -> str:
        self.require(path)
        self.read.append(real := self.admit(path))
        return self.texts[real] if real in self.texts else super().text(path, max_bytes)
