"""The catalogue that ships with the package: one folder a shelf, one file an entry."""

import re
from functools import cache
from pathlib import Path

from kinebench.core.config.document import Document
from kinebench.core.config.values import has_control_code, shown
from kinebench.core.errors import BadValueError, shorten, suggest
from kinebench.rigs import RIGS

ROOT = Path(__file__).resolve().parents[2] / "catalog"
_EXAMPLES = [rig.section for rig in RIGS.values()]
TARGETS = " and ".join(_EXAMPLES)


@cache
def entries(shelf: str) -> dict[str, Path]:
    """A shelf's files by name. One with an underscore in its name only helps another."""
    if shelf == TARGETS:
        return {name: path for each in _EXAMPLES for name, path in entries(each).items()}
    files = sorted((ROOT / shelf).glob("*.*"), key=_numbers_in_order)
    return {path.stem: path for path in files if "_" not in path.stem}


def name_of(path: Path) -> str:
    """As a user names it: an entry without its extension, and a file of their own with it."""
    return path.stem if path.parent.parent == ROOT else path.name


def locate(raw: object, shelf: str, document: Document) -> Path:
    """The file meant by a catalogue name, or by a path as seen from `document`."""
    if isinstance(raw, Path):
        return document.folder / raw
    known = entries(shelf)
    if not isinstance(raw, str) or not raw.strip():
        raise BadValueError(f"is {shown(raw)}. Name a file, or one of: {', '.join(known)}.")
    name = raw.strip()
    if has_control_code(name):
        raise BadValueError(f"is {shorten(repr(name))}. Write a path with / in place of \\.")
    if name.lower() in known:
        return known[name.lower()]
    try:
        path = document.path(name)
        if path.suffix or path.parent != document.folder or path.exists():
            return path
        files = [each.name for each in document.folder.glob("*") if each.stem == name]
    except (OSError, RuntimeError):
        files = []
    mend = suggest(name, files or known)
    raise BadValueError(f"is {shown(raw)}, which is not a file or one of the {shelf}. {mend}")


def _numbers_in_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.stem)
