"""Which files make a sketch, by the Arduino IDE's rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kinebench.arduino.compiler.folders import HEADERS, TABS, UNITS, Disk, SketchLibrary
from kinebench.arduino.compiler.text import code_of, defines, functions_in, is_sketch
from kinebench.core.errors import InputError
from kinebench.soccer.programs.source import shown_path

Reader = Callable[[Path], str]


@dataclass
class SketchProject:
    root: Path
    main: Path
    tabs: list[Path]
    units: list[Path]
    include_folders: list[Path]
    libraries: list[SketchLibrary]
    defines: dict[str, str] = field(default_factory=dict)
    settings: list[Path] = field(default_factory=list)
    board: str = ""  # as PlatformIO names it
    is_main_named: bool = False  # the user chose it among the project's files, so it must run
    src_only_defines: frozenset[str] = frozenset()  # those that do not reach the core


def arduino_project(named: Path, disk: Disk, read: Reader) -> SketchProject:
    """`named` is the sketch's folder, or any of its files."""
    is_folder = named.is_dir()
    folder = named if is_folder else named.parent
    tabs, units = disk.files(folder, TABS), disk.files(folder, UNITS)
    peek = _or_empty(read)
    if not is_folder and is_sketch(read(named)):
        main = named
    else:
        main = _main_among(tabs or units, named, peek)
    rivals = {x for x in tabs + units if x != main and _is_program(peek(x))}
    if len(rivals) == 1 and not defines(peek(main), "setup"):
        rivals -= {*tabs}  # the first tab has only what the others share
    tabs = [x for x in tabs if x != main and x not in rivals]
    units = [x for x in units if x != main and x not in rivals]
    if rivals and not _is_named_after_folder(main):
        # Among other sketches, only what this one calls is its own. Its includes bring the rest.
        tabs, units = _called_from(main, tabs, peek), []
    else:
        inner = disk.files(folder / "src", UNITS, deep=True)
        units += [x for x in inner if not _is_program(peek(x))]
    (tabs if main.suffix.lower() in TABS else units).insert(0, main)
    holders = [folder / "libraries", folder / "lib", folder.parent / "libraries"]
    libraries = [each for holder in holders for each in disk.libraries(holder)]
    return SketchProject(folder, main, tabs, units, [folder, folder / "src"], libraries)


def _main_among(files: list[Path], named: Path, read: Reader) -> Path:
    mains = [x for x in files if _is_named_after_folder(x)]
    mains = mains or [x for x in files if is_sketch(read(x))]
    if len(mains) == 1:
        return mains[0]
    if named.suffix.lower() in TABS + UNITS and not named.is_dir():
        return named
    if mains:
        names = ", ".join(x.name for x in mains)
        raise InputError(f"{shown_path(named)} holds several sketches. Name one of them: {names}.")
    if files and named.suffix.lower() not in HEADERS:
        return files[0]
    raise InputError(
        f"{shown_path(named)} holds no sketch. Name an .ino file, its folder or a platformio.ini."
    )


def _is_named_after_folder(path: Path) -> bool:
    return path.suffix.lower() in TABS and path.stem.casefold() == path.parent.name.casefold()


def _is_program(text: str) -> bool:
    functions = functions_in(text) if "main" in text or "setup" in text else {}
    return functions.get("main", False) or all(functions.get(x) for x in ("setup", "loop"))


def _called_from(main: Path, tabs: list[Path], read: Reader) -> list[Path]:
    own = [main]
    for _ in tabs:
        words = {word for x in own for word in re.findall(r"\w+", code_of(read(x)))} | {"loop"}
        missing = words - {name for x in own for name in functions_in(read(x))}
        if not (tab := next((x for x in tabs if missing & functions_in(read(x)).keys()), None)):
            break
        own.append(tab)
    return [x for x in tabs if x in own]


def _or_empty(read: Reader) -> Reader:
    """A neighbour that cannot be read is only refused once it proves to be part of the sketch."""

    def peek(path: Path) -> str:
        try:
            return read(path)
        except InputError:
            return ""

    return peek
