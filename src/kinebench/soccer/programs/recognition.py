"""Telling a program from its helpers, and from the files of other tools."""

import re
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import MAX_BYTES

_SIGNS = {
    ".py": r"^(def |from .* import .*)?\bcontrol\b",
    ".js": r"\b(s\.(ball_?[aA]ngle|yaw)|api\.(mix|plot)|function control)\b|^return\b",
    ".ino": r"\bvoid\s+setup\b",
    ".ini": r"^\[env:",
}


def is_program(path: Path, files: Files) -> bool:
    """One that cannot be read counts, so that it is refused aloud and not silently left out."""
    if not (sign := _SIGNS.get(path.suffix.lower())):
        return False
    try:
        return bool(re.search(sign, files.text(path, MAX_BYTES), re.MULTILINE))
    except InputError:
        return True
