"""A sketch's texts, and how they belong together. Nothing is compiled here."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path

from kinebench.arduino.compiler.constants import constants_of
from kinebench.arduino.compiler.folders import HEADERS, SUFFIXES, UNITS, Disk
from kinebench.arduino.compiler.includes import Resolver, includes_in, stand_ins
from kinebench.arduino.compiler.platformio import platformio_project, settings_for
from kinebench.arduino.compiler.project import Reader, SketchProject, arduino_project
from kinebench.arduino.compiler.sketchbook import installed_libraries
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import Source, shown_path
from kinebench.soccer.spec.board.board import Board

MAX_FILES = 500
MAX_FILE_BYTES = 2_000_000  # Eigen has a header of over 1 MB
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

    def apart(self) -> list["Component"]:
        """Each header by itself, with the files that are named like it."""
        headers = [x for x in self.files if x not in self.units]
        return [
            Component(self.name, [x for x in self.units if _is_namesake(x, header)], [header])
            for header in headers
        ]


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
    installed: dict[Path, str]  # from the IDE's sketchbook: built, but neither edited nor recorded
    is_main_named: bool
    library_folders: tuple[Path, ...] = ()  # those that the board names
    sketchbook_fault: str = ""  # why its libraries could not be read
    src_only_defines: frozenset[str] = frozenset()  # those that do not reach the core

    @cached_property
    def code(self) -> dict[Path, str]:
        """All that the compiler may see."""
        return self.files | self.installed

    def all_texts(self) -> dict[Path, str]:
        return self.code | self.devices

    def helper_files(self) -> list[Path]:
        return [*self.devices]

    def name_of(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        return "/".join(["libraries", *path.parts[1:][-3 if path.parent.name == "src" else -2 :]])


def read_sketch(main: Path, board: Board, files: Files) -> SketchSource:
    """`main` is an .ino or a .cpp, a sketch's folder, or a PlatformIO project."""
    named, disk = Path(os.path.abspath(main)), Disk()  # noqa: PTH100 (links keep their names)
    read = cache(lambda path: files.text(shown_path(path), MAX_FILE_BYTES))
    if settings := settings_for(named):
        project = platformio_project(settings, named, board.environment, disk, read)
    else:
        project = arduino_project(named, disk, read)
    folders = tuple(Path(os.path.abspath(each)) for each in board.libraries)  # noqa: PTH100
    project.libraries[:0] = [each for folder in folders for each in disk.libraries(folder)]
    home = project.root.resolve()
    open_folders = [home, home.parent / "libraries", *(x.resolve() for x in board.libraries)]
    devices = {path: read(path) for path in board.files()}

    @cache
    def sketchbook() -> Path | None:
        """PlatformIO does not look there."""
        found = None if settings else files.installed("Arduino", installed_libraries)
        open_folders.extend([found.resolve()] if found else [])
        return found

    gather = partial(_gather, project, _confined(read, open_folders), devices)
    try:
        source = gather(disk, sketchbook)
    except InputError as error:
        # The library at fault may be included only under an #if that is off.
        source = replace(gather(Disk(), lambda: None), sketchbook_fault=str(error))
    return replace(source, library_folders=folders)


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
    project: SketchProject,
    read: Reader,
    devices: dict[Path, str],
    disk: Disk,
    find_sketchbook: Callable[[], Path | None],
) -> SketchSource:
    """Follow every include, also under an #if. The compiler will tell which of them count."""
    resolver = Resolver(project, disk, find_sketchbook)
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
    installed = {x: files.pop(x) for x in [*files] if _is_installed(x, resolver)}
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
        installed=installed,
        is_main_named=project.is_main_named,
        src_only_defines=project.src_only_defines,
    )


def _is_installed(path: Path, resolver: Resolver) -> bool:
    """A library's example lies in the sketchbook too, but it is the user's sketch."""
    is_own = path.is_relative_to(resolver.project.root)
    return not is_own and resolver.library_of(path) in resolver.installed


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
    return [x for x in beside if _is_namesake(x, path)]


def _is_namesake(one: Path, other: Path) -> bool:
    return one.stem.casefold() == other.stem.casefold()
