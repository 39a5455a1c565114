"""Which entries of a round robin's folder are sides, and why others that look like one are not."""

import os
from contextlib import suppress
from pathlib import Path

from kinebench.core.config.document import read_document
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.match.sides import read_team
from kinebench.soccer.programs.languages import is_program, language_of, languages, read_source

_DEEPEST = 4
_NEAR_MISSES = {
    ".toml": 'names no program. Add a line such as controller = "my_robot.py".',
    **dict.fromkeys((".zip", ".rar", ".7z"), "is an archive. Unpack it."),
    ".ipynb": "is a notebook. Save its program as a .py file.",
}


class TeamFolder:
    """A subfolder is one team's: it stands for the one side in it, or for each."""

    def __init__(self, folder: Path, venue: object, files: Files) -> None:
        """The file of the `venue` may lie in the folder, and is no side."""
        self._folder = folder
        pitch = venue.resolve() if isinstance(venue, Path) else None
        self._found = {x: _sides_at(x, files) for x in _visible(folder) if x.resolve() != pitch}
        self._parts = {
            x.resolve(): _parts_of(x, files) for sides in self._found.values() for x in sides
        }

    def sides(self) -> dict[str, Path]:
        named: list[tuple[str, Path]] = []
        for entry, found in self._found.items():
            sides = [path for path in found if not self._is_part(path)]
            own = _name(entry)
            named += [(own if len(sides) == 1 else f"{own}/{_name(x)}", x) for x in sides]
        names = [name for name, _ in named]
        return {
            name if names.count(name) == 1 else path.relative_to(self._folder).as_posix(): path
            for name, path in named
        }

    def skipped(self) -> dict[str, str]:
        """What may have been meant to play, so that nobody is left out without a word."""
        used = [path for parts in self._parts.values() for path in parts]
        return {
            entry.name: f"{entry} {reason}"
            for entry, found in self._found.items()
            if not found and not any(path.is_relative_to(entry.resolve()) for path in used)
            if (reason := _why_no_side(entry))
        }

    def _is_part(self, path: Path) -> bool:
        """A team's robots, a scenario's program and a program's modules do not also play alone."""
        own = path.resolve()
        return any(own in parts and x not in self._parts[own] for x, parts in self._parts.items())


def _name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _why_no_side(path: Path) -> str | None:
    if path.is_dir():
        return "holds no program, sketch or scenario."
    misses = _NEAR_MISSES | {each.suffixes[0]: each.without_sign for each in languages()}
    return misses.get(path.suffix.lower())


def _sides_at(path: Path, files: Files) -> list[Path]:
    """In a folder, only the sides that lie highest count. Deeper ones are old versions or parts."""
    level = [path]
    for _ in range(_DEEPEST + 1):
        if sides := [each for each in level if _is_side(each, files)]:
            return sides
        level = [inner for each in level if each.is_dir() for inner in _visible(each)]
    return []


def _visible(folder: Path) -> list[Path]:
    with suppress(OSError):
        shown = (path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "_")))
        return [path for path in shown if not os.path.exists(path / "pyvenv.cfg")]  # noqa: PTH110
    return []


def _is_side(path: Path, files: Files) -> bool:
    """A file that cannot be read counts, so that it is refused and not silently left out."""
    if path.is_dir():
        return is_program(path, files) and not any(_is_side(x, files) for x in path.glob("*.toml"))
    if path.suffix.lower() != ".toml":
        return is_program(path, files)
    try:
        return bool({"controller", "robots", "extends"} & read_document(path, files).table.keys())
    except InputError:
        return True


def _parts_of(path: Path, files: Files) -> set[Path]:
    """The files that this one names, with the modules that its programs import."""
    parts: set[Path] = set()
    with suppress(InputError):
        if path.suffix.lower() == ".toml":
            for robot in (x for x in read_team(path, files) if isinstance(x, Path)):
                parts.update([robot], _parts_of(robot, files))
            document = read_document(path, files)
            if isinstance(name := document.table.get("controller"), str):
                parts.add(program := document.path(name))
                is_in_folder = language_of(program).folder_suffix and program.is_file()
                parts.update([program.parent] if is_in_folder else _parts_of(program, files))
        elif not language_of(path).folder_suffix:
            parts.update(read_source(path, files).files)
    return {each.resolve() for each in parts} - {path.resolve()}
