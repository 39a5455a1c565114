"""A sketch's texts, and how they belong together. Nothing is compiled here."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kinebench.arduino.compiler.constants import constants_of
from kinebench.arduino.compiler.folders import HEADERS, SUFFIXES, UNITS, Disk
from kinebench.arduino.compiler.includes import Resolver, includes_in, stand_ins
from kinebench.arduino.compiler.platformio import platformio_project, settings_for
from kinebench.arduino.compiler.project import Reader, SketchProject, arduino_project
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import Source, read_code, shown_path
from kinebench.soccer.spec.board.board import Board

MAX_FILES = 500
MAX_TOTAL_BYTES = 10_000_000


@dataclass
class Component:
    """A library, or a header with the file that implements it. It is built if it is included."""

    name: str
    units: list[Path]
    files: list[Path] = field(default_factory=list)

    @property
    def has_stand_in(self) -> bool:
        return any(path.name in stand_ins() for path in self.files)


@dataclass(frozen=True)
class SketchSource(Source):
    root: Path
    tabs: tuple[Path, ...]  # in the order in which they are joined
    units: tuple[Path, ...]  # each compiled alone
    parts: tuple[Component, ...]
    links: dict[tuple[Path, str], Path]  # what an include means, by its file and its spelling
    defines: dict[str, str]
    platformio_board: str
    devices: dict[Path, str]  # the Python files that the board names

    def all_texts(self) -> dict[Path, str]:
        return self.files | self.devices

    def name_of(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        return "/".join(["libraries", *path.parts[1:][-3 if path.parent.name == "src" else -2 :]])


def read_sketch(main: Path, board: Board, files: Files) -> SketchSource:
    """`main` is an .ino or a .cpp, a sketch's folder, or a PlatformIO project."""
    named, disk = Path(os.path.abspath(main)), Disk()  # noqa: PTH100 (links keep their names)
    read = cache(lambda path: read_code(path, files))
    if settings := settings_for(named):
        project = platformio_project(settings, named, board.environment, disk, read)
    else:
        project = arduino_project(named, disk, read)
    for folder in reversed(board.libraries):
        project.libraries[:0] = disk.libraries(Path(os.path.abspath(folder)))  # noqa: PTH100
    home = project.root.resolve()
    open_folders = [home, home.parent / "libraries", *(x.resolve() for x in board.libraries)]
    devices = {path: read(path) for path in board.files()}
    return _gather(project, disk, _confined(read, open_folders), devices)


def _confined(read: Reader, folders: list[Path]) -> Reader:
    """Teams share code from anywhere. Nothing else may get into a sketch and its recording."""

    def read_if_allowed(path: Path) -> str:
        real = Path(os.path.realpath(path))
        if real.suffix.lower() not in SUFFIXES and not any(map(real.is_relative_to, folders)):
            raise InputError(
                f"The sketch reads {shown_path(real)}, which is outside its folder and is no C++ "
                "file. If it is meant to, add that file's folder to board.libraries."
            )
        return read(path)

    return read_if_allowed


def _gather(
    project: SketchProject, disk: Disk, read: Reader, devices: dict[Path, str]
) -> SketchSource:
    """Follow every include, also under an #if. The compiler will tell which of them count."""
    resolver = Resolver(project, disk)
    files: dict[Path, str] = {}
    links: dict[tuple[Path, str], Path] = {}
    parts: dict[Path, Component] = {}
    waiting: list[Path] = []

    def add(*paths: Path) -> None:
        """Reading is quick, so the limits are met before any text is searched."""
        for path in paths:
            if path not in files:
                files[path] = read(path)
                waiting.append(path)
            if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_TOTAL_BYTES:
                limit = f"{MAX_FILES} files or {MAX_TOTAL_BYTES // 10**6} MB"
                raise InputError(f"{shown_path(project.main)} and its libraries are over {limit}.")

    add(project.main, *project.tabs, *project.units)
    for path in waiting:
        for include in includes_in(files[path]):
            if target := resolver.resolve(include, path):
                links[path, include.written] = target
                add(target)
        if home := _home(path, resolver):
            if home not in parts:
                parts[home] = Component(home.name, _units_of(path, resolver))
                add(*parts[home].units)
            parts[home].files.append(path)
    optional = {unit for part in parts.values() for unit in part.units}
    units = [x for x in project.units if x not in optional or x == project.main]
    texts = [*files.values(), *(f"#define {x} {value}" for x, value in project.defines.items())]
    return SketchSource(
        main=project.main,
        files=files | {path: read(path) for path in project.settings},
        constants=constants_of(texts),
        root=project.root,
        tabs=tuple(project.tabs),
        units=tuple(units),
        parts=tuple(parts.values()),
        links=links,
        defines=project.defines,
        platformio_board=project.board,
        devices=devices,
    )


def _home(path: Path, resolver: Resolver) -> Path | None:
    """What names the part that a file belongs to. None for the sketch's own files."""
    if path in resolver.project.tabs or path in resolver.project.units:
        return None
    if library := resolver.library_of(path):
        return library.folder
    # A header brings the .cpp beside it, unless that is built anyway or a filter leaves it out.
    is_loose = not resolver.project.settings and not resolver.project.units
    is_part = path.suffix.lower() in HEADERS and (is_loose or path.name in stand_ins())
    return path if is_part else None


def _units_of(path: Path, resolver: Resolver) -> list[Path]:
    if library := resolver.library_of(path):
        return resolver.disk.units(library)
    beside = resolver.disk.files(path.parent, UNITS)
    return [x for x in beside if x.stem.casefold() == path.stem.casefold()]
