"""Paths as they are written into a user's file."""

import os
from contextlib import suppress
from pathlib import Path


def seen_from(folder: Path, path: Path) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    return path.resolve().as_posix()
